"""The adapter, run against the fake Slack for a listener that only takes notes."""

import asyncio

from adapters.slack.platform import SlackPlatform
from core.chat.platform import Destination
from core.events import Channel, Message
from tests.fakes.listener import RecordingListener
from tests.fakes.slack.world import TEAM


class Recorder(RecordingListener):
    def __init__(self, slack):
        super().__init__()
        self.slack = slack
        self.before_record = self.before_answer = lambda: asyncio.sleep(0)
        self.task = None

    @property
    def story(self):
        return [step if isinstance(step, str) else " ".join(step) for step in self.news]

    async def start(self, **settings):
        connections = self.story.count("connected")
        self.platform = SlackPlatform(**self.slack.settings | settings)
        self.task = asyncio.create_task(self.platform.run(self))
        await self.slack.until(lambda: self.task.done() or self.story.count("connected") > connections)
        if self.task.done():
            self.task.result()
        await self.slack.connected()

    async def stop(self):
        if self.task:
            self.task.cancel()
            await asyncio.gather(self.task, return_exceptions=True)
            await self.slack.disconnected()

    def channel(self, name="general"):
        return Channel(platform="slack", workspace=TEAM, id=self.slack.channel_id(name), name=name)

    def to(self, message_id=None, thread=None, channel="general"):
        return Destination(channel=self.channel(channel), message_id=message_id, thread=thread)

    async def recorded(self, kind=object, channel="general"):
        """What is on record once Slack has had every acknowledgement."""
        await self.slack.acknowledged()
        return self.of(kind, channel)

    async def said(self, channel="general"):
        return [(message.sender.name, message.text) for message in await self.recorded(Message, channel)]

    async def catch_up(self, since, channel="general"):
        known = await self.recorded(channel=channel)
        events = await self.platform.read_history(self.channel(channel), since=since, known=known)
        await self.record(self.channel(channel), events)
        return events

    async def record(self, channel, events):
        await self.before_record()
        await super().record(channel, events)

    async def answer(self, request):
        card = await super().answer(request)
        await self.before_answer()
        return card
