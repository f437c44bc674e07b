import asyncio
from dataclasses import replace
from random import Random

import pytest
from core.ledger.summarise import summarise
from sqlalchemy import Engine, event

from adapters.store.database import transactions as database
from adapters.store.record import cache as seats
from core.events import Deletion
from core.findings import Status, Withdrawal
from core.judge import HELD_MESSAGES, Judge
from tests.fakes.chatter import GENERAL, OTHER, batches, chatter, demo_messages, message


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


def standing(findings):
    return {finding.id: finding for finding in findings if finding.status is not Status.WITHDRAWN}


def figures(findings):
    return [(finding.kind, finding.actual) for finding in findings if finding.is_contradiction][:1]


async def play(reopened, random, events, *, largest, restarts):
    """Through the store and through a judge in memory, batch by batch."""
    in_memory, waiting = Judge(GENERAL), list(batches(random, events, largest))
    seen, unjudged = set(), []
    while waiting:
        async with reopened() as store:
            while waiting:
                batch = waiting.pop(0)
                await store.record(GENERAL, batch)
                unjudged += [event for event in batch if event.key not in seen]
                seen.update(event.key for event in batch)
                if not waiting or random.random() < 0.8:
                    await store.advance(GENERAL)
                    in_memory.advance(unjudged)
                    unjudged = []
                if random.random() < restarts:
                    break
    async with reopened() as store:
        return in_memory, await store.findings(GENERAL), await store.ledger(GENERAL), await store.events(GENERAL)


@pytest.mark.parametrize("seed", range(4))
async def test_live_state_with_restarts_equals_a_replay(reopened, seed):
    random = Random(seed)
    events = chatter(random, 90)
    in_memory, findings, ledger, logged = await play(reopened, random, events, largest=6, restarts=0.2)
    replay = Judge(GENERAL)
    replay.advance(logged)

    assert [event.key for event in logged] == list(dict.fromkeys(event.key for event in events))
    assert {finding.id: finding for finding in findings} == {finding.id: finding for finding in in_memory.findings}
    assert standing(findings) == standing(replay.findings) != {}
    assert summarise(ledger) == summarise(replay.ledger)


async def test_so_it_does_in_a_channel_longer_than_the_ledger_holds(reopened):
    random = Random(1)
    events = chatter(random, 2 * HELD_MESSAGES, filler=0.9)
    in_memory, findings, _, _ = await play(reopened, random, events, largest=100, restarts=0.2)

    assert standing(findings) == standing(in_memory.findings) != {}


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


async def test_a_finding_that_left_the_ledger_is_withdrawn_with_its_evidence(reopened):
    async with reopened() as store:
        await store.record(
            GENERAL, [*demo_messages(), *(message(n, "Bo", "ok") for n in range(9, HELD_MESSAGES + 200))]
        )
        await store.advance(GENERAL)
    async with reopened() as store:
        await store.record(GENERAL, [Deletion(at=9000.0, message_id="3")])
        [count] = await store.advance(GENERAL)

    assert (count.kind, count.withdrawal) == ("vote_count", Withdrawal.EVIDENCE_CHANGED)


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
    await store.record(GENERAL, demo_messages())
    sql("CREATE TABLE trap (text text, CONSTRAINT refused CHECK (text IS NULL))")
    mend = after_each_finding("INSERT INTO trap SELECT text FROM words WHERE seq = 8")

    recorded, failure, quiet = await asyncio.gather(
        store.record(OTHER, [message(1, "Ana", "hi")]),
        store.advance(GENERAL),
        store.advance(OTHER),
        return_exceptions=True,
    )
    assert (recorded, quiet) == (1, [])
    assert "refused" in str(failure)
    assert "GROK" not in str(failure)
    assert await store.channels.behind() == [GENERAL.key]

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
    monkeypatch.setattr(seats, "MOST_BYTES", 1)
    first = await store.consult(GENERAL, lambda judge: judge)
    for said in demo_messages():
        for channel in (GENERAL, OTHER):
            await store.record(channel, [said])
            await store.advance(channel)

    assert await store.consult(GENERAL, lambda judge: judge) is not first
    assert figures(await store.findings(GENERAL)) == figures(await store.findings(OTHER)) == [("vote_count", 6)]


async def test_the_judge_can_be_asked_about_a_message_that_is_not_recorded(store):
    await store.record(GENERAL, demo_messages()[:-1])
    draft = message(9, "LOGAN", "2 votes for GROK")

    assert figures(await store.consult(GENERAL, lambda judge: judge.check(draft))) == [("vote_count", 6)]
    assert await store.findings(GENERAL) == []


async def test_a_period_comes_with_what_led_up_to_it(store):
    await store.record(GENERAL, [message(n, "Bo", "ok") for n in range(1, 3 * HELD_MESSAGES)])

    ledger = await store.ledger(GENERAL, since=3000, until=3009)

    assert (ledger.messages[0].at, ledger.messages[-1].at) == (3000 - HELD_MESSAGES, 3009)
    assert summarise(ledger, since=3000, until=3009).messages == 10
