"""Who is behind each nick in an IRC log. The log is gone through twice, since a late line can explain an early one."""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import islice

from adapters.files.lines import unidentified
from core.events import Person

_BOT = re.compile(r"(?i:ubott?u|ubotu|openstack|opendevmeet|meetingology|zodbot|chanserv|.*meetbot|.*[-_]bot)|.*Bot")
_BRIDGE = re.compile(r"(?:.*[-_]|irc|matter|slack|discord|matrix|telegram)?(?:bridge|relay|gateway)(?:[-_]?bot)?_*\d*")
_RELAYED = re.compile(r"(?:\[[\w.-]{1,20}\] )?<@?(?P<name>[^<>]{1,50})> |\[(?P<bracketed>[^\[\]]{1,50})\] ")
_MOST_ALIASES = 20


class Nicks:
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
