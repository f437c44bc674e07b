"""Logs and recordings that are dropped into the room, and the messages and channels that they become."""

import asyncio
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from math import inf
from pathlib import Path
from zipfile import BadZipFile

from adapters.files.conversation import FILE_PLATFORM, Conversation, FileContents, file_channel, fingerprint
from adapters.files.options import ReadOptions
from adapters.files.reading import holds_conversation, read_paths
from adapters.reports.wording import clean
from adapters.speech.finding import Track, is_recording, tracks_in
from adapters.speech.transcripts import Transcript, speaker_named
from bot.features.importing import Imported, channel_for_file, import_conversations
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.forgetting import erase_channel
from bot.pipeline.meetings.speech import LARGEST_CLIP, LONGEST_CLIP
from bot.pipeline.service import Service
from bot.surfaces.room.acting import Actor
from bot.surfaces.room.platform import PLATFORM, is_private, link_to, room_channel
from core.chat.cards import Card, Line, Link, Section
from core.chat.lines import counted
from core.errors import InputError
from core.events import Channel, Event, Gap, Message, Person
from core.report import Skipped
from core.speech import Spoken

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
                found[path] = FileContents([await transcribe_call(service, path.stem, tracks)], ())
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
    await erase_channel(service.store, ErasureList.of(service.settings), channel)
    # A direct message is named after the people in it.
    await service.roster.discovered(replace(channel, name="removed"), switch_on=False, parent=None)
    await service.removed(channel)


def _check_size(found: dict[Path, FileContents]) -> None:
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


async def say_aloud(service: Service, channel: Channel, person: Person, track: Track) -> Card | None:
    actor = Actor(service, channel, person)
    heard = Transcript.of("", (), await _hear(service, track, person, [person.name]))
    if not heard.lines and not heard.gaps:
        return Card.saying("I heard no speech in that recording.")
    for each in heard.in_order():
        if isinstance(each, Gap):
            event: Event = replace(each, at=time.time(), until=time.time())
        else:
            event = actor.message(each.text, spoken=True, unsure=each.unsure)
        if declined := await actor.record(event):
            return declined
    return Card.saying(f"Some of that was left out: {heard.gaps[0].reason}.") if heard.gaps else None


async def transcribe_call(service: Service, title: str, tracks: list[Track]) -> Conversation:
    speakers = [speaker_named(track.speaker) for track in tracks]
    names = [speaker.name for speaker in speakers]
    heard: list[Spoken | Gap] = []
    for track, speaker in zip(tracks, speakers, strict=True):
        heard += await _hear(service, track, speaker, names)
    transcript = Transcript.of(title, speakers, heard)
    if not transcript.lines:
        raise InputError(transcript.gaps[0].reason if transcript.gaps else "no speech was found in it")
    first = transcript.lines[0]
    return Conversation(file_channel(title, first.speaker.id, first.text), transcript.events())


async def _hear(service: Service, track: Track, speaker: Person, names: list[str]) -> list[Spoken | Gap]:
    content = await asyncio.to_thread(_content_of, track)
    return await service.speech.transcriber.hear_file(content, speaker, names, longest=LONGEST_CLIP)


def _content_of(track: Track) -> bytes:
    try:
        with track.open() as stream:
            content = stream.read(LARGEST_CLIP + 1)
    except (BadZipFile, zlib.error, EOFError):
        raise InputError(f"{track.name}: the ZIP is damaged here; download it again") from None
    if len(content) > LARGEST_CLIP:
        raise InputError(f"{track.name}: it is larger than {LARGEST_CLIP >> 20} MB; use `onrecord audit`")
    return content
