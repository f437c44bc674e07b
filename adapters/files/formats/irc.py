"""IRC logs as irssi, WeeChat, ZNC, HexChat and MeetBot write them."""

import re

from adapters.files.conversation import Conversation
from adapters.files.transcript import Transcript

_WHEN = (
    r"[\[(]?(?:(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{1,4})[T ,]{1,2}|[A-Z][a-z]{2} [ \d]?\d )?"
    r"(?P<time>\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?(?: ?[AaPp][Mm])?(?:Z|[+-]\d\d:?\d\d)?)[\])]?"
)
_NICK = r"[\w\[\]\\`^{|}][^\s<>]{0,49}"
_SAID = re.compile(rf"\s{{0,8}}(?:{_WHEN}[ \t|]{{1,20}})?<[ @+%&~]?(?P<nick>{_NICK})>(?:\s(?P<text>.*))?$")
_SAID_IN_COLUMNS = re.compile(rf"{_WHEN}\t[@+%&~]?(?P<nick>{_NICK})\t(?P<text>.*)")
_NEW_DAY = re.compile(
    r"(?:--- (?:Day changed|Log opened)|\*{4} BEGIN LOGGING AT|Session (?:Start|Time):) "
    r"\w{3} (\w{3}) +(\d\d?) (?:[\d:]+ )?(\d{4})"
)
_FORMATTING = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d\x1e\x1f]")
_BOT = re.compile(r"(?i:ubott?u|ubotu|openstack|opendevmeet|meetingology|zodbot|chanserv|.*meetbot|.*[-_]bot)|.*Bot")


def said(line: str) -> re.Match[str] | None:
    line = line if line.isprintable() else _FORMATTING.sub("", line)
    return _SAID.match(line) or _SAID_IN_COLUMNS.match(line)


def read_irc(transcript: Transcript) -> list[Conversation]:
    day = ""
    bots: dict[str, bool] = {}
    for number, line in transcript.source.lines(transcript.options.encoding):
        if found := said(line):
            nick = found["nick"]
            if nick not in bots:
                bots[nick] = bool(_BOT.fullmatch(nick))
            when = found["time"] and f"{found['date'] or day} {found['time']}".lstrip()
            transcript.add_said(nick, (found["text"] or "").strip(), number, when, bot=bots[nick])
        elif new_day := _NEW_DAY.match(line):
            day = " ".join(new_day.groups())
        elif line.strip():
            transcript.skips.add("a join, an action or another notice", f"line {number}")
    return transcript.conversations()
