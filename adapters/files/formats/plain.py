"""Plain "Name: text" transcripts, with or without times."""

import re
from collections import Counter
from collections.abc import Iterable

from adapters.files.conversation import Conversation
from adapters.files.paragraphs import paragraphs
from adapters.files.speakers import looks_like_name, may_be_name
from adapters.files.transcript import Transcript

_DATE = r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:\d\d? [A-Za-z]{3,9}|[A-Za-z]{3,9} \d\d?,?) \d{4})"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?(?:\s?[AaPp][Mm])?(?:Z| UTC| ?[+-]\d\d:?\d\d)?"
_WHEN = rf"(?:{_DATE}(?:T|,? (?:at )?))?{_CLOCK}"
# [09:14] Ana: text, Ana (09:14): text, **Ana:** text. With no space after the colon, it may be a link or a time.
_OPENING = re.compile(
    rf"(?P<indent>[ \t]{{0,16}})(?:[-*] )?(?:[\[(]?(?P<before>{_WHEN})[\])]?(?: -|:)?\s{{1,3}})?"
    rf"(?:\*\*)?(?P<name>[^:：*\s][^:：*]{{0,79}}?)(?:\*\*)?(?: [\[(](?P<after>{_WHEN})[\])])?"
    r"(?: ?:(?:\*\*)?(?=\s|$|[^\W\d]|[@+])|：)(?P<text>.*)"
)
_MINUTES = re.compile(r"(\d\d?):(\d\d)")


class _Speakers:
    """What opens a message in one file. That takes a look at the whole file: "Note: ..." may be inside a message."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = 0
        self.elapsed = False  # whether times are minutes and seconds into a recording
        openings = Counter[tuple[str, bool, int]]()
        for line in lines:
            self.lines += bool(line.strip())
            if found := _OPENING.match(line):
                openings[found["name"], bool(found["before"] or found["after"]), len(found["indent"])] += 1
                minutes = _MINUTES.fullmatch(found["before"] or found["after"] or "")
                self.elapsed |= minutes is not None and int(minutes[1]) > 24
        openings = Counter({key: count for key, count in openings.items() if may_be_name(key[0])})
        self._timed = sum(count for (_, timed, _), count in openings.items() if timed) > openings.total() / 2
        # One stray space is a slip, but a deeper indent continues a message.
        self._indent = min((indent for _, _, indent in openings), default=0) + 1
        counts = Counter[str]()
        for (name, timed, indent), count in openings.items():
            if timed or (not self._timed and indent <= self._indent):
                counts[name] += count
        lower_case = sum(count for name, count in counts.items() if name.islower()) > counts.total() / 2
        self.names = Counter(
            {
                name: count
                for name, count in counts.items()
                if self._timed or count > 1 or looks_like_name(name) or (lower_case and name.count(" ") < 2)
            }
        )
        self._in_code = False

    def opens(self, line: str) -> re.Match[str] | None:
        found = _OPENING.match(line)
        if found and not self._is_opening(found):
            found = None
        self._in_code = (self._in_code and not found) != (line.count("```") % 2 == 1)
        return found

    def _is_opening(self, found: re.Match[str]) -> bool:
        count = self.names[found["name"]]
        if found["before"] or found["after"]:
            return count > 0
        # Someone who speaks often is speaking, even after a code fence that was never closed.
        return not self._timed and len(found["indent"]) <= self._indent and count > (2 if self._in_code else 0)


def openings_in(lines: list[str]) -> int:
    """How many of these lines open a message; none if they read more like prose with a colon here and there."""
    speakers = _Speakers(lines)
    count = speakers.names.total()
    takes_turns = sum(times > 1 for times in speakers.names.values()) > 1
    first = next((line for line in lines if line.strip()), "")
    is_dense = count >= speakers.lines * (0.15 if count > 1 else 0.3)
    return count if is_dense or takes_turns or (count > 1 and speakers.opens(first)) else 0


def read_plain(transcript: Transcript) -> list[Conversation]:
    speakers = _Speakers(line for _, line in transcript.source.lines(transcript.options.encoding, counted=False))
    for number, opening, text in paragraphs(transcript, speakers.opens):
        when = opening["before"] or opening["after"]
        minutes = _MINUTES.fullmatch(when or "") if speakers.elapsed else None
        transcript.add_said(opening["name"], text, number, int(minutes[1]) * 60 + int(minutes[2]) if minutes else when)
    return transcript.conversations(elapsed=speakers.elapsed)
