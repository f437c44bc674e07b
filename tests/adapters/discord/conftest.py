import asyncio
from contextlib import suppress

import pytest

from adapters.discord.platform import DiscordPlatform
from core.chat.platform import Destination
from core.events import Message
from tests.fakes.discord import FakeDiscord
from tests.fakes.listener import RecordingListener


class Bot(RecordingListener):
    """The real adapter, with a listener that outlives its restarts as a store would."""

    def __init__(self, discord):
        super().__init__()
        self.discord = discord
        self.task = None
        self.expected_errors = []

    def build(self, **settings):
        environment = self.discord.environment
        defaults = {
            "token": environment["DISCORD_TOKEN"],
            "channels": environment["ONRECORD_DISCORD_CHANNELS"].split(","),
            "api_url": environment["ONRECORD_DISCORD_API_URL"],
            "gateway_url": environment["ONRECORD_DISCORD_GATEWAY_URL"],
        }
        return DiscordPlatform(**defaults | settings)

    async def start(self, **settings):
        self.platform, before = self.build(**settings), self.news.count("connected")
        self.task = asyncio.create_task(self.platform.run(self))
        await self.discord.until(lambda: self.news.count("connected") > before or self.task.done())
        assert not self.task.done(), self.task.exception()

    async def stop(self):
        """Returns the time from which it was not listening."""
        if self.task:
            self.task.cancel()
            with suppress(asyncio.CancelledError):
                await self.task
            await self.discord.disconnected()
        return self.discord.server.now()

    async def heard(self, channel="general"):
        """All that was recorded there up to now. Order is kept, so a last message shows that the rest is in."""
        last = await self.discord.say("timekeeper", "that is all", channel=channel)
        events = self.events[channel]
        events.remove(await self.discord.until(lambda: next((m for m in self.of(Message, channel) if m.id == last), 0)))
        return list(events)

    async def catch_up(self, since, channel="general"):
        events = await self.platform.read_history(self.channels[channel], since=since, known=self.events[channel])
        await self.record(self.channels[channel], events)
        return events

    def at(self, message_id=None, *, thread=None, channel="general"):
        return Destination(channel=self.channels[channel], message_id=message_id, thread=thread)


@pytest.fixture
async def discord():
    async with FakeDiscord() as fake:
        yield fake
    assert fake.violations == []


@pytest.fixture
async def idle_bot(discord, caplog):
    bot = Bot(discord)
    yield bot
    await bot.stop()
    errors = [record.getMessage() for record in caplog.get_records("call") if record.levelname == "ERROR"]
    assert errors == bot.expected_errors


@pytest.fixture
async def bot(idle_bot):
    await idle_bot.start()
    return idle_bot
