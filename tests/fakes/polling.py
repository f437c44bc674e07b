"""Votes in several channels of a loopback workspace, each ending in a miscount that should get exactly one reply."""

import asyncio
from collections import Counter
from itertools import cycle, islice, product

from core.events import Gap, Message

PEOPLE = ("Amara", "Bastian", "Chiyo", "Dagny", "Emeka")
SETTINGS = {"ONRECORD_REPLIES_PER_HOUR": "10000"}
_PLACES = [
    "".join(parts) for parts in product(("Ash", "Bel", "Cor", "Dun", "Elm", "Fen"), "aeiou", ("by", "ton", "wick"))
]


class Polling:
    def __init__(self, workspace, channels=1):
        self.workspace = workspace
        self.channels = ["general", *(f"team-{number}" for number in range(1, channels))]
        self.said = set()
        self.miscounts = []
        self._places = {channel: cycle(_PLACES) for channel in self.channels}
        self._lines = (line for channel in cycle(self.channels) for line in self._vote(channel))

    async def set_up(self):
        for name in PEOPLE:
            self.workspace.add_person(name)
        for channel in self.channels[1:]:
            await self.workspace.add_channel(channel)
        return self

    async def hold_vote(self, channel="general"):
        """Returns the miscount's id."""
        for line in self._vote(channel):
            await self._say(*line)
        return self.miscounts[-1]

    async def keep_voting(self, rate, most=None):
        """`rate` is in messages a second."""
        for line in islice(self._lines, most):
            await asyncio.shield(self._say(*line))
            await asyncio.sleep(1 / rate)

    @property
    def replies(self):
        """How many each message has."""
        return Counter(shown.thread for shown in self.workspace.shown if shown.thread)

    @property
    def announcements(self):
        return Counter(shown.channel for shown in self.workspace.shown if not shown.thread and not shown.only_for)

    async def until_answered(self, patience=60):
        """Return once each miscount has one reply, and nothing else has any."""
        await self.workspace.until(lambda: self.replies == Counter(self.miscounts), patience)

    def _vote(self, channel):
        chair, *voters = PEOPLE
        option, rival = next(self._places[channel]), next(self._places[channel])
        yield channel, chair, f"Vote: {option} or {rival}?"
        yield from ((channel, voter, f"I vote for {option}") for voter in voters)
        # A lost ballot would make this one wrong.
        yield channel, chair, f"Vote count: {len(voters)} votes for {option}"
        yield channel, voters[0], f"Vote count: 1 vote for {option}", True

    async def _say(self, channel, sender, text, is_miscount=False):
        message_id = await self.workspace.say(sender, text, channel=channel)
        self.said.add(message_id)
        self.miscounts += [message_id] * is_miscount


async def on_record(store):
    """The ids of all its messages, and its gaps."""
    events = [event for channel in await store.channels.with_events() for event in await store.events(channel)]
    return {it.id for it in events if isinstance(it, Message)}, [it for it in events if isinstance(it, Gap)]
