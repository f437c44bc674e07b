"""Recordings that are dropped into the room: a voice message, or a call with a track for each speaker."""

import asyncio
import time
import zlib
from dataclasses import replace
from zipfile import BadZipFile

from adapters.files.conversation import Conversation, file_channel
from adapters.speech.finding import Track
from adapters.speech.transcripts import Transcript, speaker_named
from bot.pipeline.meetings.clips import LARGEST_CLIP, LONGEST_CLIP
from bot.pipeline.service import Service
from bot.surfaces.room.acting import Actor
from core.chat.cards import Card
from core.errors import InputError
from core.events import Channel, Event, Gap, Person
from core.speech import Spoken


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
