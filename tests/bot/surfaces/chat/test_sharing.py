import time

import pytest

from adapters.store.state.modes import Mode
from core.chat.plain import plain_text
from core.chat.platform import SendRefusedError
from core.text.periods import DAY
from tests.fakes.chatter import GENERAL


def shared(room):
    return [post for post in room.platform.posts.values() if "Shared by" in post.text]


@pytest.fixture
async def verdict(room):
    await room.hold_vote()
    await room.say("GROK", "5 votes for GROK")
    return await room.command("Ana", "check")


async def test_a_post_whose_answer_was_lost_is_not_made_twice(room, verdict):
    async def land_and_fail(*post):
        room.platform.land(*post)
        raise TimeoutError

    room.platform.faults["post"] += SendRefusedError(), land_and_fail

    for words in ("not allowed to post", "try again", "already shared"):
        assert words in plain_text(await room.press("Ana", verdict, "Share"))
    [post] = shared(room)
    assert (post.card.sections[1:], post.card.verdict) == (verdict.sections, verdict.verdict)


async def test_only_the_asker_can_share_and_only_for_a_day(room, verdict):
    await room.press("Bo", verdict, "Share")
    await room.service.router.do_rounds(time.time() + DAY)

    assert "Ask again" in plain_text(await room.press("Ana", verdict, "Share"))
    assert shared(room) == []


async def test_what_became_private_meanwhile_is_not_shared(room, verdict):
    votes = await room.command("Ana", "votes")
    await room.command("GROK", "me private")
    await room.press("Ana", verdict, "Share")
    assert (await room.command("Ana", "check")).buttons == ()
    await room.service.roster.set_modes(GENERAL, people=Mode.SILENT)
    await room.press("Ana", votes, "Share")

    assert shared(room) == []


async def test_a_silent_bots_correction_is_reported_but_never_public(room):
    room.platform.moderators.add("mod")
    await room.command("Mod", "mode silent bots")
    await room.hold_vote()
    await room.say("Clerk", "9 votes for GROK", bot=True)

    report = await room.command("Ana", "report")

    assert ("not 9" in plain_text(report), report.buttons) == (True, ())
    assert "is private" in plain_text(await room.command("Ana", "report", public=True))
    assert "For bots it is silent" in room.announcements[-1].text
