"""A channel with its events, and the merging of files that overlap: two exports, or a log that grew."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import blake2s
from operator import attrgetter

from adapters.files.skips import Skips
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
class FileContents:
    conversations: list[Conversation]
    skipped: tuple[Skipped, ...]


def fingerprint(*parts: object) -> str:
    """An id made from content. Spacing is left out of it, because saving a file again can change it."""
    words = "\0".join(" ".join(str(part).split()) for part in parts)
    return blake2s(words.encode("utf-8", "replace"), digest_size=8).hexdigest()


def file_channel(label: str, *identity: object) -> Channel:
    return Channel(platform=FILE_PLATFORM, workspace="local", id=fingerprint(*identity), name=label)


def set_apart(channel: Channel, differing: Message) -> Channel:
    """A channel of its own for a file that starts like another, but differs at this message."""
    return replace(channel, id=fingerprint(channel.id, differing.id, differing.sender.id, differing.text))


def merge_into(known: dict[str, Conversation], new: Conversation, skips: Skips) -> None:
    while held := known.get(new.channel.key):
        messages = {event.id: event for event in held.events if isinstance(event, Message)}
        if new.channel.platform == FILE_PLATFORM and (differing := _first_difference(messages, new)):
            new = replace(new, channel=set_apart(new.channel, differing))
            continue
        keys = {event.key for event in held.events if not isinstance(event, Message)}
        held.events += [event for event in _unseen(messages, new, skips) if event.key not in keys]
        held.private |= new.private
        held.events.sort(key=time_of)
        return
    known[new.channel.key] = new


def _first_difference(messages: dict[str, Message], new: Conversation) -> Message | None:
    for event in new.events:
        held = messages.get(event.id) if isinstance(event, Message) else None
        if isinstance(event, Message) and held and (held.sender.id, held.text) != (event.sender.id, event.text):
            return event
    return None


def _unseen(messages: dict[str, Message], new: Conversation, skips: Skips) -> Iterator[Event]:
    for event in new.events:
        if not isinstance(event, Message) or event.id not in messages:
            yield event
            continue
        skips.add("a message already read from another file")
        held = messages[event.id]
        differs = (event.text, event.unread) != (held.text, held.unread)
        if differs and event.edited_at and event.edited_at > (held.edited_at or 0):
            yield event.as_edit(event.edited_at)
