"""The two sides of the line between the bot and a chat platform."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from core.chat.cards import Card
from core.chat.requests import Command, CommandSpec, Press
from core.events import Channel, Event, Message, Person


class SendRefusedError(Exception):
    """The platform said no, and will again. After any other exception the send may or may not have happened."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Destination:
    """A channel; with `message_id`, the thread of that message, whose root is `thread` if it already is in one."""

    channel: Channel
    message_id: str | None = None
    thread: str | None = None


class Listener(Protocol):
    """The bot, as a platform sees it."""

    @property
    def commands(self) -> Sequence[CommandSpec]: ...

    def is_recording(self, channel: Channel) -> bool: ...

    async def record(self, channel: Channel, events: Sequence[Event]) -> None:
        """Return once the events are committed. Repeats, and events of channels that are off, are dropped."""

    async def discovered(self, channel: Channel, *, switch_on: bool, parent: Channel | None = None) -> None:
        """The bot can read this channel. Safe to repeat: a channel that is already known keeps its mode.

        A new one that is switched on is announced, and has its history read through `Platform.read_history`. A new one
        with a `parent` (a private thread) takes the parent's modes.
        """

    async def shared(self, channel: Channel) -> bool:
        """Another organisation is in this channel. Returns whether that has just stopped its recording.

        Safe to repeat: a channel that a moderator switched on after it was shared stays on.
        """

    async def removed(self, channel: Channel) -> None:
        """The bot can no longer read this channel."""

    async def connected(self, platform: str) -> None:
        """Live events flow, for the first time or again. The bot reads what it missed through `read_history`."""

    async def disconnected(self, platform: str) -> None:
        """Live events may be lost from now on. Replies wait until the platform is connected and caught up."""

    async def answer(self, request: Command | Press) -> Card | None:
        """What to show, privately where the platform can, to the person who asked."""


class Platform(Protocol):
    """A chat platform, as the bot sees it."""

    @property
    def name(self) -> str: ...

    async def run(self, listener: Listener) -> None:
        """Stay connected until cancelled. A bad token or a missing scope or intent raises InputError."""

    async def read_history(self, channel: Channel, *, since: float | None, known: Sequence[Event]) -> list[Event]:
        """What happened from `since` on, threads included, or recent history for None; gaps for what is unreadable.

        `known` is the channel's recent events. Against them it finds what became of older messages meanwhile: replies
        in their threads, edits, deletions, and reactions added or taken back.
        """

    async def post(self, to: Destination, card: Card, *, tag: str) -> str:
        """Send once, with no retry that could double it, and return a handle. The tag has at most 25 characters."""

    async def find(self, to: Destination, *, tag: str, since: float) -> list[str]:
        """The handles of the bot's own messages there that carry the tag, oldest first."""

    async def update(self, to: Destination, handle: str, card: Card, *, tag: str) -> None: ...

    async def delete(self, to: Destination, handle: str) -> None:
        """A message that is already gone is no error."""

    async def whisper(self, to: Destination, person_id: str, card: Card) -> None:
        """Tell only this person; where that cannot be done, mark their message so that they can ask."""

    async def unwhisper(self, to: Destination) -> None:
        """Take back what `whisper` left in sight, if anything."""

    async def send_direct(self, workspace: str, person_id: str, card: Card) -> None: ...

    async def can_read(self, channel: Channel, person_id: str) -> bool: ...

    async def is_moderator(self, channel: Channel, person_id: str) -> bool:
        """Whether they are an admin of the workspace or manage this channel."""

    async def time_zone(self, workspace: str, person_id: str) -> str | None:
        """An IANA name, where the platform knows one."""


@runtime_checkable
class HasPublicChannels(Protocol):
    """A platform that can tell which channels are open to the whole workspace. On any other, all count as private."""

    def is_public(self, channel: Channel) -> bool:
        """From what is known already, and False where that is not enough."""


@runtime_checkable
class HoldsVotes(Protocol):
    """A platform whose cards have buttons that people can press."""

    def posted_as(self, channel: Channel, handle: str) -> tuple[str, float, str]:
        """The id, time and link of one of the bot's posts, as anyone else's message would have them."""

    async def people_called(self, channel: Channel, names: Sequence[str]) -> list[list[list[Person]]]:
        """For each name or id, the people in each person, user group or role that has it. May raise InputError."""


@runtime_checkable
class ChecksMessages(Protocol):
    """A platform on which a message can be deleted without the bot hearing of it."""

    async def deleted_among(self, channel: Channel, messages: Sequence[Message]) -> set[str]:
        """The ids of those that are gone. One that the platform refuses to show is not; an outage raises."""
