"""Plain "Name: text" transcripts, with or without times, such as WhatsApp's."""

import re
from collections import Counter
from collections.abc import Iterable

from adapters.files.conversation import Conversation
from adapters.files.skips import HEADING
from adapters.files.speakers import looks_like_name, may_be_name
from adapters.files.transcript import Transcript

_DATE = r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:\d\d? [A-Za-z]{3,9}|[A-Za-z]{3,9} \d\d?,?) \d{4})"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?(?:\s?[AaPp](?:\. ?[Mm]\.|[Mm]))?(?:Z| UTC| ?[+-]\d\d:?\d\d)?"
# Words between WhatsApp's time and its dash belong to the time, even where they cannot be read.
_WHEN = rf"(?:{_DATE}(?:T|,? (?:at )?){_CLOCK}(?: [a-z][\w. ]{{0,14}}(?= - ))?|{_CLOCK})"
_START = r"\u200e?(?P<indent>[ \t]{0,16})(?:[-*] )?"
_STAMP = rf"(?P<bracket>[\[(]?)(?P<before>{_WHEN})[\])]?(?: [-–—]|:)?\s{{1,3}}"
# [09:14] Ana: text, Ana (09:14): text, **Ana:** text. With no space after the colon, it may be a link or a time.
_OPENING = re.compile(
    rf"{_START}(?:{_STAMP})?"
    rf"(?:\*\*)?(?P<name>[^:：*\s][^:：]{{0,79}}?)(?:\*\*)?(?: [\[(](?P<after>{_WHEN})[\])])?"
    r"(?: ?:(?:\*\*)?(?=\s|$|[^\W\d]|[@+])|：)(?P<text>.*)"
)
_NAMELESS = re.compile(rf"{_START}{_STAMP}(?P<text>.*)")
_MINUTES = re.compile(r"(\d\d?):(\d\d)")
_FIGURES = re.compile(r"[\d\s.,%]*")
# What people say and a list or a settings file does not: a greeting, a pronoun, a sentence, another alphabet.
_TALK = re.compile(
    r"\b(?:i|we|you|me|hi|hello|hey|ok|okay|thanks|fine|agreed?|aye|nay|votes?)\b|[.?!]$|^[+-]1$|^@\w"
    r"|^(?:[^\W\d][\w'’]* ){3}\w|[^\x00-\u024f]{2}",
    re.IGNORECASE,
)


def _form(found: re.Match[str]) -> tuple[str, bool]:
    """How a line's time is written: its bracket, and whether it has a date."""
    return found["bracket"], ":" not in found["before"][:3]


class _Speakers:
    """What opens a message in one file. That takes a look at the whole file: "Note: ..." may be inside a message."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = 0
        self.elapsed = False  # whether times are minutes and seconds into a recording
        openings = Counter[tuple[str, bool, int]]()
        forms = Counter[tuple[str, bool]]()
        for line in lines:
            self.lines += bool(line.strip())
            if found := _OPENING.match(line):
                openings[found["name"], bool(found["before"] or found["after"]), len(found["indent"])] += 1
                minutes = _MINUTES.fullmatch(found["before"] or found["after"] or "")
                self.elapsed |= minutes is not None and int(minutes[1]) > 24
                if found["before"]:
                    forms[_form(found)] += 1
        openings = Counter({key: count for key, count in openings.items() if may_be_name(key[0])})
        self.timed = sum(count for (_, timed, _), count in openings.items() if timed) > openings.total() / 2
        self._form = max(forms, key=forms.__getitem__, default=None) if self.timed else None
        # One stray space is a slip, but a deeper indent continues a message.
        self._indent = min((indent for _, _, indent in openings), default=0) + 1
        counts = Counter[str]()
        for (name, timed, indent), count in openings.items():
            if timed or (not self.timed and indent <= self._indent):
                counts[name] += count
        lower_case = sum(count for name, count in counts.items() if name.islower()) > counts.total() / 2
        self.names = Counter(
            {
                name: count
                for name, count in counts.items()
                if self.timed
                or (count > 1 and name.count(" ") < 5)
                or looks_like_name(name)
                or (lower_case and name.count(" ") < 2)
            }
        )
        self._in_code = False

    def opens(self, line: str) -> re.Match[str] | None:
        """Any line that looks like a new turn, even if `speaker_of` cannot say whose it is."""
        found = _OPENING.match(line)
        if not found or not self._is_opening(found):
            found = _NAMELESS.match(line)
            found = found if found and _form(found) == self._form else None
        self._in_code = (self._in_code and not found) != (line.count("```") % 2 == 1)
        return found

    def speaker_of(self, found: re.Match[str]) -> str | None:
        """None for a line with a time and no name. One without a time among those that have one may be pasted."""
        if found.re is _NAMELESS:
            return None
        return found["name"] if found["before"] or found["after"] or not self.timed else ""

    def _is_opening(self, found: re.Match[str]) -> bool:
        count = self.names[found["name"]]
        if found["before"] or found["after"]:
            return count > 0
        if len(found["indent"]) > self._indent:
            return False
        if self.timed:
            is_named = count > 0 or looks_like_name(found["name"])
            return is_named and not self._in_code and not _FIGURES.fullmatch(found["text"])
        # Someone who speaks often is speaking, even after a code fence that was never closed.
        return count > (2 if self._in_code else 0)


def openings_in(lines: list[str]) -> int:
    """How many of these lines open a message; none if they read more like prose with a colon here and there."""
    speakers = _Speakers(lines)
    count = speakers.names.total()
    takes_turns = sum(times > 1 for times in speakers.names.values()) > 1
    first = next((line for line in lines if line.strip()), "")
    is_dense = count >= speakers.lines * (0.15 if count > 1 else 0.3)
    return count if is_dense or takes_turns or (count > 1 and speakers.opens(first)) else 0


def is_talk(lines: list[str]) -> bool:
    """Whether people are talking, unlike in "Milk: 2" or "version: 1.4"."""
    speakers = _Speakers(lines)
    said = [
        (found["text"].strip() or below.strip() * (not _OPENING.match(below)))[:1000]
        for line, below in zip(lines, [*lines[1:], ""], strict=True)
        if (found := speakers.opens(line))
    ]
    is_exchange = sum(times > 1 for times in speakers.names.values()) > 1 or any("?" in text[-1:] for text in said)
    return speakers.timed or sum(bool(_TALK.search(text)) for text in said) >= len(said) / (8 if is_exchange else 2)


def read_plain(transcript: Transcript) -> list[Conversation]:
    speakers = _Speakers(line for _, line in transcript.source.lines(transcript.options.encoding, counted=False))
    started = False
    for number, opening, text in transcript.paragraphs(speakers.opens):
        name = speakers.speaker_of(opening)
        started = started or bool(name)
        if not started:
            transcript.skips.add(HEADING, f"line {number}")
        elif name is None:
            transcript.add_unparsed(number)
        else:
            when = opening["before"] or opening["after"]
            minutes = _MINUTES.fullmatch(when or "") if speakers.elapsed else None
            said = text.removesuffix(" (unclear)")
            at = int(minutes[1]) * 60 + int(minutes[2]) if minutes else when
            transcript.add_said(name, said, number, at, unsure=said != text)
    return transcript.conversations(elapsed=speakers.elapsed)
