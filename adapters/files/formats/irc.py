"""IRC logs as irssi, WeeChat, ZNC, HexChat and MeetBot write them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice

from adapters.files.conversation import Conversation
from adapters.files.lines import unidentified
from adapters.files.skips import HEADING, NOTICE
from adapters.files.transcript import Transcript
from core.events import Person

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
_BOT = re.compile(r"(?i:ubott?u|ubotu|openstack|opendevmeet|meetingology|zodbot|chanserv|.*meetbot|.*[-_]bot)|.*Bot")
_BRIDGE = re.compile(r"(?:.*[-_]|irc|matter|slack|discord|matrix|telegram)?(?:bridge|relay|gateway)(?:[-_]?bot)?_*\d*")
_RELAYED = re.compile(r"(?:\[[\w.-]{1,20}\] )?<@?(?P<name>[^<>]{1,50})> |\[(?P<bracketed>[^\[\]]{1,50})\] ")
_MOST_ALIASES = 20


def said(line: str) -> re.Match[str] | None:
    line = _unformatted(line)
    return _SAID.match(line) or _SAID_IN_COLUMNS.match(line)


def read_irc(transcript: Transcript) -> list[Conversation]:
    nicks = _Nicks()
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


class _Nicks:
    """Who is behind each nick. The log is read twice, since a late line can explain an early one."""

    def __init__(self) -> None:
        self._holders: dict[str, str] = {}  # for each nick that was taken by a change, the holder's first nick
        self._merged: dict[str, str] = {}  # first nicks that turned out to be one person's
        self._used: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._lines = Counter[str]()
        self._relayed: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._bridges: set[str] = set()
        self._learning = True
        self._person = cache(self._make_person)

    def note(self, nick: str, text: str) -> None:
        self._lines[nick] += 1
        if relayed := _RELAYED.match(text):
            self._relayed[nick][relayed[0]] += 1

    def rename(self, old: str, new: str) -> None:
        holder, key = self._holder_of(old), new.casefold()
        # "bo_" becomes "bo" again after a lost connection, but anyone may be "afk" for a while.
        if self._learning and key not in self._holders and new in self._lines and self._root(key) != holder:
            self._merged[holder] = self._root(key)
        self._holders[key] = holder
        self._used[holder] |= {old.casefold(): old, key: new}

    def rewind(self) -> None:
        """Start the log again, knowing all of it."""
        self._learning = False
        self._holders.clear()
        for holder, nicks in list(self._used.items()):
            self._used[self._root(holder)] |= nicks
        for nick, names in self._relayed.items():
            # One bracket that keeps coming is a tag, such as MeetBot's "[off]".
            if names.total() > self._lines[nick] / 2 and (len(names) > 1 or "<" in next(iter(names))):
                self._bridges.add(nick)

    def attribute(self, nick: str, text: str) -> tuple[Person, str]:
        """Who said it, and their own words."""
        relayed = _RELAYED.match(text)
        if relayed and nick in self._bridges:
            name = relayed["name"] or relayed["bracketed"]
            person = Person(id=f"{nick}:{name}".casefold(), name=f"{name} (via {nick})")
            return unidentified(person), text[relayed.end() :]
        # From anyone else, "<bo> +1" is pasted.
        return self._person(nick, self._holder_of(nick)), f"> {text}" if relayed and relayed["name"] else text

    def _make_person(self, nick: str, holder: str) -> Person:
        if _BRIDGE.fullmatch(nick.casefold()):
            return unidentified(Person(id=holder, name=nick))
        others = (other for key, other in self._used[holder].items() if key != nick.casefold())
        return Person(
            id=holder, name=nick, aliases=tuple(islice(others, _MOST_ALIASES)), bot=bool(_BOT.fullmatch(nick))
        )

    def _holder_of(self, nick: str) -> str:
        return self._root(self._holders.get(nick.casefold(), nick.casefold()))

    def _root(self, holder: str) -> str:
        path = []
        while holder in self._merged:
            path.append(holder)
            holder = self._merged[holder]
        self._merged.update(dict.fromkeys(path, holder))
        return holder
