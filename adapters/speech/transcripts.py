"""A recording in words: as events to judge, and as text, WebVTT or JSON."""

import html
import json
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2s

from core.events import UNKNOWN_SPEAKER, Event, Gap, Join, MeetingEnd, MeetingStart, Person
from core.speech import Spoken


@dataclass(frozen=True, slots=True, kw_only=True)
class Transcript:
    """Times are seconds into the recording."""

    title: str
    seconds: float
    speakers: tuple[Person, ...]  # all who have a track, if only a silent one
    lines: tuple[Spoken, ...]
    gaps: tuple[Gap, ...] = ()

    def events(self) -> list[Event]:
        digest = blake2s(ascii([(line.speaker.id, line.text) for line in self.lines]).encode(), digest_size=8)
        meeting = f"recording-{digest.hexdigest()}"
        said = [line.as_message(str(place), at=line.at, meeting=meeting) for place, line in enumerate(self.lines, 1)]
        happened: list[Event] = [*said, *self.gaps]
        return [
            MeetingStart(at=0, meeting=meeting, title=self.title, heard=True),
            *(
                Join(at=0, person=each, meeting=meeting, timed=False)
                for each in self.speakers
                if each != UNKNOWN_SPEAKER
            ),
            *sorted(happened, key=lambda event: event.at),
            MeetingEnd(at=self.seconds, meeting=meeting),
        ]


def speaker_named(name: str | None) -> Person:
    name = " ".join("".join(filter(str.isprintable, name or "")).split())
    return Person(id=name.casefold(), name=name) if name else UNKNOWN_SPEAKER


def clock(seconds: float, *, exact: bool = False) -> str:
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}" + (f".{thousandths:03}" if exact else "")


def text_line(line: Spoken, when: str) -> str:
    text = f"[{when}] {line.speaker.name}: {line.text}" + (" (unclear)" if line.unsure else "")
    return "".join(filter(str.isprintable, text))


def json_line(line: Spoken) -> dict[str, object]:
    speaker = None if line.speaker == UNKNOWN_SPEAKER else line.speaker.name
    times = {"start": round(line.at, 3), "end": round(line.until, 3)}
    return {**times, "speaker": speaker, "text": line.text, "unsure": line.unsure}


def as_text(transcript: Transcript) -> str:
    return "".join(text_line(line, clock(line.at)) + "\n" for line in transcript.lines)


def as_vtt(transcript: Transcript) -> str:
    def cues() -> Iterator[str]:
        for line in transcript.lines:
            voice = "" if line.speaker == UNKNOWN_SPEAKER else f"<v {html.escape(line.speaker.name, quote=False)}>"
            timing = f"{clock(line.at, exact=True)} --> {clock(line.until, exact=True)}"
            yield f"\n{timing}\n{voice}{html.escape(line.text, quote=False)}\n"

    return "WEBVTT\n" + "".join(cues())


def as_json(transcript: Transcript) -> str:
    whole = {
        "schema": 1,
        "seconds": round(transcript.seconds, 3),
        "speakers": [each.name for each in transcript.speakers if each != UNKNOWN_SPEAKER],
        "utterances": [json_line(line) for line in transcript.lines],
        "gaps": [{"start": round(gap.at, 3), "end": round(gap.until, 3)} for gap in transcript.gaps],
    }
    return json.dumps(whole, ensure_ascii=False, indent=2) + "\n"
