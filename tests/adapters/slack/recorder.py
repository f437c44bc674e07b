"""A listener that only takes notes, in place of the bot."""

import asyncio

from adapters.slack.platform import SlackPlatform
from core.chat.cards import Card
from core.chat.platform import Destination
from core.chat.requests import CommandSpec
from core.events import Channel, Message
from tests.fakes.slack.world import TEAM


class Recorder:
    commands = tuple(CommandSpec(name=name, description=name) for name in ("check", "votes", "mentions", "help"))

    def __init__(self, slack):
        self.slack = slack
        self.log = {}  # each channel's events by key, as a store keeps them
        self.modes = {}
        self.story = []
        self.requests = []
        self.card = Card.saying("Here you are.")
        self.before_record = self.before_answer = lambda: asyncio.sleep(0)
        self.task = None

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
        return Channel(platform="slack", workspace=TEAM, id=self.slack.channel_id(name))

    def to(self, message_id=None, thread=None, channel="general"):
        return Destination(channel=self.channel(channel), message_id=message_id, thread=thread)

    async def events(self, kind=object, channel="general"):
        """What is on record once Slack has had every acknowledgement."""
        await self.slack.acknowledged()
        return [event for event in self.log.get(self.channel(channel), {}).values() if isinstance(event, kind)]

    async def said(self, channel="general"):
        return [(message.sender.name, message.text) for message in await self.events(Message, channel)]

    async def catch_up(self, since, channel="general"):
        known = await self.events(channel=channel)
        events = await self.platform.read_history(self.channel(channel), since=since, known=known)
        await self.record(self.channel(channel), events)
        return events

    def is_recording(self, channel):
        return self.modes.get(channel, False)

    async def record(self, channel, events):
        await self.before_record()
        for event in events if self.is_recording(channel) else ():
            self.log.setdefault(channel, {}).setdefault(event.key, event)

    async def discovered(self, channel, *, switch_on, parent=None):
        self.modes.setdefault(channel, switch_on)
        self.story.append(f"discovered {channel.name}")

    async def removed(self, channel):
        self.story.append(f"removed {channel.label}")

    async def connected(self, platform):
        assert platform == "slack"
        self.story.append("connected")

    async def disconnected(self, platform):
        self.story.append("disconnected")

    async def answer(self, request):
        self.requests.append(request)
        await self.before_answer()
        return self.card
