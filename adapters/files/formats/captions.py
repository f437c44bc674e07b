"""WebVTT and SRT: a meeting's transcript from Zoom, Teams and the like."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from adapters.files.conversation import Conversation
from adapters.files.meetings import Piece, as_turns
from adapters.files.speakers import looks_like_name, may_be_name
from adapters.files.transcript import Transcript

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2}(?:[.,]\d{1,9})?)"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*-->[ \t]*(?=\d)(?:{_TIME})?", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]+)?\s([^<>]*)>")
_TAG = re.compile(r"</?(?:[biuv]|c|font|lang|ruby|rt)\b[^<>]{0,200}>|<[\d:.]+>|\{\\an\d\}")
_NAMED = re.compile(r"(?:\[([^\[\]]{1,80})\]:?|([^:]{1,80}):)(?:\s+|$)(.*)")
_CHANGE = re.compile(r"(?:^- ?(?!\d)|>> ?)")  # how subtitles show that someone else speaks
_NOT_CUES = ("WEBVTT", "NOTE", "STYLE", "REGION")
_NEARLY_ALL = 0.8


class _Cue(NamedTuple):
    number: int
    at: float
    until: float
    lines: list[str]


def is_captions(head: str) -> bool:
    return head.lstrip().startswith("WEBVTT") or bool(_TIMING.search(head, 0, 500))


def read_captions(transcript: Transcript) -> list[Conversation]:
    return as_turns(transcript, _pieces(transcript, list(_cues(transcript))), elapsed=True)


def _pieces(transcript: Transcript, found: list[_Cue | None]) -> Iterator[Piece | None]:
    cues = list(filter(None, found))
    voiced = sum(any(map(_VOICE.search, cue.lines)) for cue in cues)
    starts = (_NAMED.match(_CHANGE.sub("", _untagged(cue.lines[0]))) for cue in cues if cue.lines)
    prefixes = Counter(named[1] or named[2] for named in starts if named)
    # Where nearly every cue is named, as in Zoom's, any prefix is a name and a cue without one is nobody's.
    always = (voiced or prefixes.total()) > _NEARLY_ALL * len(cues)
    names = {name for name, count in prefixes.items() if (always or count > 1) and may_be_name(name)}
    speaker = ""
    for cue in found:
        if cue is None:
            speaker = ""
            yield None
            continue
        speaker = "" if always else speaker
        said: list[Piece] = []
        for name, words in _voices(" ".join(cue.lines)) if voiced else _prefixed(cue.lines, names):
            speaker = speaker if name is None else name
            if words and name is None and said and said[-1].name == speaker:
                said[-1] = said[-1]._replace(text=f"{said[-1].text} {words}")
            elif words:
                said.append(Piece(cue.number, speaker, words, cue.at, cue.until))
        yield from said
        if not said:
            transcript.skips.add("a cue with no words", f"line {cue.number}")


def _cues(transcript: Transcript) -> Iterator[_Cue | None]:
    """None stands for a damaged one. A cue ends where the next begins, since blank lines get lost or doubled."""
    cue: _Cue | None = None
    blocks: list[list[tuple[int, str]]] = [[]]
    for number, line in transcript.source.lines(transcript.options.encoding):
        if timing := _TIMING.match(line):
            _drop_identifier(blocks, first=cue is None)
            yield from _cue(transcript, cue, blocks)
            at = _seconds(*timing.group(1, 2, 3))
            cue = _Cue(number, at, _seconds(*timing.group(4, 5, 6)) if timing[5] else at, [])
            blocks = [[]]
        elif line.strip():
            blocks[-1].append((number, line.strip()))
        elif blocks[-1]:
            blocks.append([])
    yield from _cue(transcript, cue, blocks)


def _drop_identifier(blocks: list[list[tuple[int, str]]], *, first: bool) -> None:
    last = blocks[-1] or (blocks[-2] if len(blocks) > 2 else [])
    if last and ((len(last) == 1 and len(blocks) > 1) or (last[-1][1].isdigit() and (len(last) > 1 or first))):
        last.pop()


def _cue(transcript: Transcript, cue: _Cue | None, blocks: list[list[tuple[int, str]]]) -> Iterator[_Cue | None]:
    if cue:
        yield cue._replace(lines=[line for _, line in blocks.pop(0)])
    for block in blocks:
        if any("-->" in line for _, line in block):
            transcript.skips.damaged(f"line {block[0][0]}", "this cue's time is not like 00:01:02.000 --> 00:01:04.000")
            yield None
        elif block and not block[0][1].startswith(_NOT_CUES):
            transcript.skips.add("text outside any cue", f"line {block[0][0]}")
            if cue:
                yield None


def _seconds(hours: str | None, minutes: str, seconds: str) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))


def _untagged(text: str) -> str:
    return html.unescape(_TAG.sub("", text)).strip()


def _voices(text: str) -> Iterator[tuple[str | None, str]]:
    """A cue's words, each part with its speaker: None for whoever spoke last, and "" for nobody known."""
    first, *rest = _VOICE.split(text)
    yield None, _untagged(first)
    for name, words in zip(rest[::2], rest[1::2], strict=True):
        yield html.unescape(name), _untagged(words)
    if text.endswith("</v>"):
        yield "", ""


def _prefixed(lines: list[str], names: set[str]) -> Iterator[tuple[str | None, str]]:
    """As `_voices`, for cues that say "Ana: hello"."""
    for line in lines:
        for changes, text in enumerate(_CHANGE.split(_untagged(line))):
            named = _NAMED.match(text)
            if named and ((name := named[1] or named[2]) in names or looks_like_name(name)):
                yield name, named[3].strip()
            else:
                yield "" if changes else None, text.strip()
