"""Files that are dropped into the room, and the channels that they become."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from math import inf
from pathlib import Path

from adapters.files.conversation import FILE_PLATFORM, Conversation, Reading, fingerprint
from adapters.files.options import ReadOptions
from adapters.files.reading import holds_conversation, read_paths
from adapters.reports.wording import clean
from adapters.speech.finding import is_recording, tracks_in
from adapters.store.erasing.revisions import Revision
from bot.features.importing import Imported, channel_for_file, import_conversations
from bot.features.privacy.caches import clear_text_caches
from bot.features.privacy.erasure_list import ErasureList, Removal
from bot.pipeline.meetings.clips import LARGEST_CLIP
from bot.pipeline.service import Service
from bot.surfaces.room.place import PLATFORM, is_private, link_to, room_channel
from bot.surfaces.room.recordings import say_aloud, transcribe_call
from core.chat.cards import Card, Line, Link, Section
from core.chat.lines import counted
from core.errors import InputError
from core.events import END_OF_TIME, Channel, Message, Person
from core.report import Skipped
from core.text.periods import DAY

LARGEST_DROP = LARGEST_CLIP
MOST_FILES = 5000
MOST_CHANNELS = 20
MOST_EVENTS = 50_000

_MOST_SKIPS_LISTED = 20


async def take_files(
    service: Service, channel: Channel, person: Person, paths: Sequence[Path], options: ReadOptions
) -> tuple[list[Channel], Card | None]:
    """The channels that they became, and what to tell whoever dropped them. If a log is refused, nothing is taken."""
    recordings = [path for path in paths if await asyncio.to_thread(is_recording, path, holds_conversation)]
    found = {path: await asyncio.to_thread(read_paths, [path], options) for path in paths if path not in recordings}
    _check_size(found)
    notes: list[Section] = []
    for path in recordings:
        with ExitStack() as stack:
            tracks = await asyncio.to_thread(tracks_in, path, stack)
            if len(tracks) > 1:
                found[path] = Reading([await transcribe_call(service, path.stem, tracks)], ())
            elif declined := await say_aloud(service, channel, person, tracks[0]):
                notes += declined.sections
    channels = []
    for path, reading in found.items():
        lines = []
        for conversation in reading.conversations:
            channels.append(await _channel_for(service, path, conversation))
            lines.append(_outcome(channels[-1], await _import(service, channels[-1], conversation)))
        notes.append(Section(heading=path.name, lines=(*lines, *_skips(reading.skipped, path))))
    return channels, Card(sections=tuple(notes)) if notes else None


async def remove(service: Service, channel: Channel) -> None:
    """Erase a dropped channel whole. Its messages go on the erasure list first, so that no restore brings them back."""
    store, now = service.store, time.time()
    ids = [event.id for event in await store.events(channel) if isinstance(event, Message)]
    removals = [Removal.of(channel, Revision(message_id, now, deleted=True)) for message_id in ids]
    await asyncio.to_thread(ErasureList.of(service.settings).add, removals)
    await store.advance(channel)
    while await store.expiry.step(channel, END_OF_TIME, stride=DAY):
        pass
    clear_text_caches()
    # A direct message is named after the people in it.
    await service.roster.discovered(replace(channel, name="removed"), switch_on=False, parent=None)
    await service.removed(channel)


def _check_size(found: dict[Path, Reading]) -> None:
    for path, reading in found.items():
        if not reading.conversations:
            raise InputError(f"{path.name}: no messages were found in it")
    conversations = [each for reading in found.values() for each in reading.conversations]
    if len(conversations) > MOST_CHANNELS or sum(len(each.events) for each in conversations) > MOST_EVENTS:
        raise InputError(
            f"the room takes {MOST_CHANNELS} channels and {MOST_EVENTS:,} messages at once; "
            "for more, use `onrecord import`"
        )


async def _channel_for(service: Service, path: Path, conversation: Conversation) -> Channel:
    """The same for any copy of a conversation. An export's own channel may be a real one, so it is not used."""
    source, store, roster = conversation.channel, service.store, service.roster
    for attempt in count():
        channel = room_channel(fingerprint(source.key, attempt), "", private=conversation.private)
        if source.platform == FILE_PLATFORM:
            channel = await channel_for_file(store, channel, conversation.events)
        if roster.is_readable(channel):
            return roster.named(channel)
        if await store.expiry.expired_until(channel) == -inf:  # otherwise it was removed
            break
    name = path.name if source.label == path.stem else f"{source.label} ({path.name})"
    taken = {each.name for each in roster.channels if each.platform == PLATFORM}
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    return replace(channel, name=next(each for each in names if each not in taken))


async def _import(service: Service, channel: Channel, conversation: Conversation) -> Imported:
    events = [
        replace(each, url=link_to(channel, each.id)) if isinstance(each, Message) and not each.url else each
        for each in conversation.events
    ]
    imported = await import_conversations(
        service.store, [Conversation(channel, events)], lambda *_: None, retention_days=service.settings.retention_days
    )
    await service.discovered(channel, switch_on=True)
    return imported


def _outcome(channel: Channel, imported: Imported) -> Line:
    figures = [counted(imported.new_messages, "new message"), counted(imported.contradictions, "new contradiction")]
    if imported.known_messages:
        figures.append(f"{imported.known_messages:,} already on record")
    if imported.expired_messages:
        figures.append(f"{imported.expired_messages:,} left out as older than the retention period")
    private = " It stays private." if is_private(channel) else ""
    return Link(f"#{clean(channel.label)}", f"/room/{channel.id}"), f": {', '.join(figures)}.{private}"


def _skips(skipped: Sequence[Skipped], path: Path) -> Iterator[Line]:
    for each in skipped[:_MOST_SKIPS_LISTED]:
        places = f" ({'; '.join(each.places)})" if each.places else ""
        line = f"Skipped {counted(each.count, 'record')} in {each.file}: {each.reason}{places}"
        yield (clean(line.replace(f"{path.parent}/", "")),)
    if rest := sum(each.count for each in skipped[_MOST_SKIPS_LISTED:]):
        yield (f"And {rest:,} more.",)
