"""Join what several files say of one channel: overlapping exports, a thread beside its parent, a log that grew."""

from collections.abc import Iterator

from adapters.files.conversation import FILE_PLATFORM, Conversation, set_apart, time_of
from adapters.files.skips import Skips
from core.events import Edit, Event, Message


def merge_into(known: dict[str, Conversation], new: Conversation, skips: Skips) -> None:
    while held := known.get(new.channel.key):
        messages = {event.id: event for event in held.events if isinstance(event, Message)}
        if new.channel.platform == FILE_PLATFORM and (differing := _first_difference(messages, new)):
            new = Conversation(set_apart(new.channel, differing), new.events)
            continue
        keys = {event.key for event in held.events if not isinstance(event, Message)}
        held.events += [event for event in _news(messages, new, skips) if event.key not in keys]
        held.events.sort(key=time_of)
        return
    known[new.channel.key] = new


def _first_difference(messages: dict[str, Message], new: Conversation) -> Message | None:
    for event in new.events:
        held = messages.get(event.id) if isinstance(event, Message) else None
        if isinstance(event, Message) and held and (held.sender.id, held.text) != (event.sender.id, event.text):
            return event
    return None


def _news(messages: dict[str, Message], new: Conversation, skips: Skips) -> Iterator[Event]:
    for event in new.events:
        if not isinstance(event, Message) or event.id not in messages:
            yield event
            continue
        skips.add("a message already read from another file")
        held = messages[event.id]
        if event.text != held.text and event.edited_at and event.edited_at > (held.edited_at or 0):
            mentions, group = event.mentions, event.pings_group
            yield Edit(at=event.edited_at, message_id=event.id, text=event.text, mentions=mentions, pings_group=group)
