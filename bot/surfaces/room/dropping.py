"""Files that are dropped into the room.

A log, or a recording with a track for each speaker, becomes a channel. Any other recording is a voice message.
"""

import asyncio
import time
import zlib
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

from adapters.files.conversation import Conversation, fingerprint
from adapters.files.reading import holds_conversation, read_paths
from adapters.speech.finding import Track, is_recording, tracks_in
from adapters.speech.transcripts import Transcript, speaker_named
from bot.features.importing import import_conversations
from bot.ops.service import Service
from bot.pipeline.meetings.clips import LARGEST_CLIP, LONGEST_CLIP
from bot.surfaces.room.acting import Actor
from bot.surfaces.room.place import link_to, room_channel
from core.chat.cards import Card
from core.errors import InputError
from core.events import Channel, Event, Gap, Message, Person
from core.speech import Spoken

LARGEST_FILE = LARGEST_CLIP
MOST_CHANNELS = 20
MOST_EVENTS = 50_000


async def take_file(service: Service, channel: Channel, person: Person, path: Path) -> Channel | Card | None:
    """The channel that it became, or what to tell whoever dropped it."""
    try:
        if not await asyncio.to_thread(is_recording, path, holds_conversation):
            return await _import(service, path.name, (await asyncio.to_thread(read_paths, [path])).conversations)
        with ExitStack() as stack:
            tracks = await asyncio.to_thread(tracks_in, path, stack)
            if len(tracks) > 1:
                events = (await _transcript(service, path.stem, tracks)).events()
                return await _import(service, path.name, [Conversation(channel, events)])
            return await _say_aloud(service, channel, person, tracks[0])
    except InputError as error:
        raise InputError(str(error).replace(str(path), path.name)) from None


async def _import(service: Service, name: str, conversations: list[Conversation]) -> Channel:
    if not conversations:
        raise InputError(f"{name}: no messages were found in it")
    if len(conversations) > MOST_CHANNELS or sum(len(each.events) for each in conversations) > MOST_EVENTS:
        raise InputError(
            f"{name}: the room takes {MOST_CHANNELS} channels and {MOST_EVENTS:,} messages from a file; "
            "for more, use `onrecord import`"
        )
    names = [name] if len(conversations) == 1 else [f"{name}: {each.channel.label}" for each in conversations]
    moved = await asyncio.to_thread(lambda: list(map(_in_the_room, names, conversations)))
    await import_conversations(service.store, moved, lambda *_: None)
    for conversation in moved:
        await service.discovered(conversation.channel, switch_on=True)
    return moved[0].channel


def _in_the_room(name: str, conversation: Conversation) -> Conversation:
    """An export's own channel may be a real one, whose record is not the room's to add to."""
    said = [(each.id, each.sender.id, each.text) for each in conversation.events if isinstance(each, Message)]
    channel = room_channel(fingerprint(name, said), name)
    events: list[Event] = [
        replace(each, url=link_to(channel, each.id)) if isinstance(each, Message) else each
        for each in conversation.events
    ]
    return Conversation(channel, events)


async def _say_aloud(service: Service, channel: Channel, person: Person, track: Track) -> Card | None:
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


async def _transcript(service: Service, title: str, tracks: list[Track]) -> Transcript:
    speakers = [speaker_named(track.speaker) for track in tracks]
    names = [speaker.name for speaker in speakers]
    heard: list[Spoken | Gap] = []
    for track, speaker in zip(tracks, speakers, strict=True):
        heard += await _hear(service, track, speaker, names)
    transcript = Transcript.of(title, speakers, heard)
    if not transcript.lines:
        raise InputError(transcript.gaps[0].reason if transcript.gaps else "no speech was found in it")
    return transcript


async def _hear(service: Service, track: Track, speaker: Person, names: list[str]) -> list[Spoken | Gap]:
    content = await asyncio.to_thread(_content_of, track)
    return await service.speech.transcriber.hear_file(content, speaker, names, longest=LONGEST_CLIP)


def _content_of(track: Track) -> bytes:
    try:
        with track.open() as stream:
            content = stream.read(LARGEST_FILE + 1)
    except (BadZipFile, zlib.error, EOFError):
        raise InputError(f"{track.name}: the ZIP is damaged here; download it again") from None
    if len(content) > LARGEST_FILE:
        raise InputError(f"{track.name}: it is larger than {LARGEST_FILE >> 20} MB; use `onrecord audit`")
    return content
