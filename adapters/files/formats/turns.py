"""Transcripts in which a line with a name and a time heads each turn: Otter's, Teams' and Zoom's saved captions."""

import re
from collections.abc import Iterator
from itertools import pairwise

from adapters.files.conversation import Conversation
from adapters.files.meetings import Piece, as_turns
from adapters.files.speakers import looks_like_name
from adapters.files.transcript import Transcript

# "Ana Ruiz  0:05", "[Ana Ruiz] 10:20:04", or the time alone where the speaker is not known.
_HEADING = re.compile(
    r" ?(?:\[(?P<zoom>.{1,100})\] |(?P<name>[^\s:][^:]{0,99}?)(?P<space>\s{1,8}))?"
    r"(?P<time>(?:\d\d?:)?\d{1,3}:\d\d)(?P<text>)\s*$"
)
_NOTICE = re.compile(r".{0,100} (?:started|stopped) transcription|Transcribed by \S+")


def _heading(line: str) -> re.Match[str] | None:
    """With one space before the time, it may be a sentence: "We meet at 9:30"."""
    found = _HEADING.match(line)
    return None if found and found["space"] == " " and not looks_like_name(found["name"]) else found


def headings_in(lines: list[str]) -> int:
    # "Lunch 12:00" in the middle of a paragraph is part of it.
    inside = {
        line for above, line in pairwise(lines) if above.strip() and (found := _heading(line)) and found["space"] == " "
    }
    filled = [line for line in lines if line.strip() and line not in inside]
    headings = [found for line, below in pairwise(filled) if (found := _heading(line)) and not _heading(below)]
    named = sum(bool(found["name"] or found["zoom"]) for found in headings)
    return len(headings) if named > 1 or (named and _heading(filled[0])) else 0


def read_turns(transcript: Transcript) -> list[Conversation]:
    turns = list(transcript.paragraphs(_heading))
    # Zoom gives the time of day, and the others the time into the recording.
    elapsed = not any(heading["zoom"] for _, heading, _ in turns)
    return as_turns(transcript, _pieces(transcript, turns), elapsed=elapsed)


def _pieces(transcript: Transcript, turns: list[tuple[int, re.Match[str], str]]) -> Iterator[Piece]:
    for number, heading, text in turns:
        at = sum(int(part) * 60**place for place, part in enumerate(reversed(heading["time"].split(":"))))
        if words := " ".join(line for line in text.split("\n") if line and not _NOTICE.fullmatch(line)):
            yield Piece(number, heading["zoom"] or heading["name"] or "", words, at, at)
        else:
            transcript.skips.add("a turn with no words", f"line {number}")
