"""Load conversations that were read from files into the store, and judge them."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from adapters.files.conversation import FILE_PLATFORM, Conversation, fingerprint, set_apart
from adapters.store.database.sqlite import TURN
from adapters.store.record.steps import BATCH
from adapters.store.store import Store
from bot.features.privacy.retention import expire_in, trusted_time
from core.events import Channel, Event, Message
from core.report import has_date
from core.text.periods import DAY


@dataclass(slots=True)
class Imported:
    channels: int = 0
    new_messages: int = 0
    known_messages: int = 0
    contradictions: int = 0
    expired_messages: int = 0  # left out, as older than the retention period


async def import_conversations(
    store: Store,
    conversations: Sequence[Conversation],
    progress: Callable[[int, int], None],
    *,
    retention_days: int | None = None,
) -> Imported:
    """Safe to stop at any point and run again."""
    done, total = 0, 2 * sum(len(conversation.events) for conversation in conversations)
    imported, channels = Imported(), set()
    for conversation in conversations:
        channel, events = conversation.channel, conversation.events
        if channel.platform == FILE_PLATFORM:
            channel = await channel_for_file(store, channel, events)
        channels.add(channel)
        if retention_days:
            await _refuse_the_expired(store, channel, events, retention_days)
        expired_until = await store.expiry.expired_until(channel)
        expired = sum(isinstance(event, Message) and event.at <= expired_until for event in events)
        before = await store.count_messages(channel)
        for start in range(0, len(events), BATCH):
            await store.record(channel, events[start : start + BATCH], imported=True)
            progress(done + start, total)
            await _pause_for_other_writers(len(events))
        done += len(events)
        new = await store.count_messages(channel) - before
        imported.new_messages += new
        imported.known_messages += sum(isinstance(event, Message) for event in events) - new - expired
        imported.expired_messages += expired

        judged, finished, standing = 0, False, {}
        while not finished:
            step = await store.judges.step(channel)
            finished = step.finished
            standing.update({finding.id: finding.is_contradiction for finding in step.changed})
            judged = min(len(events), judged + BATCH)
            progress(done + judged, total)
            await _pause_for_other_writers(len(events))
        done += len(events)
        imported.contradictions += sum(standing.values())
    imported.channels = len(channels)
    progress(total, total)
    return imported


async def _refuse_the_expired(store: Store, channel: Channel, events: Sequence[Event], days: int) -> None:
    now, _ = await trusted_time(store, days)
    cutoff = now - days * DAY
    if times := [event.at for event in events if has_date(event.at) and event.at <= cutoff]:
        await expire_in(store, channel, days, now=now, refused=max(times))


async def _pause_for_other_writers(size: int) -> None:
    """Leave the store's lock free for a moment, in case `onrecord run` is waiting for it."""
    await asyncio.sleep(TURN * min(1, size / BATCH))


async def channel_for_file(store: Store, channel: Channel, events: Sequence[Event]) -> Channel:
    """A file's channel is named after its opening. A different file that opens the same way gets its own channel."""
    stored = store.scrollback
    while differing := _first_difference(
        events, await stored.imported(channel), await store.expiry.expired_until(channel)
    ):
        channel = set_apart(channel, differing)
    return channel


def _first_difference(events: Sequence[Event], stored: Sequence[Event], expired_until: float) -> Message | None:
    """The first message at which the file differs from what is stored. None if one is a part of the other."""
    # One whose words were erased is taken for the same, or the file would bring them back in a new channel.
    known = {event.id: event.text and _gist(event) for event in stored if isinstance(event, Message)}
    first_new = None
    for event in events:
        if not isinstance(event, Message) or event.at <= expired_until:
            continue
        if event.id not in known:
            first_new = first_new or event
        elif known.pop(event.id) not in ("", _gist(event)):
            return first_new or event
    return first_new if known else None


def _gist(message: Message) -> str:
    return fingerprint(message.sender.id, message.text, message.at, message.thread)
