"""A recording in words: as events to judge, and as text, WebVTT or JSON."""

import html
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import blake2s
from operator import attrgetter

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

    @classmethod
    def of(cls, title: str, speakers: Iterable[Person], heard: list[Spoken | Gap], seconds: float = 0) -> "Transcript":
        """From what was heard on all the tracks. One that breaks off leaves a gap to the end of the longest."""
        lines = sorted((each for each in heard if isinstance(each, Spoken)), key=lambda line: line.at)
        gaps = {each for each in heard if isinstance(each, Gap)}.union(*(line.gaps for line in lines))
        seconds = max([seconds, *(line.until for line in lines), *(gap.at + 1 for gap in gaps)])
        clipped = (replace(gap, until=min(gap.until, seconds)) for gap in gaps)
        return cls(
            title=title,
            seconds=seconds,
            speakers=tuple({speaker.id: speaker for speaker in speakers}.values()),
            lines=tuple(lines),
            gaps=tuple(sorted(clipped, key=attrgetter("at", "until"))),
        )

    def in_order(self) -> list[Spoken | Gap]:
        heard: list[Spoken | Gap] = [*self.lines, *self.gaps]
        return sorted(heard, key=lambda each: each.at)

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
    return "".join(
        (f"[{clock(each.at)}] {_missing(each)}" if isinstance(each, Gap) else text_line(each, clock(each.at))) + "\n"
        for each in transcript.in_order()
    )


def _missing(gap: Gap) -> str:
    return f"[not transcribed until {clock(gap.until)}, since {gap.reason}]"


def as_vtt(transcript: Transcript) -> str:
    is_named = any(speaker != UNKNOWN_SPEAKER for speaker in transcript.speakers)

    def cues() -> Iterator[str]:
        for each in transcript.in_order():
            yield f"\n{clock(each.at, exact=True)} --> {clock(each.until, exact=True)}\n"
            if isinstance(each, Gap):
                yield _missing(each) + "\n"
                continue
            # Among named voices, a cue with no name would be read as the last speaker's.
            voice = f"<v {html.escape(each.speaker.name, quote=False)}>" if is_named else ""
            yield f"{voice}{html.escape(each.text, quote=False)}{' (unclear)' * each.unsure}\n"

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
