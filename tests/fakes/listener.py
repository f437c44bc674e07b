"""A Listener that only takes notes, for testing a platform without the bot."""

from collections import defaultdict

from core.chat.cards import Card
from core.chat.requests import CommandSpec, OptionSpec

COMMANDS = (
    CommandSpec(
        name="report", description="What is on record", options=(OptionSpec(name="since", description="When"),)
    ),
    CommandSpec(name="votes", description="Recent votes"),
    CommandSpec(
        name="mentions",
        description="Who was asked what",
        options=(OptionSpec(name="person", description="Who", type="person"),),
    ),
    CommandSpec(name="check", description="Check a claim", options=(OptionSpec(name="claim", description="What"),)),
    CommandSpec(
        name="mode",
        description="How the bot behaves here",
        options=(
            OptionSpec(name="whom", description="For whom", choices=("people", "bots")),
            OptionSpec(name="mode", description="Which", choices=("reply", "private", "silent", "off"), required=True),
        ),
    ),
)


class RecordingListener:
    def __init__(self):
        self.commands = COMMANDS
        self.events = defaultdict(list)  # by channel name, without repeats
        self.channels = {}  # those that the bot can read, by name
        self.parents = {}  # by name
        self.recording = set()
        self.news = []  # "connected", "disconnected", and ("discovered" or "removed", the channel's name)
        self.requests = []
        self.card = Card.saying("Noted.")  # the answer to every request

    def of(self, kind, channel="general"):
        return [event for event in self.events[channel] if isinstance(event, kind)]

    def is_recording(self, channel):
        return channel in self.recording

    async def record(self, channel, events):
        if self.is_recording(channel):
            recorded = self.events[channel.label]
            keys = {event.key for event in recorded}
            recorded += {event.key: event for event in events if event.key not in keys}.values()

    async def discovered(self, channel, *, switch_on, parent=None):
        if channel not in self.channels.values() and (switch_on or parent in self.recording):
            self.recording.add(channel)
        self.channels[channel.label] = channel
        self.parents[channel.label] = parent
        self.news.append(("discovered", channel.label))

    async def shared(self, channel):
        was_recording = self.is_recording(channel)
        self.recording.discard(channel)
        return was_recording

    async def removed(self, channel):
        self.channels = {name: each for name, each in self.channels.items() if each != channel}
        self.recording.discard(channel)
        self.news.append(("removed", channel.label))

    async def connected(self, platform):
        self.news.append("connected")

    async def disconnected(self, platform):
        self.news.append("disconnected")

    async def answer(self, request):
        self.requests.append(request)
        return self.card
