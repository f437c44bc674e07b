"""The room, as the bot sees it.

It stores no copy of anyone's words. Messages are read back from the log, and a reply is worded from the findings for as
long as the outbox says that it is posted; so replies outlast a restart, and erasure has nothing more to find. The bot's
other posts, such as shared answers, are held in memory.
"""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from secrets import token_hex
from urllib.parse import quote

from cachetools import FIFOCache

from adapters.store.state.formal_votes import CARD
from adapters.store.store import Store
from bot.features.demo import AGENT, MAIN, MESSAGE_IDS, OPENING
from bot.features.privacy.caches import forgettable
from bot.pipeline.local_platform import LocalPlatform
from core.chat.cards import Card
from core.chat.platform import Destination, Listener
from core.events import Channel, Event, Message, Person

PLATFORM = MAIN.platform

_PRIVATE = "private_"
_MOST_POSTS = 50
_SECONDS_APART = 5


def room_channel(channel_id: str, name: str, *, private: bool) -> Channel:
    """A private channel is marked in its id, so that any process can tell without a look-up."""
    return replace(MAIN, id=_PRIVATE * private + channel_id, name=name)


def is_private(channel: Channel) -> bool:
    return channel.id.startswith(_PRIVATE)


def link_to(channel: Channel, message_id: str) -> str:
    """Without a host, since the server's address may change and the record may not."""
    return f"/room/{channel.id}?message={quote(message_id, safe='', errors='replace')}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Post:
    id: str
    at: float
    channel: Channel | None  # None for a direct message, which shows in every channel
    card: Card
    thread: str | None = None
    only_for: str | None = None


def demo_messages() -> list[Message]:
    """Ending now, so that its claims are fresh enough to be answered."""
    start = time.time() - _SECONDS_APART * len(OPENING)
    return [
        Message(
            id=message_id,
            at=start + _SECONDS_APART * number,
            sender=Person(id=name.casefold(), name=name, bot=name == AGENT),
            text=text,
            url=link_to(MAIN, message_id),
        )
        for number, (message_id, (name, text)) in enumerate(zip(MESSAGE_IDS, OPENING, strict=True), 1)
    ]


class RoomPlatform(LocalPlatform):
    name = PLATFORM

    def __init__(self, store: Store, *, with_demo: bool, shows_private: bool) -> None:
        """Without the demo, nothing of the room is on record until someone writes in it."""
        self._store = store
        self._with_demo = with_demo
        self._shows_private = shows_private
        self._posts = FIFOCache[str, Post](_MOST_POSTS)
        # Erasure takes down the posts that quote someone, but knows nothing of direct messages.
        self._directs = forgettable(FIFOCache[str, Post](_MOST_POSTS))

    def posts_in(self, channel: Channel, reader_id: str) -> list[Post]:
        here = (post for post in self._posts.values() if post.channel == channel)
        return [*here, *(post for post in self._directs.values() if post.only_for == reader_id)]

    async def run(self, listener: Listener) -> None:
        states = await self._store.channels.all()
        known = [state.channel for state in states if state.channel.platform == PLATFORM and state.readable]
        for channel in known or [MAIN] * self._with_demo:
            await listener.discovered(channel, switch_on=True)
        await listener.connected(PLATFORM)
        await asyncio.Event().wait()

    async def read_history(self, channel: Channel, *, since: float | None, known: Sequence[Event]) -> list[Event]:
        """Nothing happens in the room while the bot is away. Its past, read once, is the demo."""
        return [*demo_messages()] if self._with_demo and channel == MAIN and since is None else []

    async def post(self, to: Destination, card: Card, *, tag: str) -> str:
        # The page says what the room is, in the place of the announcement, and shows votes from the record.
        if to.message_id is None and not tag.startswith(("hello-", CARD)):
            self._posts[tag] = Post(id=tag, at=time.time(), channel=to.channel, thread=to.thread, card=card)
        return tag

    async def find(self, to: Destination, *, tag: str, since: float) -> list[str]:
        return [tag] if tag in self._posts else []

    async def update(self, to: Destination, handle: str, card: Card, *, tag: str) -> None:
        if handle in self._posts:
            self._posts[handle] = replace(self._posts[handle], card=card)

    async def delete(self, to: Destination, handle: str) -> None:
        self._posts.pop(handle, None)

    async def send_direct(self, workspace: str, person_id: str, card: Card) -> None:
        post = Post(id=token_hex(8), at=time.time(), channel=None, card=card, only_for=person_id)
        self._directs[post.id] = post

    async def can_read(self, channel: Channel, person_id: str) -> bool:
        return self._shows_private or self.is_public(channel)

    def is_public(self, channel: Channel) -> bool:
        return not is_private(channel)

    async def is_moderator(self, channel: Channel, person_id: str) -> bool:
        """Whoever they write as, it is the operator."""
        return True

    def posted_as(self, channel: Channel, handle: str) -> tuple[str, float, str]:
        return f"card-{handle}", time.time(), link_to(channel, f"card-{handle}")

    async def people_called(self, channel: Channel, names: Sequence[str]) -> list[list[list[Person]]]:
        """Someone who has not written here yet can be added under that name."""
        people = await self._store.consult(channel, lambda judge: judge.record.people())
        known = ([[each] for each in people if name.casefold() in (each.id, each.name.casefold())] for name in names)
        return [each or [[Person(id=name.casefold(), name=name)]] for each, name in zip(known, names, strict=True)]
