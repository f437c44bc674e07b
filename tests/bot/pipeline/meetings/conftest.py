import asyncio
import itertools

import pytest

from adapters.store.store import open_store
from core.events import Message
from tests.fakes.discord import FakeDiscord
from tests.fakes.discord.rtp import opus_frames
from tests.fakes.discord.voice import VoiceServer
from tests.fakes.process import RunningBot
from tests.fakes.voices import track
from tests.fakes.waiting import until

VOICES = {"Ana": 0, "Priya": 2, "Tom": 1, "Dana": 0}


class Scene:
    """A real `onrecord run`, and a call in a loopback Discord."""

    def __init__(self, discord, voice, bot, speech):
        self.discord, self.voice, self.bot, self._speech = discord, voice, bot, speech

    async def start(self, *people, **settings):
        """The first of them is the host."""
        self.bot.settings |= settings
        for name in people:
            await self.voice.join(name)
        await self.bot.start()
        await self.shown("keeps this channel's record")
        answer = await self.discord.meeting(people[0], "start")
        assert answer.text.startswith("Transcribing."), answer.text
        await self.voice.connected()
        self.notice = await self.shown("I am transcribing")

    async def frames(self, name, text):
        # A client goes on sending for a moment after the last word.
        return await asyncio.to_thread(lambda: opus_frames(track((0.1, self._speech(text, VOICES[name])))))

    async def say(self, name, text, **how):
        await self.voice.speak(name, await self.frames(name, text), **how)

    async def say_and_wait(self, name, text, **how):
        """Returns the line of the transcript."""
        before = len(self.lines)
        await self.say(name, text, **how)
        await self.discord.until(lambda: len(self.lines) > before, 30)
        return self.lines[before]

    @property
    def lines(self):
        posts = (shown.text.splitlines() for shown in self.discord.shown if shown.thread == self.notice.id)
        return [line[10:] for line in itertools.chain(*posts) if line[5:10] == " UTC "]

    async def utterances(self, at_least=0):
        return [message for message in await self.recorded(Message, at_least) if message.spoken]

    async def shown(self, text, **where):
        def found():
            fitting = (each for each in self.discord.shown if all(getattr(each, k) == v for k, v in where.items()))
            return next((each for each in fitting if text in each.text), None)

        try:
            return await until(found, 30)
        except TimeoutError:
            pytest.fail(f"{text!r} is not shown:\n" + "\n".join(each.text for each in self.discord.shown))

    async def recorded(self, kind, at_least=0):
        async def read():
            async with open_store(self.bot.home) as store:
                [channel] = [each for each in await store.channels.with_events() if each.name == "general"]
                found = [event for event in await store.events(channel) if isinstance(event, kind)]
            return len(found) >= at_least and [found]

        return (await until(read))[0]


@pytest.fixture
async def scene(tmp_path, whisper, speech):
    async with FakeDiscord() as discord, VoiceServer(discord, tmp_path) as voice:
        bot = RunningBot(tmp_path, discord, ONRECORD_SPEECH_MODEL=str(whisper), **voice.environment)
        try:
            yield Scene(discord, voice, bot, speech)
        finally:
            await bot.__aexit__()
        assert discord.violations == voice.complaints == []
        assert " error bot" not in bot.log
        assert " error adapters" not in bot.log
