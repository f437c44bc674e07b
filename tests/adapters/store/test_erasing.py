"""What is erased leaves the record too, and counts as doubt there."""

import time

import pytest

from adapters.store.state.preferences import Member
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.forgetting import forget
from bot.features.privacy.retention import expire, sweep_revisions
from core.events import Amendment, Deletion, Edit, OptOut
from core.findings import Verdict
from core.record.summarise import summarise
from core.text.periods import DAY, HOUR
from tests.fakes.chatter import GENERAL, message, person
from tests.fakes.disk import faults_in_trail, files_with

NOW = time.time()
FAY = Member(GENERAL.platform, GENERAL.workspace, "fay")
VOTE = ("Ana: Vote: Postgres or Redis?", "Bo: I vote for Redis", "Fay: I vote for Redis", "Cy: I vote for Redis")


@pytest.fixture
def listing(tmp_path):
    return ErasureList(tmp_path / "erasures.jsonl")


@pytest.fixture
async def play(store):
    """Lines read "name: text", and come ten minutes apart. Gives the findings that they cause."""
    said = []

    async def play(*lines, ago=DAY):
        first = len(said)
        for number, line in enumerate(lines, first):
            said.append(message(number, *line.split(": ", 1), at=NOW - ago + 600 * number))
        await store.record(GENERAL, said[first:])
        return await store.advance(GENERAL)

    yield play
    assert await faults_in_trail(store) == []


async def reds(store):
    return [finding for finding in await store.findings(GENERAL) if finding.is_contradiction]


@pytest.mark.parametrize("expiring", [1, 2, 4])
async def test_retention_turns_no_true_tally_red(store, play, expiring):
    await play("Dee: Vote: Redis or Valkey?", "Dee: I vote for Valkey", *VOTE[:expiring], ago=10 * DAY + 2 * HOUR)
    [tally] = await play(*VOTE[expiring:], "Ana: 3 votes for Redis", ago=10 * DAY - 2 * HOUR)
    assert tally.verdict is Verdict.SUPPORTED

    await expire(store, 10)
    await play("Bo: 3 votes for Redis", "Bo: Fay voted for Redis", ago=9 * DAY)

    assert await store.count_messages(GENERAL) == 7 - expiring
    assert await reds(store) == []


async def test_forgetting_a_voter_withdraws_a_correction_that_their_ballot_may_undo(store, play, listing):
    [red] = await play(*VOTE, "Ana: 2 votes for Redis")
    assert (red.is_contradiction, red.actual) == (True, 3)

    await forget(store, listing, [FAY])

    [finding] = await store.findings(GENERAL)
    assert (finding.id, finding.verdict in (Verdict.CONTRADICTED, Verdict.SUPPORTED)) == (red.id, False)


async def test_forgetting_a_voter_leaves_no_correction_with_a_false_figure(store, play, listing):
    await play(*VOTE, "Ana: 9 votes for Redis")

    await forget(store, listing, [FAY])

    for finding in await reds(store):
        assert "3" in finding.headline, finding.headline
        assert "Fay" not in finding.explanation + repr(finding.evidence)


async def test_erasing_deleted_chatter_leaves_a_correction_standing(store, play, listing):
    [red] = await play(*VOTE, "Dee: the wether is lovely in the park today", "Ana: 9 votes for Redis")

    for change in (
        Edit(at=NOW, message_id="4", text="the weather is lovely in the park today"),
        Deletion(at=NOW + 1, message_id="4"),
    ):
        await store.record(GENERAL, [change])
        await sweep_revisions(store, listing)
    await store.record(GENERAL, [Edit(at=NOW + 2, message_id="3", text="I vote for Redis!")])
    await store.advance(GENERAL)

    assert [finding.id for finding in await reds(store)] == [red.id]


async def test_someone_who_opted_out_may_have_voted(store, play):
    await store.record(GENERAL, [OptOut(at=NOW - 2 * DAY, person=person("Gil"))])

    found = await play(*VOTE, "Ana: 4 votes for Redis", "Ana: Gil voted for Redis")

    assert [finding.verdict in (Verdict.DISPUTED, Verdict.UNVERIFIABLE) for finding in found] == [True, True]


@pytest.mark.parametrize("how", ["forgotten", "expired", "deleted", "edited"])
@pytest.mark.parametrize(
    "lines",
    [
        ("Fay: Vote: quokka or wombat?", "Bo: I vote for the first option", "Cy: wombat", "Cy: 5 votes for wombat"),
        ("Fay: Decided: the quokka launch is on March 3", "Bo: moved it to March 9", "Cy: we agreed on March 3"),
        ("Fay: How about we call it quokka?", "Bo: Agreed, let's do that"),
        ("Fay: @Bo can you feed the quokka by Friday?", "Bo: will do", "Cy: Bo never replied", "Bo: done"),
        ("Fay: #startmeeting quokka", "Bo: here", "Cy: here", "Bo: #endmeeting", "Cy: Bo missed the meeting"),
        ("Fay: Can I deploy quokka to production?", "Bo: approved"),
        ("Fay: the quokka is ready", 'Bo: Fay said "it is not ready"'),
    ],
    ids=["vote", "decision", "proposal", "task", "meeting", "approval", "quote"],
)
async def test_no_reading_of_a_later_message_keeps_the_words(store, play, listing, tmp_path, database_url, lines, how):
    await play(lines[0], ago=10 * DAY + 300)
    await play(*lines[1:], ago=10 * DAY)
    assert files_with("quokka", tmp_path, database_url)

    if how == "forgotten":
        await forget(store, listing, [FAY])
    elif how == "expired":
        await expire(store, (time.time() - NOW) / DAY + 10)
    else:
        gone = Deletion(at=NOW, message_id="0") if how == "deleted" else Edit(at=NOW, message_id="0", text="hello")
        await store.record(GENERAL, [gone])
        await sweep_revisions(store, listing)
    await store.eraser.scrub()

    assert files_with("quokka", tmp_path, database_url) == []
    assert await store.consult(GENERAL, lambda judge: summarise(judge.record).messages) >= len(lines) - 1


@pytest.mark.parametrize("how", ["forgotten", "deleted"])
async def test_an_amendments_words_go_with_their_author_and_with_their_message(
    store, play, listing, tmp_path, database_url, how
):
    await play("Ana: we settled that one")
    about = {"at": NOW, "message_id": "0", "person": person("Fay"), "item": "decision"}
    await store.record(GENERAL, [Amendment(action="record", text="the mascot is a quokka", **about)])
    await store.advance(GENERAL)
    store.judges.dismiss()

    if how == "forgotten":
        await forget(store, listing, [FAY])
    else:
        await store.record(GENERAL, [Deletion(at=NOW, message_id="0")])
        await sweep_revisions(store, listing)
        await store.eraser.scrub()
    await store.record(GENERAL, [Edit(at=NOW + 1, message_id="0", text="we settled this one")])
    await store.advance(GENERAL)

    assert files_with("quokka", tmp_path, database_url) == []
