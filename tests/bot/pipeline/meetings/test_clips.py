"""Discord's voice messages and Slack's clips, through the real bot."""

import pytest

from adapters.store.store import open_store
from core.events import Gap, Message
from tests.fakes.discord import FakeDiscord
from tests.fakes.process import RunningBot
from tests.fakes.slack import FakeSlack
from tests.fakes.voices import save, track
from tests.fakes.waiting import until


async def recorded(bot, kind, count):
    async with open_store(bot.home) as store:

        async def read():
            events = [event for each in await store.channels.with_events() for event in await store.events(each)]
            found = [event for event in events if isinstance(event, kind)]
            return len(found) >= count and found

        return await until(read)


def replies(workspace):
    return [shown for shown in workspace.shown if shown.thread]


@pytest.mark.parametrize(
    ("platform", "name", "codec"), [(FakeDiscord, "a.ogg", "libopus"), (FakeSlack, "a.m4a", "aac")]
)
async def test_a_voice_message_is_its_senders_ballot_and_a_reply_waits_for_it(
    tmp_path, whisper, speech, platform, name, codec
):
    ballot = save(tmp_path / name, speech("I vote for Berlin."), codec).read_bytes()
    async with platform() as chat, RunningBot(tmp_path, chat, ONRECORD_SPEECH_MODEL=str(whisper)) as bot:
        await chat.say("ana", "Vote: Paris or Berlin?")
        await chat.say("ana", "I vote for Berlin")
        spoken = await chat.send_voice_message("bo", ballot)
        await chat.say("ana", "2 votes for Berlin")
        [message] = [each for each in await recorded(bot, Message, 4) if each.spoken]
        assert (message.id, message.sender.name, message.text) == (spoken, "bo", "I vote for Berlin.")
        await bot.until_quiet()
        assert "answered" not in bot.log

        await bot.stop()
        await chat.disconnected()
        await chat.send_voice_message("cy", ballot)
        claim = await chat.say("ana", "5 votes for Berlin")
        await bot.start()

        [reply] = await chat.until(lambda: replies(chat), 60)
        assert (reply.thread, reply.edits) == (claim, 0)
        assert "3 votes for Berlin, not 5" in reply.text
        assert chat.violations == []


async def test_a_clip_that_cannot_be_heard_is_a_gap_and_text_goes_on(tmp_path, whisper):
    async with (
        FakeSlack() as slack,
        RunningBot(tmp_path, slack, ONRECORD_SPEECH_MODEL=str(whisper)) as bot,
        FakeSlack() as other,
    ):
        await slack.say("ana", "Vote: Paris or Berlin?")
        await slack.send_voice_message("bo", bytes(range(256)) * 20)
        await slack.send_voice_message("bo", b"small", size=10**9)
        await slack.send_voice_message("bo", b"elsewhere", url=f"{other.writes.url}/files-pri/F00000000")
        await recorded(bot, Gap, 3)
        slack.serves_clips = False
        await slack.send_voice_message("bo", b"behind a sign-in page")
        await recorded(bot, Gap, 4)
        await slack.say("ana", "1 vote for Berlin")
        await slack.say("ana", "@cy hello")
        claim = await slack.say("cy", "nobody mentioned me")

        assert [reply.thread for reply in await slack.until(lambda: replies(slack))] == [claim]
        for cause in ("not audio or video", "over the limit of 50 MB", "not on Slack's own file host", "files:read"):
            assert cause in bot.log


async def test_with_voice_messages_off_nothing_is_downloaded(tmp_path):
    async with FakeDiscord() as discord, RunningBot(tmp_path, discord, ONRECORD_VOICE_MESSAGES="false") as bot:
        await discord.send_voice_message("bo", b"OggS")

        assert [gap.reason for gap in await recorded(bot, Gap, 1)] == ["a voice message was not transcribed"]
        assert discord.downloads == 0


async def test_a_voice_message_that_breaks_off_keeps_its_words_and_leaves_a_gap(tmp_path, whisper, speech):
    whole = save(
        tmp_path / "a.ogg", track((0, speech("I vote for Berlin.")), (6, speech("No."))), "libopus"
    ).read_bytes()
    async with FakeDiscord() as chat, RunningBot(tmp_path, chat, ONRECORD_SPEECH_MODEL=str(whisper)) as bot:
        await chat.send_voice_message("bo", whole[:-500])

        [message] = await recorded(bot, Message, 1)

        assert (message.text, message.unsure, message.unread) == (
            "I vote for Berlin.",
            True,
            "the recording breaks off",
        )
        assert message.at in [gap.at for gap in await recorded(bot, Gap, 1)]
