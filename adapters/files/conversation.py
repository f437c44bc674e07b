"""What reading gives: each channel with its events."""

from dataclasses import dataclass, replace
from hashlib import blake2s
from operator import attrgetter

from core.events import Channel, Event, Message
from core.report import Skipped

FILE_PLATFORM = "file"

time_of = attrgetter("at")


@dataclass(slots=True)
class Conversation:
    """A channel and its events, oldest first."""

    channel: Channel
    events: list[Event]
    private: bool = False  # an export's private channel or direct message


@dataclass(frozen=True, slots=True)
class Reading:
    conversations: list[Conversation]
    skipped: tuple[Skipped, ...]


def fingerprint(*parts: object) -> str:
    """An id made from content. Spacing is left out of it, because saving a file again can change it."""
    words = "\0".join(" ".join(str(part).split()) for part in parts)
    return blake2s(words.encode("utf-8", "replace"), digest_size=8).hexdigest()


def file_channel(label: str, *identity: object) -> Channel:
    return Channel(platform=FILE_PLATFORM, workspace="local", id=fingerprint(*identity), name=label)


def set_apart(channel: Channel, differing: Message) -> Channel:
    """The channel for a file that opens like another and then, at this message, goes its own way."""
    return replace(channel, id=fingerprint(channel.id, differing.id, differing.sender.id, differing.text))
