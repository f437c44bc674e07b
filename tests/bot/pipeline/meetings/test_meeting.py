"""Synthesised speech, in Opus under libdave's encryption, over UDP to the real bot and the real Whisper."""

import asyncio
import random

import numpy as np

from core.events import Gap, Join, MeetingEnd, MeetingStart, OptOut
from tests.fakes.discord.rtp import opus_frames
from tests.fakes.voices import silence


async def test_a_spoken_miscount_is_answered_in_the_thread_and_goes_into_the_minutes(scene):
    discord = scene.discord
    await scene.start("Ana", "Priya", "Tom")
    assert scene.notice.buttons == ["Leave me out", "Transcribe me"]
    assert await scene.shown("I am transcribing general-voice", channel="general-voice")

    await scene.say_and_wait("Ana", "Let's vote. Paris or Berlin?")
    await scene.say_and_wait("Ana", "I vote for Paris.")
    await asyncio.gather(scene.say("Priya", "I vote for Paris."), scene.say("Tom", "I vote for Berlin."))
    await scene.say("Tom", "So we have three votes for Paris.")

    reply = await scene.shown("The record shows 2 votes for Paris, not 3.")
    assert (reply.thread, reply.pings) == (scene.notice.id, [])
    assert "Ana, Priya" in reply.text
    assert sorted(scene.lines[1:4]) == ["Ana: I vote for Paris.", "Priya: I vote for Paris.", "Tom: I vote for Berlin."]
    claim = await scene.shown("votes for Paris.", thread=scene.notice.id)
    assert await discord.reply_to(claim.id) is reply
    ballot = await scene.shown("Priya: I vote for Paris.")
    assert reply.links[1].endswith(f"/{scene.notice.id}/{ballot.id}")

    draft = await discord.meeting("Ana", "stop")
    assert (draft.only_for, draft.buttons) == ("Ana", ["Post the minutes", "Discard"])
    assert not scene.voice.has_bot
    assert scene.voice.keepalives > 1
    ending = await scene.shown("I have stopped transcribing: Ana asked me to.")
    assert "for the meeting's host" in (await discord.press("Tom", ending, "Minutes")).text

    for name in ("Ana", "Priya", "Tom"):
        await scene.voice.leave(name)
    await scene.bot.stop()
    await scene.bot.start()
    assert "are posted" in (await discord.press("Ana", draft, "Post the minutes")).text
    assert "already" in (await discord.press("Ana", draft, "Post the minutes")).text
    minutes = await scene.shown("Minutes: general-voice", only_for=None, thread=None)
    for part in (
        "Ana (",
        "Priya (",
        "Tom (",
        "Paris: 2 votes (Ana, Priya)",
        "Berlin: 1 vote (Tom)",
        "Contradicted: Tom",
    ):
        assert part in minutes.text
    [transcript] = minutes.files.values()
    assert b"] Tom: I vote for Berlin.\n" in transcript

    typed = await discord.say("Tom", "Priya wasn't on the call")
    assert '"I vote for Paris."' in (await scene.shown("Priya took part", thread=typed)).text


async def test_a_late_joiner_is_told_and_everyone_is_heard_under_the_new_keys(scene):
    await scene.start("Ana", "Tom")
    speaking = asyncio.create_task(scene.say_and_wait("Ana", "The budget for the next quarter is ready to read."))
    await scene.frames("Ana", "The budget for the next quarter is ready to read.")
    await asyncio.sleep(1)
    await scene.voice.join("Priya")

    assert await speaking == "Ana: The budget for the next quarter is ready to read."
    assert await scene.shown("Priya, I am transcribing", channel="general-voice")
    assert await scene.shown("Priya, I am transcribing", only_for="Priya")
    assert await scene.say_and_wait("Priya", "Sorry I am late.") in (
        "Priya: Sorry I am late.",
        "Priya: Sorry, I am late.",
    )
    await scene.voice.leave("Tom")
    assert await scene.say_and_wait("Ana", "That is all for today.") == "Ana: That is all for today."

    await scene.voice.leave("Ana")
    await scene.voice.leave("Priya")
    await scene.shown("I have stopped transcribing: everyone has left.")
    draft = await scene.shown("Minutes: general-voice", only_for="Ana")
    assert "Discarded" in (await scene.discord.press("Ana", draft, "Discard")).text
    assert not [each for each in scene.discord.shown if each.text.startswith("Minutes") and not each.only_for]
    [meeting] = [start.meeting for start in await scene.recorded(MeetingStart) if start.heard]
    assert [each.person.name for each in await scene.recorded(Join) if each.meeting == meeting] == [
        "Ana",
        "Tom",
        "Priya",
    ]
    assert await scene.recorded(Gap) == []


def bumpy(datagrams):
    """Loses one in twenty, and swaps many."""
    chance, sent = random.Random(5), list(datagrams)
    for place in range(0, len(sent) - 1, 5):
        sent[place], sent[place + 1] = sent[place + 1], sent[place]
    return [None if chance.random() < 0.05 else datagram for datagram in sent]


def losing(start, end):
    return lambda datagrams: [None if start <= place * 0.02 < end else each for place, each in enumerate(datagrams)]


async def test_silence_and_noise_give_nothing_and_loss_is_mended_or_owned_up_to(scene):
    await scene.start("Ana", "Tom")
    noise = (np.random.default_rng(1).normal(0, 3000, 24_000)).astype(np.int16)
    await asyncio.gather(
        scene.voice.speak("Ana", opus_frames(silence(1.5))), scene.voice.speak("Tom", opus_frames(noise))
    )

    assert await scene.say_and_wait("Ana", "I vote for Berlin.", network=bumpy) == "Ana: I vote for Berlin."
    assert len(scene.lines) == 1
    assert await scene.recorded(Gap) == []

    line = await scene.say_and_wait("Ana", "So we have three votes for Berlin.", network=losing(0.3, 0.5))
    assert line.endswith("(unclear)")
    await scene.say("Tom", "I would like to say that I agree with all of that.", network=losing(0.5, 1.5))
    assert "some speech was lost" in (await scene.shown("I missed about 1 s")).text
    assert len(await scene.recorded(Gap, 1)) == 1
    await scene.bot.until_quiet()
    assert not [each for each in scene.discord.shown if "The record shows" in each.text]


async def test_a_lost_connection_is_said_aloud_recorded_as_a_gap_and_regained(scene):
    await scene.start("Ana", "Tom")
    await scene.voice.drop()
    await scene.shown("I cannot hear the call.", thread=scene.notice.id)
    scene.voice.restore()
    await scene.voice.connected(times=2)
    await scene.shown("the voice connection was lost", thread=scene.notice.id)
    assert await scene.say_and_wait("Tom", "I vote for Berlin.") == "Tom: I vote for Berlin."
    [gap] = await scene.recorded(Gap, 1)
    assert gap.until > gap.at

    await scene.discord.drop_gateway(resumable=False)
    scene.discord.restore_gateway()
    await scene.voice.connected(times=3)
    assert await scene.say_and_wait("Ana", "I vote for Paris.") == "Ana: I vote for Paris."

    await scene.voice.kick_bot()
    await scene.shown("I have stopped transcribing: the voice connection is gone.")
    assert not scene.voice.has_bot


async def test_someone_who_opts_out_is_not_heard_and_no_count_is_held_against_their_vote(scene):
    await scene.start("Ana", "Priya", "Tom")
    notice = await scene.shown("I am transcribing", channel="general-voice")
    assert "left out" in (await scene.discord.press("Priya", notice, "Leave me out")).text

    await asyncio.gather(scene.say("Priya", "I vote for Paris."), scene.say_and_wait("Ana", "I vote for Paris."))
    await scene.say_and_wait("Tom", "So we have two votes for Paris.")
    draft = await scene.discord.meeting("Ana", "stop")

    assert [message.sender.name for message in await scene.utterances()] == ["Ana", "Tom"]
    assert [(mark.person.name, mark.out) for mark in await scene.recorded(OptOut)] == [
        ("Priya", True),
        ("Priya", False),
    ]
    assert "not transcribed)" in draft.text
    assert "Contradicted" not in draft.text
    assert "is over" in (await scene.discord.press("Priya", notice, "Transcribe me")).text


async def test_with_opt_in_nobody_is_heard_until_they_ask_and_a_crash_leaves_a_gap(scene):
    await scene.start("Ana", "Tom", ONRECORD_MEETING_OPT_IN="true")
    assert "only those who press" in scene.notice.text
    await scene.discord.press("Tom", scene.notice, "Transcribe me")

    await asyncio.gather(scene.say("Ana", "I vote for Paris."), scene.say_and_wait("Tom", "I vote for Berlin."))
    [message] = await scene.utterances(1)
    assert (message.sender.name, message.spoken, message.thread) == ("Tom", True, scene.notice.id)
    assert "only one at a time" in (await scene.discord.meeting("Tom", "start")).text
    assert "Only someone in the call" in (await scene.discord.meeting("Dana", "stop")).text

    await scene.bot.kill()
    await scene.bot.start()
    assert [gap.reason for gap in await scene.recorded(Gap, 1)] == ["OnRecord stopped during a meeting"]
    assert message.meeting in [end.meeting for end in await scene.recorded(MeetingEnd)]


async def test_a_meeting_that_cannot_start_says_why(scene):
    discord = scene.discord
    discord.add_category("board", members=["Tom"])
    await discord.join_call("Tom", channel="board")
    await scene.bot.start()

    assert "Join a voice channel first" in (await discord.meeting("Ana", "start")).text
    assert "not transcribing any call" in (await discord.meeting("Ana", "stop")).text
    assert "people who cannot see board-voice" in (await discord.meeting("Tom", "start")).text
    assert "OnRecord is off here" in (await discord.meeting("Tom", "start", channel="board-voice")).text
    await discord.join_call("Ana")
    discord.set_permissions("general-voice", deny=["connect"])
    assert "lacks Connect" in (await discord.meeting("Ana", "start")).text
    assert not scene.voice.has_bot


async def test_a_bot_that_is_stopped_mid_meeting_hangs_up_and_closes_the_record(scene):
    await scene.start("Ana")
    assert await scene.bot.stop() == 0

    assert (await scene.shown("I have stopped transcribing: OnRecord is stopping.")).buttons == ["Minutes"]
    [meeting] = [start.meeting for start in await scene.recorded(MeetingStart) if start.heard]
    assert meeting in [end.meeting for end in await scene.recorded(MeetingEnd)]
    assert not scene.voice.has_bot


async def test_a_bot_that_is_moved_leaves_rather_than_hear_people_who_were_not_asked(scene):
    scene.discord.add_category("other")
    await scene.start("Ana")
    scene.discord.changes.move_to_voice(scene.discord.server.bot, scene.discord.room("other-voice"))

    await scene.shown("I have stopped transcribing: I was moved to another channel.")
    assert not scene.voice.has_bot


async def test_people_are_heard_after_discord_starts_the_encryption_group_and_after_it_restarts_it(scene):
    scene.voice.protocol_version = 0
    await scene.start("Ana", "Tom")

    for _ in ("start", "restart"):
        await scene.voice.restart_group()
        await asyncio.sleep(0.2)
        assert await scene.say_and_wait("Ana", "That is all for today.") == "Ana: That is all for today."
