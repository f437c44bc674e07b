import asyncio
from dataclasses import replace

from adapters.store.record.outcomes import agents_outcomes
from adapters.store.state.work_runs import WorkRuns
from core.events import Deletion, Message, WorkCheck
from core.findings import Ruling
from core.work.checks import Ending, Run
from tests.fakes.chatter import GENERAL, person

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


async def test_a_claim_waits_until_its_outcome_is_logged_and_then_counts_though_deleted(store):
    atlas, runs = person("Atlas", bot=True), WorkRuns(store.database)
    waiting = WorkCheck(at=5.0, message_id="1", person=atlas, span=(0, 10), check="test", pending=True)
    steps = [Message(id="1", at=5.0, sender=atlas, text="tests pass"), waiting, Deletion(at=6.0, message_id="1")]
    for event in steps:
        await store.record(GENERAL, [event])
        await store.advance(GENERAL)
    assert (await runs.pending(GENERAL, 0), await agents_outcomes(store.database, [GENERAL], 0)) == ([waiting], [])

    await store.record(GENERAL, [replace(waiting, pending=False, ruling=Ruling.contradicted("It fails."))])
    await store.advance(GENERAL)

    [outcome] = await agents_outcomes(store.database, [GENERAL], 0)
    assert (await runs.pending(GENERAL, 0), outcome.check, outcome.held) == ([], "test", False)
