"""IRC logs as irssi, WeeChat, ZNC, HexChat and MeetBot write them."""

import re
from collections.abc import Iterator

from adapters.files.conversation import Conversation
from adapters.files.formats.irc_nicks import Nicks
from adapters.files.skips import HEADING, NOTICE
from adapters.files.transcript import Transcript

_WHEN = (
    r"[\[(]?(?:(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{1,4})[T ,]{1,2}|[A-Z][a-z]{2} [ \d]?\d )?"
    r"(?P<time>\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?(?: ?[AaPp][Mm])?(?:Z|[+-]\d\d:?\d\d)?)[\])]?"
)
_START = rf"\s{{0,8}}(?:{_WHEN}[ \t|]{{1,20}})?"
_SAID = re.compile(rf'{_START}<[ @+%&~]?(?P<nick>[^\s<>/!?-][^<>="\t]{{0,49}})>(?:\s(?P<text>.*))?$')
_SAID_IN_COLUMNS = re.compile(rf"{_WHEN}\t[@+%&~]?(?P<nick>[^\s<>*=-][^\s<>]{{0,49}})\t(?P<text>.*)")
# Some clients mark /me and the server's notices alike.
_ACTION = re.compile(rf"{_START}(?:\*|===)\s{{1,8}}[@+%&~]?(?P<nick>\S{{1,50}})\s(?P<text>.*)")
_SERVER_WORDS = re.compile(
    r"(?:[\[(]\S*[\])]\s+)?(?:has (?:joined|left|quit)(?: IRC)?(?: [#&(\[]|\s*$)|has changed the topic|has kicked "
    r"|(?:was|has been) kicked |sets? (?:mode|ban|quiet)|(?:gives|removes) (?:channel|voice|ban|quiet)|changes topic"
    r"|for #|is now known as |talking on #)"
)
_NOTICE = re.compile(rf"{_START}(?:-!-|\*\*\*|<?--|=!=|-\S{{1,80}}-\s|Session \w+:|=== (?:mode/|\.\.|#))")
_RENAME = re.compile(
    rf"{_START}(?:-!-|\*{{1,3}}|--|===)\s{{1,8}}(?P<old>\S{{1,50}}) is now known as (?P<new>\S{{1,50}})\s*$"
)
_NEW_DAY = re.compile(
    r"(?:--- (?:Day changed|Log opened)|\*{4} BEGIN LOGGING AT|Session (?:Start|Time):) "
    r"\w{3} (\w{3}) +(\d\d?) (?:[\d:]+ )?(\d{4})"
)
_FORMATTING = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d\x1e\x1f]")


def said(line: str) -> re.Match[str] | None:
    line = _unformatted(line)
    return _SAID.match(line) or _SAID_IN_COLUMNS.match(line)


def read_irc(transcript: Transcript) -> list[Conversation]:
    nicks = Nicks()
    for _, line in _lines(transcript, counted=False):
        if found := said(line):
            nicks.note(found["nick"], found["text"] or "")
        elif rename := _RENAME.match(line):
            nicks.rename(rename["old"], rename["new"])
    nicks.rewind()
    day, started = "", False
    for number, line in _lines(transcript, counted=True):
        if found := said(line) or _action(line):
            when = found["time"] and f"{found['date'] or day} {found['time']}".lstrip()
            transcript.add_said(*nicks.attribute(found["nick"], (found["text"] or "").strip()), number, when)
            started = True
        elif new_day := _NEW_DAY.match(line):
            day = " ".join(new_day.groups())
        elif _NOTICE.match(line) or _ACTION.match(line):
            if rename := _RENAME.match(line):
                nicks.rename(rename["old"], rename["new"])
            transcript.skips.add(NOTICE, f"line {number}")
        elif started:
            transcript.add_unparsed(number)
        else:
            transcript.skips.add(HEADING, f"line {number}")
    return transcript.conversations()


def _lines(transcript: Transcript, *, counted: bool) -> Iterator[tuple[int, str]]:
    lines = transcript.source.lines(transcript.options.encoding, counted=counted)
    return ((number, _unformatted(line)) for number, line in lines if line.strip())


def _unformatted(line: str) -> str:
    return line if line.isprintable() else _FORMATTING.sub("", line)


def _action(line: str) -> re.Match[str] | None:
    found = _ACTION.match(line)
    return found if found and not _SERVER_WORDS.match(found["text"]) and not _NOTICE.match(line) else None
