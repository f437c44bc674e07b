"""The real service and store with a platform held in memory, for faults and timings that a socket cannot stage."""

import asyncio
import itertools
import time
from collections import defaultdict, deque
from contextlib import AsyncExitStack
from dataclasses import dataclass

from adapters.store.store import open_store
from bot.config.settings import Settings
from bot.ops.service import open_service
from bot.pipeline.pace import Pace
from core.chat.cards import Card
from core.chat.plain import plain_text
from core.chat.platform import Destination
from core.chat.requests import Command, Press
from core.demo import DEMO_CONVERSATION
from core.events import Deletion, Edit, Message
from tests.fakes.chatter import GENERAL, person
from tests.fakes.waiting import until

BRISK = Pace(
    gathering=0, model_rest=0.05, hold=0.005, glance=0.05, first_retry=0.01, longest_retry=0.05, second_looks=(0.02,)
)


@dataclass
class Post:
    to: Destination
    card: Card
    tag: str
    edits: int = 0

    @property
    def text(self):
        return plain_text(self.card)


class MemoryPlatform:
    """`faults[method]` holds what its next calls do first: raise an exception, or await a function."""

    name = GENERAL.platform

    def __init__(self):
        self.history = defaultdict(list)
        self.posts = {}
        self.whispers = []
        self.unwhispered = []
        self.moderators = set()
        self.barred = set()  # pairs of a channel and a person's id
        self.directs = []
        self.zones = {}
        self.asked_since = []
        self.faults = defaultdict(deque)
        self._handles = map(str, itertools.count(1))

    def land(self, to, card, tag):
        handle = next(self._handles)
        self.posts[handle] = Post(to, card, tag)
        return handle

    async def _meet_fault(self, method, *arguments):
        if self.faults[method]:
            fault = self.faults[method].popleft()
            if isinstance(fault, Exception):
                raise fault
            await fault(*arguments)

    async def read_history(self, channel, *, since, known):
        self.asked_since.append(since)
        await self._meet_fault("read_history")
        return [event for event in self.history[channel] if since is None or event.at >= since]

    async def post(self, to, card, *, tag):
        assert len(tag) <= 25
        await self._meet_fault("post", to, card, tag)
        return self.land(to, card, tag)

    async def find(self, to, *, tag, since):
        await self._meet_fault("find")
        return [handle for handle, post in self.posts.items() if (post.to, post.tag) == (to, tag)]

    async def update(self, to, handle, card, *, tag):
        await self._meet_fault("update")
        self.posts[handle] = Post(to, card, tag, self.posts[handle].edits + 1)

    async def delete(self, to, handle):
        await self._meet_fault("delete")
        self.posts.pop(handle, None)

    async def whisper(self, to, person_id, card):
        self.whispers.append((person_id, plain_text(card)))
        await self._meet_fault("whisper")

    async def unwhisper(self, to):
        self.unwhispered.append(to.message_id)

    async def can_read(self, channel, person_id):
        return (channel, person_id) not in self.barred

    async def send_direct(self, workspace, person_id, card):
        await self._meet_fault("send_direct")
        self.directs.append((person_id, card))

    async def time_zone(self, workspace, person_id):
        return self.zones.get(person_id)

    async def is_moderator(self, channel, person_id):
        return person_id in self.moderators


class Room:
    def __init__(self, home, *, url=None, beside=None):
        """With `url` it is on PostgreSQL, and may be `beside` another there, whose platform it shares."""
        self.home = home
        self.url = url
        self.platform = beside.platform if beside else MemoryPlatform()
        self.store = self.service = self.workers = None
        self._running = AsyncExitStack()
        self._ids = beside._ids if beside else map(str, itertools.count(1))

    async def start(self, *, pace=BRISK, connect=True, **settings):
        """Stop whatever was running, as abruptly as a task can be stopped, and start on the same store."""
        await self.stop()
        settings = Settings.model_construct(home=self.home, **settings)
        self.store = await self._running.enter_async_context(open_store(self.home, settings.rules, url=self.url))
        self.workers = self._workers(pace)
        self.service = await self._running.enter_async_context(
            open_service(self.store, [self.platform], settings, pace, self.workers)
        )
        await self.service.discovered(GENERAL, switch_on=True)
        if connect:
            await self.service.connected(self.platform.name)
            await self.service.settled()

    def _workers(self, pace):
        if self.url:
            from bot.ops.workers.shared import SharedWorkers

            return SharedWorkers(self.url, [self.platform.name], pace)
        return None

    async def stop(self):
        await self._running.aclose()
        self.service = None

    async def happen(self, event, *, channel=GENERAL, heard=True, settle=True):
        self.platform.history[channel].append(event)
        if heard and self.service:
            await self.service.record(channel, [event])
            if settle:
                await self.service.settled()

    async def say(self, sender, text, *, thread=None, bot=False, ago=0, **delivery):
        number = next(self._ids)
        url = f"https://chat.example/{number}"
        said = Message(
            id=number, at=time.time() - ago, sender=person(sender, bot=bot), text=text, thread=thread, url=url
        )
        await self.happen(said, **delivery)
        return number

    async def edit(self, message_id, text, **delivery):
        await self.happen(Edit(at=time.time(), message_id=message_id, text=text), **delivery)

    async def delete(self, message_id, **delivery):
        await self.happen(Deletion(at=time.time(), message_id=message_id), **delivery)

    async def hold_vote(self, **how):
        """The demo up to its last line: six votes for GROK. Returns each sender's message."""
        return {sender: await self.say(sender, text, **how) for sender, text in DEMO_CONVERSATION[:-1]}

    async def command(self, name, text, *, channel=GENERAL, **fields):
        word, _, argument = text.partition(" ")
        command = Command(channel=channel, person=person(name), name=word, argument=argument, **fields)
        return await self.service.answer(command)

    async def press(self, name, card, label):
        [button] = [button for button in card.buttons if button.label == label]
        assert len(button.action + button.value) <= 90
        press = Press(channel=GENERAL, person=person(name), action=button.action, value=button.value)
        answer = await self.service.answer(press)
        await self.service.settled()
        return answer

    def stall(self, method):
        """Make a method's next call wait. Returns the events for its having begun and for letting it go on."""
        begun, released = asyncio.Event(), asyncio.Event()

        async def wait(*_):
            begun.set()
            await released.wait()

        self.platform.faults[method].append(wait)
        return begun, released

    async def recorded(self, kind=Message, channel=GENERAL):
        return [event for event in await self.store.events(channel) if isinstance(event, kind)]

    async def texts(self):
        return [event.text for event in await self.recorded(Message | Edit)]

    async def until_replies(self, count):
        await until(lambda: len(self.replies) == count)

    @property
    def replies(self):
        return [post for post in self.platform.posts.values() if post.to.message_id]

    @property
    def announcements(self):
        return [post for post in self.platform.posts.values() if not post.to.message_id]
