import asyncio
import threading
from dataclasses import replace

import pytest
from sqlalchemy import Engine, event

from adapters.store.database import read_queue
from adapters.store.database import transactions as database
from adapters.store.record import judging, steps
from core import judge as judge_module
from core.events import Deletion
from core.findings import Withdrawal
from core.judge import Judge
from tests.fakes.chatter import GENERAL, OTHER, demo_messages, message


@pytest.fixture
def after_each_finding(sql, database_url):
    """Have the database run a statement, until the returned function is called."""

    def install(statement):
        if not database_url:
            sql(f"CREATE TRIGGER spring AFTER INSERT ON findings BEGIN {statement}; END")
            return lambda: sql("DROP TRIGGER spring")
        sql(f"CREATE FUNCTION spring() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN {statement}; RETURN NULL; END'")
        sql("CREATE TRIGGER spring AFTER INSERT ON findings FOR EACH ROW EXECUTE FUNCTION spring()")
        return lambda: sql("DROP TRIGGER spring ON findings")

    return install


def figures(findings):
    return [(finding.kind, finding.actual) for finding in findings if finding.is_contradiction][:1]


async def test_each_revision_of_a_finding_is_logged_after_what_caused_it(store, sql):
    await store.record(GENERAL, demo_messages())
    count, mention = await store.advance(GENERAL)
    await store.record(GENERAL, [Deletion(at=20.0, message_id="8")])
    await store.advance(GENERAL)

    assert sql("SELECT seq, type FROM log WHERE seq > 8 ORDER BY seq") == list(
        enumerate(["finding", "finding", "deletion", "finding", "finding"], 9)
    )
    assert [(finding.id, finding.withdrawal) for finding in await store.findings(GENERAL)] == [
        (count.id, Withdrawal.CLAIM_DELETED),
        (mention.id, Withdrawal.CLAIM_DELETED),
    ]
    assert await store.channels.behind() == []


async def test_a_claim_from_long_ago_is_judged_again_when_its_evidence_goes(reopened):
    async with reopened() as store:
        await store.record(GENERAL, [*demo_messages(), *(message(n, "Bo", "ok") for n in range(9, 1500))])
        await store.advance(GENERAL)
    async with reopened() as store:
        await store.record(GENERAL, [Deletion(at=9000.0, message_id="3")])
        changed = await store.advance(GENERAL)

    [count] = [finding for finding in changed if finding.kind == "vote_count"]
    assert "3" not in [item.message_id for item in count.evidence]


async def test_writes_that_wait_together_share_a_commit(store, monkeypatch):
    monkeypatch.setattr(database, "LONGEST_GROUP", 1000)
    rooms, commits = [replace(GENERAL, id=str(n)) for n in range(20)], []
    await asyncio.gather(*(store.record(room, []) for room in rooms))

    def count(connection):
        commits.append(connection)

    event.listen(Engine, "commit", count)
    try:
        await asyncio.gather(*(store.record(room, demo_messages()) for room in rooms))
    finally:
        event.remove(Engine, "commit", count)

    assert len(commits) == 1
    assert len(await store.channels.with_events()) == 20


@pytest.mark.parametrize("longest", [0, 1000], ids=["slow writes", "quick writes"])
async def test_a_flood_in_one_channel_does_not_hold_up_the_others(store, monkeypatch, longest):
    monkeypatch.setattr(database, "LONGEST_GROUP", longest)
    flooded, *quiet = (replace(GENERAL, id=name) for name in "ABC")
    order = []

    async def write(channel):
        await store.database.write(lambda _: order.append(channel), channel=channel)

    await asyncio.gather(*map(write, [flooded] * 40 + quiet))

    assert order[:3] == [flooded, *quiet]
    assert len(order) == 42


async def test_a_channel_whose_advance_fails_loses_nothing_and_stops_no_other(store, sql, after_each_finding):
    third = replace(GENERAL, id="third")
    await store.record(GENERAL, demo_messages())
    await store.record(OTHER, [message(1, "Ana", "hi")])
    sql("CREATE TABLE trap (text text, CONSTRAINT refused CHECK (text IS NULL))")
    mend = after_each_finding("INSERT INTO trap SELECT text FROM words WHERE seq = 8")

    recorded, failure, quiet = await asyncio.gather(
        store.record(third, [message(1, "Ana", "hi")]),
        store.advance(GENERAL),
        store.advance(OTHER),
        return_exceptions=True,
    )
    assert (recorded, quiet) == (1, [])
    assert "refused" in str(failure)
    assert "GROK" not in str(failure)
    assert set(await store.channels.behind()) == {GENERAL.key, third.key}

    mend()
    assert figures(await store.advance(GENERAL)) == [("vote_count", 6)]


async def test_a_failed_commit_is_reported_and_drops_the_judge_that_ran_ahead(store, sql, after_each_finding):
    await store.record(GENERAL, demo_messages())
    sql("CREATE TABLE trap (channel_id integer REFERENCES channels(id) DEFERRABLE INITIALLY DEFERRED)")
    mend = after_each_finding("INSERT INTO trap VALUES (-1)")

    with pytest.raises(Exception, match=r"(?i)foreign key"):
        await store.advance(GENERAL)
    assert await store.findings(GENERAL) == []

    mend()
    assert figures(await store.advance(GENERAL)) == [("vote_count", 6)]


async def test_two_processes_take_turns_without_judging_anything_twice(store, reopened, sql):
    async with reopened() as second:
        for number, said in enumerate(demo_messages()):
            first_to_come, other = (store, second) if number % 2 else (second, store)
            await first_to_come.record(GENERAL, [said])
            await asyncio.gather(first_to_come.advance(GENERAL), other.advance(GENERAL))

    assert figures(await store.findings(GENERAL)) == [("vote_count", 6)]
    assert sql("SELECT count(*) FROM log WHERE type = 'finding'") == [(2,)]


async def test_a_judge_that_was_dropped_for_room_is_loaded_again(store, monkeypatch):
    monkeypatch.setattr(judging, "MOST_CHANNELS", 1)
    for said in demo_messages():
        for channel in (GENERAL, OTHER):
            await store.record(channel, [said])
            await store.advance(channel)

    assert figures(await store.findings(GENERAL)) == figures(await store.findings(OTHER)) == [("vote_count", 6)]


async def test_the_judge_can_be_asked_about_a_message_that_is_not_recorded(store):
    await store.record(GENERAL, demo_messages()[:-1])
    draft = message(9, "LOGAN", "2 votes for GROK")

    assert figures(await store.consult(GENERAL, lambda judge: judge.check(draft))) == [("vote_count", 6)]
    assert await store.findings(GENERAL) == []


async def test_a_slow_question_holds_up_neither_writes_nor_judging(store):
    asked, answered = threading.Event(), threading.Event()

    def ask(judge):
        asked.set()
        answered.wait(30)
        return judge.record.newest(1)

    question = asyncio.create_task(store.consult(GENERAL, ask))
    await asyncio.to_thread(asked.wait, 30)
    await store.record(GENERAL, demo_messages())
    judged = await store.advance(GENERAL)
    answered.set()

    assert (figures(judged), await question) == ([("vote_count", 6)], [])


async def test_a_step_that_another_process_overtakes_is_worked_out_again(store, reopened, sql, monkeypatch):
    loop, work_out, overtaken = asyncio.get_running_loop(), steps.work_out, []
    await store.record(GENERAL, demo_messages())

    async def overtake():
        async with reopened() as other:
            await other.record(GENERAL, [Deletion(at=20.0, message_id="8")])
            await other.advance(GENERAL)

    def slowly(*arguments):
        step = work_out(*arguments)
        if not overtaken:
            overtaken.append(step)
            asyncio.run_coroutine_threadsafe(overtake(), loop).result(30)
        return step

    monkeypatch.setattr(steps, "work_out", slowly)

    assert await store.advance(GENERAL) == []
    assert figures(overtaken[0].changed) == [("vote_count", 6)]
    assert sql("SELECT count(*) FROM findings") == [(0,)]


async def test_messages_are_read_off_the_event_loop(store, monkeypatch):
    threads, read_all = [], Judge.read_all

    def noting(*arguments, **options):
        threads.append(threading.current_thread())
        return read_all(*arguments, **options)

    monkeypatch.setattr(Judge, "read_all", noting)
    await store.record(GENERAL, demo_messages())
    await store.advance(GENERAL)

    assert len(threads) == 1
    assert threads != [threading.current_thread()]


async def test_a_long_step_in_one_channel_holds_up_no_other(store, monkeypatch):
    released, work_out = threading.Event(), steps.work_out

    def stalling(db, record, start):
        if record.judge.channel == OTHER:
            released.wait(30)
        return work_out(db, record, start)

    monkeypatch.setattr(steps, "work_out", stalling)
    monkeypatch.setattr(read_queue, "_PATIENCE", 0.01)
    await asyncio.gather(store.record(OTHER, demo_messages()), store.record(GENERAL, demo_messages()))
    stalled = asyncio.create_task(store.advance(OTHER))

    judged = await asyncio.create_task(store.advance(GENERAL))
    was_stalled = not stalled.done()
    released.set()

    assert (was_stalled, figures(judged), figures(await stalled)) == (True, [("vote_count", 6)], [("vote_count", 6)])


async def test_an_import_of_older_messages_has_the_newer_ones_read_again_once(store, monkeypatch):
    newer = [message(1000 + n, "Ana", "fine") for n in range(60)] + [message(2000, "Ana", "Guest7, are you there?")]
    await store.record(GENERAL, newer)
    await store.advance(GENERAL)
    readings, read = [], judge_module.read
    monkeypatch.setattr(judge_module, "read", lambda context: readings.append(context.message.id) or read(context))
    monkeypatch.setattr(steps, "BATCH", 10)

    await store.record(GENERAL, [message(n, f"Guest{n // 2 % 30}", "hello") for n in range(100)], imported=True)
    await store.advance(GENERAL)

    [request] = await store.consult(GENERAL, lambda judge: judge.record.turn("2000").acts)
    assert (readings.count("2000"), request.asked) == (1, (("guest7",),))
