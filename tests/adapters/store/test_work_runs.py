import asyncio

from adapters.store.work_runs import WorkRuns
from core.work.checks import Ending, Run

FAILED = Run(ending=Ending.ERRORS, exit_status=1, output="no\0t \udcff good")


def attempts(*runs):
    left = list(runs)

    async def attempt():
        await asyncio.sleep(0.05)
        return left.pop(0)

    return attempt


async def test_two_who_want_the_same_run_share_it(store):
    attempt = attempts(FAILED)

    assert await asyncio.gather(*(WorkRuns(store.database).once("k", attempt) for _ in range(2))) == [FAILED] * 2


async def test_a_check_that_could_not_start_is_tried_again(store):
    runs, attempt = WorkRuns(store.database), attempts(Run(ending=Ending.NOT_CHECKED), FAILED)

    assert [(await runs.once("k", attempt)).ending for _ in range(3)] == [Ending.NOT_CHECKED, *[Ending.ERRORS] * 2]


async def test_a_run_whose_process_died_is_taken_over(store, sql):
    sql("INSERT INTO work_runs (key, held_until) VALUES ('k', 1)")

    assert await WorkRuns(store.database).once("k", attempts(FAILED)) == FAILED
