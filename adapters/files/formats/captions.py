"""WebVTT and SRT: a meeting's transcript from Zoom, Teams and the like. Each cue is a message."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from adapters.files.conversation import Conversation
from adapters.files.meetings import as_meeting
from adapters.files.speakers import looks_like_name, may_be_name
from adapters.files.transcript import Transcript

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2}(?:[.,]\d{1,9})?)"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*-->[ \t]*\d", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]+)?\s([^<>]*)>")
_TAG = re.compile(r"</?(?:[biuv]|c|font|lang|ruby|rt)\b[^<>]{0,200}>|<[\d:.]+>|\{\\an\d\}")
_NAMED = re.compile(r"(?:>> ?|- )?(?:\[([^\[\]]{1,80})\]:?|([^:]{1,80}):)\s+(.*)")
_NOT_CUES = ("WEBVTT", "NOTE", "STYLE", "REGION")


def is_captions(head: str) -> bool:
    return head.lstrip().startswith("WEBVTT") or bool(_TIMING.search(head, 0, 500))


def read_captions(transcript: Transcript) -> list[Conversation]:
    cues = list(_cues(transcript))
    has_voices = any(_VOICE.search(text) for _, _, text in cues)
    prefixes = Counter(named[1] or named[2] for _, _, text in cues if (named := _NAMED.match(_untagged(text))))
    # Where nearly every cue has a prefix, as in Zoom's, any prefix is a name.
    always = prefixes.total() > 0.8 * len(cues)
    names = {
        name
        for name, count in prefixes.items()
        if looks_like_name(name) or ((always or count > 1) and may_be_name(name))
    }
    for number, at, text in cues:
        spoken = [(name, words) for name, words in (_voices(text) if has_voices else [_prefixed(text, names)]) if words]
        for name, words in spoken:
            transcript.add_said(name, words, number, at)
        if not spoken:
            transcript.skips.add("a cue with no words", f"line {number}")
    return [as_meeting(found.channel, found.events, spoken=True) for found in transcript.conversations(elapsed=True)]


def _cues(transcript: Transcript) -> Iterator[tuple[int, float, str]]:
    """Each cue's line, start and text. A cue ends where the next begins, since blank lines get lost or doubled."""
    cue: tuple[int, float] | None = None
    blocks: list[list[tuple[int, str]]] = [[]]
    for number, line in transcript.source.lines(transcript.options.encoding):
        if timing := _TIMING.match(line):
            _drop_identifier(blocks, first=cue is None)
            yield from _cue(transcript, cue, blocks)
            cue = number, int(timing[1] or 0) * 3600 + int(timing[2]) * 60 + float(timing[3].replace(",", "."))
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


def _cue(
    transcript: Transcript, cue: tuple[int, float] | None, blocks: list[list[tuple[int, str]]]
) -> Iterator[tuple[int, float, str]]:
    if cue:
        yield *cue, " ".join(line for _, line in blocks.pop(0))
    for block in blocks:
        if any("-->" in line for _, line in block):
            transcript.damaged(f"line {block[0][0]}", "this cue's time is not like 00:01:02.000 --> 00:01:04.000")
        elif block and not block[0][1].startswith(_NOT_CUES):
            transcript.skips.add("text outside any cue", f"line {block[0][0]}")


def _untagged(text: str) -> str:
    return html.unescape(_TAG.sub("", text)).strip()


def _voices(text: str) -> list[tuple[str, str]]:
    pieces = ["", *_VOICE.split(text)]
    return [(html.unescape(name), _untagged(words)) for name, words in zip(pieces[::2], pieces[1::2], strict=True)]


def _prefixed(text: str, names: set[str]) -> tuple[str, str]:
    text = _untagged(text)
    named = _NAMED.match(text)
    return (named[1] or named[2], named[3]) if named and (named[1] or named[2]) in names else ("", text)
