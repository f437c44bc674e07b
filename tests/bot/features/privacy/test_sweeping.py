import asyncio
import json
import random
import time
from dataclasses import replace

import pytest

from bot.features.privacy.retention import expire, expire_in, sweep_revisions
from bot.ops.maintenance import Interval, Intervals, maintain
from core.chat.plain import plain_text
from core.errors import InputError
from core.events import Deletion, Edit, Gap, Join, MeetingStart, Message, Poll, Reaction, WebCheck
from core.findings import Ruling, Status, Verdict, Withdrawal
from core.text.periods import DAY
from tests.fakes.chatter import GENERAL, OTHER, chatter, message, person
from tests.fakes.disk import faults_in_trail, files_with
from tests.fakes.waiting import until

NOW = time.time()
QUICK = Intervals(*[Interval(least=0.02, most=0.02)] * 4)


async def happen(store, *events, channel=GENERAL):
    await store.record(channel, events)
    await store.advance(channel)


async def contradicted(store):
    return {finding.id for finding in await store.findings(GENERAL) if finding.is_contradiction}


def vote(start):
    lines = ("Ana", "Vote: Postgres or Redis?"), *((name, "I vote for Redis") for name in ("Bo", "Cy", "Dee"))
    return [message(n, sender, text, at=start + n) for n, (sender, text) in enumerate(lines, 1)]


async def test_deleted_and_replaced_words_leave_the_disk_wherever_they_were_copied(store, listing, database_url):
    now = time.time()  # the cache dates its entry by the clock
    ruling = Ruling.supported("a numbat is a marsupial")
    await happen(
        store,
        message(1, "Fay", "@Bo can you feed the quokka?", at=now - 90),
        message(2, "Cy", "@Bo wasn't mentioned", at=now - 80),
        message(3, "Fay", "the password is hunter2x, @Dee", at=now - 70),
        message(4, "Cy", "@Dee was mentioned", at=now - 60),
        message(5, "Fay", "a numbat is a marsupial", at=now - 50),
        WebCheck(at=now - 50, message_id="5", person=person("Fay"), span=(0, 23), ruling=ruling),
        message(6, "Fay", "which?", at=now - 40, poll=Poll(options=("wombat", "bilby"))),
        message(7, "Bo", "an echidna stays", at=now - 30),
    )
    await store.web_cache.put("key", ruling, lifetime=DAY)
    await happen(store, *(Deletion(at=now, message_id=each) for each in "156"))
    await happen(
        store, Edit(at=now, message_id="3", text="a draft, dingo"), Edit(at=now + 1, message_id="3", text="@Dee ask me")
    )

    await sweep_revisions(store, listing)
    await store.eraser.scrub()

    for word in ("quokka", "hunter2x", "numbat", "wombat", "dingo"):
        assert files_with(word, listing.path.parent, database_url) == [], word
    assert files_with("echidna", listing.path.parent, database_url)
    assert [edit.text for edit in await store.events(GENERAL) if isinstance(edit, Edit)] == ["", "@Dee ask me"]
    assert (await store.findings_on(GENERAL, "4"))[0].verdict is Verdict.DISPUTED
    assert {(each.type, each.message_id) for each in listing.read()} == {
        ("edited", "3"),
        *(("deleted", n) for n in "156"),
    }


async def test_words_that_arrive_after_their_deletion_are_swept_too(store, listing):
    await happen(store, Deletion(at=NOW, message_id="1"))
    await sweep_revisions(store, listing)
    await happen(store, message(1, "Fay", "quokka", at=NOW - 1))

    await sweep_revisions(store, listing)

    assert (await store.message(GENERAL, "1")).text == ""


async def test_a_sweep_that_finds_nothing_owes_no_scrub_and_lists_nothing_twice(store, listing):
    await happen(
        store, *vote(NOW - 99), message(5, "Ana", "3 votes for Redis", at=NOW - 9), Deletion(at=NOW, message_id="2")
    )
    await sweep_revisions(store, listing)
    await store.eraser.scrub()
    await happen(store, Reaction(at=NOW, message_id="2", person=person("Bo"), emoji="eyes"))

    await sweep_revisions(store, listing)

    assert (await store.eraser.owes_a_scrub(), len(listing.read()), await store.revisions.unswept()) == (False, 1, [])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (Deletion(at=NOW, message_id="5"), Withdrawal.CLAIM_DELETED),
        (Edit(at=NOW, message_id="5", text="never mind"), Withdrawal.CLAIM_EDITED),
    ],
)
async def test_an_agent_that_takes_back_a_false_claim_keeps_the_verdict(store, listing, change, reason):
    claim = replace(message(5, "Atlas", "9 votes for Redis", at=NOW - 9), sender=person("Atlas", bot=True))
    await happen(store, *vote(NOW - 99), claim)
    await happen(store, change)

    await sweep_revisions(store, listing)

    [kept] = await store.findings(GENERAL)
    assert (kept.verdict, kept.kind, kept.sender_id, kept.withdrawal) == (
        Verdict.CONTRADICTED,
        "vote_count",
        "atlas",
        reason,
    )
    assert (kept.claim, kept.explanation, kept.evidence) == ("", "", ())


@pytest.mark.parametrize("change", [Deletion(at=NOW, message_id="2"), Edit(at=NOW, message_id="2", text="lunch?")])
async def test_a_claim_that_was_true_is_not_contradicted_once_its_evidence_is_erased(store, listing, change):
    await happen(store, *vote(NOW - 9999), message(5, "Bo", "3 votes for Redis", at=NOW - 999))
    await happen(store, change)
    await sweep_revisions(store, listing)

    await happen(store, message(0, "Ana", "a late arrival, so that all is judged again", at=NOW - 99999))

    [finding] = await store.findings(GENERAL)
    assert finding.verdict is Verdict.DISPUTED


async def test_sweeping_any_conversation_accuses_nobody_anew(store, listing):
    await happen(store, *chatter(random.Random(3), 150))
    before = await contradicted(store)

    await sweep_revisions(store, listing)
    await happen(store, message("early", "Ana", "morning", at=1.6e9))

    assert before >= await contradicted(store) != set()


async def test_what_has_expired_leaves_the_results_the_disk_and_no_accusation(store, tmp_path, database_url):
    old = NOW - 31 * DAY
    filler = [message(f"f{n}", "Bo", "quokka", at=old - n) for n in range(210)]
    await happen(
        store,
        *filler,
        Join(at=old, person=person("Bo")),
        MeetingStart(at=old, meeting="m", title="the wombat review"),
        *vote(old),
        message(5, "Ana", "9 votes for Redis", at=old + 9),
        message(6, "Ana", "Decided: the numbat launch is on March 3", at=old + 10),
        Edit(at=NOW, message_id="2", text="I vote for Redis, quokka"),
        message(7, "Cy", "we agreed the launch is on March 9", at=NOW - 20 * DAY),
    )
    await happen(store, message(1, "Ana", "an echidna stays", at=NOW), channel=OTHER)
    assert (await store.findings_on(GENERAL, "7"))[0].evidence

    await expire(store, 30)

    assert [(each.message_id, each.evidence) for each in await store.findings(GENERAL)] == [("7", ())]
    assert await contradicted(store) == set()
    assert [type(event) for event in await store.events(GENERAL)] == [Join, Message, Gap]
    assert await store.record(GENERAL, filler, imported=True) == 0
    await store.eraser.scrub()
    for word in ("quokka", "wombat", "numbat"):
        assert files_with(word, tmp_path, database_url) == []
    assert await store.expiry.due(NOW - 30 * DAY) == []
    assert (await store.message(OTHER, "1")).text == "an echidna stays"


async def test_the_rest_of_a_vote_that_has_partly_expired_contradicts_nobody(store):
    call, *ballots = vote(NOW - DAY - 9000)
    late = [replace(ballot, at=NOW - DAY + 7200 + place) for place, ballot in enumerate(ballots[1:])]
    await happen(store, call, ballots[0], *late)
    await expire(store, 1)

    await happen(store, message(5, "Cy", "3 votes for Redis", at=NOW))
    assert await contradicted(store) == set()

    again = [replace(each, id=f"again{each.id}") for each in vote(NOW)]
    await happen(store, *again, message(6, "Cy", "9 votes for Redis", at=NOW + 9))
    assert len(await contradicted(store)) == 1


async def test_a_transcript_without_dates_counts_from_its_import(store):
    await happen(store, message(1, "Ana", "quokka", at=0.0))

    assert (await store.expiry.due(NOW - DAY), await store.expiry.due(NOW + DAY)) == ([], [GENERAL])


async def test_the_running_bot_does_all_this_unasked(room):
    await room.start(retention_days=30)
    await room.say("Fay", "wombat", ago=31 * DAY)
    await room.say("Bo", "morning")
    said = await room.say("Fay", "@Bo can you feed the quokka?")
    answer = await room.command("Bo", "mentions")
    await room.delete(said)
    assert "no longer be shared" in plain_text(await room.press("Bo", answer, "Share"))

    upkeep = asyncio.create_task(maintain(room.service, QUICK))
    await until(lambda: not files_with("quokka", room.home) and not files_with("wombat", room.home))
    upkeep.cancel()

    [line] = (room.home / "erasures.jsonl").read_text().splitlines()
    assert json.loads(line).keys() == {"type", "at", "platform", "workspace", "channel_id", "message_id"}
    assert await faults_in_trail(room.store) == []


async def test_a_reply_goes_with_the_claim_that_expires(room):
    await room.hold_vote()
    await room.say("GROK", "5 votes for GROK")
    assert [each.status for each in await room.store.findings(GENERAL)] == [Status.DONE]

    await expire_in(room.store, GENERAL, 30, now=time.time() + 30 * DAY)
    await room.service.apply(GENERAL, [])

    await room.until_replies(0)


@pytest.mark.parametrize("ran_before", [True, False])
async def test_a_jump_of_the_clock_stops_expiry_until_the_clock_is_put_right(store, monkeypatch, ran_before):
    await happen(store, message(1, "Ana", "quokka", at=NOW - 40 * DAY), message(2, "Ana", "wombat", at=NOW))
    if ran_before:
        await expire(store, None)

    with monkeypatch.context() as wrong:
        for minutes in range(3):
            wrong.setattr(time, "time", lambda minutes=minutes: NOW + 365 * DAY + 60 * minutes)
            await happen(store, message(f"late{minutes}", "Bo", "hello", at=time.time()))
            with pytest.raises(InputError, match="onrecord expire"):
                await expire(store, 30)
    assert await store.count_messages(GENERAL) == 5

    await expire(store, 30)
    assert (await store.message(GENERAL, "1"), (await store.message(GENERAL, "2")).text) == (None, "wombat")


async def test_time_that_passes_without_a_jump_needs_no_confirming(store, monkeypatch):
    await happen(store, message(1, "Ana", "quokka", at=NOW))

    for hours in range(0, 100, 20):
        monkeypatch.setattr(time, "time", lambda hours=hours: NOW + 3600 * hours)
        await expire(store, 3)

    assert await store.count_messages(GENERAL) == 0
