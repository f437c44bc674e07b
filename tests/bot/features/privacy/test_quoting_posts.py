"""The bot's posts go when a message that they quote does."""

import time
from dataclasses import replace

import pytest

from bot.features.privacy.retention import expire_in
from bot.pipeline.meetings.requests import MinutesKey, as_draft
from core.chat.cards import Card
from core.chat.platform import Destination
from core.events import Join, MeetingEnd, MeetingStart
from core.text.periods import DAY
from tests.fakes.chatter import GENERAL, message, person


async def quoting(room, word):
    await room.service.router.do_rounds(time.time())
    return sum(word in post.text for post in room.platform.posts.values())


@pytest.mark.parametrize(
    ("command", "how"),
    [
        ("ask what is the mascot?", "deleted"),
        ("decisions", "expired"),
        ("minutes 3d", "deleted"),
        ("report", "expired"),
    ],
)
async def test_an_answer_goes_with_a_message_that_it_quotes_and_with_no_other(room, command, how):
    chatter = await room.say("Fay", "morning", ago=9 * DAY)
    decision = await room.say("Fay", "Decided: the mascot is a quokka", ago=2 * DAY)
    await room.say("Bo", "hello")
    await room.press("Bo", await room.command("Bo", command), "Share")
    await room.command("Bo", command, public=True)
    await room.start()

    for message_id, days, left in ((chatter, 8, 2), (decision, 1, 0)):
        await (room.delete(message_id) if how == "deleted" else expire_in(room.store, GENERAL, days, now=time.time()))
        assert await quoting(room, "quokka") == left


@pytest.mark.parametrize(("text", "typed"), [("my quokka is called Bob", False), ("4 votes for quokka", True)])
async def test_a_public_check_goes_with_the_message_that_it_checked(room, text, typed):
    said = "mention" if typed else await room.say("Fay", text)
    asked = {"said_in": said} if typed else {"message": await room.store.message(GENERAL, said)}
    await room.command("Bo", f"check {text * typed}", public=True, **asked)
    assert await quoting(room, "quokka") == 1

    await room.delete(said)

    assert await quoting(room, "quokka") == 0


async def test_a_posted_transcript_loses_its_lines_as_they_expire(room):
    platform, to = room.platform, Destination(channel=GENERAL, thread="9")
    platform.posts["9/70"] = platform.posts.pop(platform.land(to, Card.saying("quokka wombat"), ""))
    for place, word in enumerate(["quokka", "wombat"]):
        said = message(f"70.{place}", "Fay", word, at=time.time() - (5 - 2 * place) * DAY)
        await room.happen(replace(said, thread="9", meeting="m", spoken=True))

    await expire_in(room.store, GENERAL, 4, now=time.time())
    assert (await quoting(room, "quokka"), await quoting(room, "wombat")) == (0, 1)
    await expire_in(room.store, GENERAL, 2, now=time.time())
    assert await quoting(room, "wombat") == 0


async def test_a_calls_posted_minutes_go_with_a_typed_message_that_they_quote(room):
    start = int(time.time()) - 60
    await room.happen(MeetingStart(at=start, meeting="m", title="Stand-up"))
    await room.happen(Join(at=start + 1, person=person("Bo"), meeting="m"))
    chatter, decision = [await room.say("Fay", text, ago=30) for text in ("hi", "Decided: the mascot is a quokka")]
    await room.happen(MeetingEnd(at=time.time(), meeting="m"))
    await room.press("Bo", as_draft(Card.saying(""), MinutesKey(GENERAL, start * 1000, "bo")), "Post the minutes")

    for message_id, left in ((chatter, 1), (decision, 0)):
        await room.delete(message_id)
        assert await quoting(room, "quokka") == left
