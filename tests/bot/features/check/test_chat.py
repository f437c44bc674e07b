import asyncio
import time

import pytest

from bot.features.check.automatic import NEWEST
from core.chat.plain import plain_text
from core.events import MeetingStart, Message
from tests.fakes.chatter import GENERAL, message, person
from tests.fakes.discord import FakeDiscord
from tests.fakes.models import SEARCH, failure
from tests.fakes.process import RunningBot
from tests.fakes.slack import FakeSlack
from tests.fakes.waiting import until

CLAIM = "Python 3.8 is still supported in 2026"
PAGE = "https://devguide.python.org/versions"


@pytest.fixture(autouse=True)
def _sources(fake):
    fake.finds(contradicting={PAGE: "3.8 reached end of life in October 2024"})


@pytest.fixture
async def room(room, keyed):
    await room.start(**keyed)
    room.platform.moderators.add("ana")
    return room


@pytest.mark.parametrize("platform", [FakeSlack, FakeDiscord])
async def test_a_check_shows_as_pending_at_once_and_then_gets_its_verdict(platform, fake, tmp_path):
    released, found = asyncio.Event(), fake.answers[SEARCH]

    async def slowly(_):
        await released.wait()
        return found

    fake.answers[SEARCH] = slowly
    async with platform() as space, RunningBot(tmp_path, space, **fake.environment) as bot:
        first = await space.command("Bo", f"check {CLAIM}")
        assert "Pending" in first.text
        released.set()
        [last] = await space.until(lambda: [shown for shown in space.shown if "Contradicted" in shown.text])

        assert (last.only_for, PAGE in last.links, space.violations) == ("Bo", True, [])
        assert "end of life in October 2024" in last.text
        assert platform is FakeSlack or last.id == first.id
        assert "sk-ant" not in bot.log


async def test_an_answer_that_everyone_sees_is_updated_in_place(room):
    await room.command("Bo", f"check {CLAIM}", public=True)

    [post] = [post for post in room.platform.posts.values() if "Asked by" in post.text]
    assert (post.edits, "Contradicted" in post.text) == (1, True)


async def test_checking_a_message_in_private_corrects_nobody_in_public(room, fake):
    await room.say("Cy", "Which Python do we need?")
    claim = await room.store.message(GENERAL, await room.say("Ana", CLAIM))

    card = await (await room.command("Bo", "check", message=claim)).sequel()
    await room.service.settled()

    assert ("Contradicted" in plain_text(card), room.replies) == (True, [])
    assert fake.of("Sorting")[0].material["context"] == "Which Python do we need?"


async def test_what_the_record_settles_goes_to_no_model(room, fake):
    await room.hold_vote()

    card = await room.command("Bo", "check 6 votes for GROK")

    assert (card.sequel, fake.asked) == (None, [])


async def test_a_failure_and_a_missing_key_say_so(room, fake):
    fake.answers[SEARCH] = failure(529)
    failed = plain_text(await (await room.command("Bo", f"check {CLAIM}")).sequel())
    await room.start()

    assert "Not checked" in failed
    assert "overloaded" in failed
    assert "set ANTHROPIC_API_KEY" in plain_text(await room.command("Bo", f"check {CLAIM}"))


async def test_only_a_channel_that_a_moderator_opted_in_is_checked_unasked(room, fake, keyed):
    assert "Only an admin" in plain_text(await room.command("Bo", "web on"))
    await room.say("Bo", "Node 12 was removed in 2020")
    await room.command("Ana", "web on")
    await room.start(**keyed)

    await room.say("Bo", "lunch anyone")
    claim = await room.say("Bo", CLAIM)

    [reply] = room.replies
    assert (reply.to.message_id, "end of life in October 2024" in reply.text) == (claim, True)
    assert [asked.material for asked in fake.of("Sorting")] == [{"message": CLAIM, "context": ""}]
    assert any("sent to Anthropic" in post.text for post in room.announcements)
    assert "in 24 hours" in plain_text(await room.command("Bo", "web"))

    await room.press("Bo", reply.card, "Not right")
    await room.command("Ana", "web off")
    await room.say("Bo", "Java 8 was released in 2019")
    assert not any(finding.is_contradiction for finding in await room.store.findings(GENERAL))
    assert len(fake.of("Sorting")) == 1


@pytest.mark.parametrize(("meanwhile", "outcome"), [(0, "contradicted"), (NEWEST + 1, "not_checked")])
async def test_a_search_that_a_stop_cut_short_does_not_stay_pending(room, fake, keyed, meanwhile, outcome):
    await room.command("Ana", "web on")
    fake.next[SEARCH].append(lambda _: asyncio.Event().wait())
    claim = await room.say("Bo", CLAIM, settle=False)
    await until(lambda: fake.of(SEARCH))
    [waiting] = await until(lambda: room.store.findings_on(GENERAL, claim))
    await room.store.record(GENERAL, [message(f"m{n}", "Cy", "noted", at=time.time()) for n in range(meanwhile)])

    await room.start(**keyed)

    [found] = await room.store.findings_on(GENERAL, claim)
    assert (waiting.status, found.id, found.verdict or found.status) == ("pending", waiting.id, outcome)


async def test_a_claim_that_names_a_colleague_is_not_searched_for(room, fake):
    await room.command("Ana", "web on")
    await room.say("Priya Rao", "morning")

    await room.say("Bo", "Priya was fined 900 dollars in 2024")

    assert (len(fake.of("Sorting")), fake.of(SEARCH)) == (1, [])


async def test_a_meeting_can_opt_in_alone_and_is_metered_apart(room, fake):
    assert "no meeting" in plain_text(await room.command("Ana", "web meeting"))
    await room.happen(MeetingStart(at=time.time(), meeting="m1", title="Sync", heard=True))
    await room.command("Ana", "web meeting")

    await room.say("Bo", "Node 12 was removed in 2020")
    await room.happen(Message(id="s1", at=time.time(), sender=person("Bo"), text=CLAIM, meeting="m1", spoken=True))

    assert [(f.message_id, f.verdict) for f in await room.store.findings(GENERAL)] == [("s1", "contradicted")]
    spent = await room.store.account.spending()
    assert spent.by_meeting == {"m1": pytest.approx(spent.total)}
