"""A message as a file gives it, and the events that it makes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from adapters.files.limits import LONGEST_MESSAGE
from adapters.files.skips import BadRecordError
from adapters.files.speakers import undecorated
from adapters.files.tidying import tidy
from core.events import END_OF_TIME, UNKNOWN_SPEAKER, Gap, Message, Person, Reaction, ToolRun

DELETED = re.compile(r"deleted (?:user|account)(?:#0000)?|\[deleted\]", re.IGNORECASE)

_LONGEST_NAME = 200
_DIRECTION = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_WITH_ASIDE = re.compile(r"(.+?) ?\([^()]*\)")


class Line(NamedTuple):
    sender: Person
    text: str
    at: float | None = None
    id: str | None = None
    channel: str = ""
    thread: str | None = None
    reply_to: str | None = None
    reactions: tuple[tuple[str, str], ...] = ()  # an emoji and a name
    url: str | None = None
    reacted_to: bool = False  # by people whom the file does not name
    unsure: bool = False
    unread: str | None = None
    tool: ToolRun | None = None


class Lines:
    """A file's lines, with None for a skipped one.

    They lie end to end in one list: the memory of a million small tuples would never go back to the system.
    """

    _WIDTH = len(Line._fields)

    def __init__(self) -> None:
        self._cells: list[Any] = []

    def __len__(self) -> int:
        return len(self._cells) // self._WIDTH

    def __getitem__(self, position: int) -> Line | None:
        cells = self._cells[position * self._WIDTH : (position + 1) * self._WIDTH]
        return Line._make(cells) if cells[0] else None

    def append(self, line: Line | None) -> None:
        self._cells += line or (None,) * self._WIDTH

    def column(self, field: str) -> list[Any]:
        return self._cells[Line._fields.index(field) :: self._WIDTH]


def message_text(text: str) -> str:
    if len(text) > LONGEST_MESSAGE:
        raise BadRecordError(f"the message is over the limit of {LONGEST_MESSAGE:,} characters")
    return tidy(text)


def unlisted_reactions(message: Message) -> Gap:
    """Reactions that an export counts but does not name may be ballots or answers."""
    reason = "the export does not say who reacted"
    return Gap(at=message.at, until=END_OF_TIME, reason=reason, thread=message.thread or message.id)


def unidentified(person: Person) -> Person:
    """A deleted account, a bridge or a numbered voice, which may be anyone or several people."""
    return person if person.id.startswith(UNKNOWN_SPEAKER.id) else replace(person, id=UNKNOWN_SPEAKER.id + person.id)


class Cast:
    """The people of a file that names them. Each is made once, because a large file repeats them."""

    def __init__(self) -> None:
        self._people: dict[tuple[str, bool, int | None, str | None], Person] = {}
        self._by_id: dict[str, Person] = {}
        self._first_by_account: dict[str, Person] = {}
        self._claimed: set[str] = set()

    def speaker(
        self, name: str, bot: bool = False, utc_offset: int | None = None, account: str | None = None
    ) -> Person:
        """`account` is the file's own id for them. It tells namesakes apart, and holds when a name changes."""
        person = self._people.get((name, bot, utc_offset, account))
        if person is None:
            person = _person(name, bot, utc_offset)
            if account and not person.id.startswith(UNKNOWN_SPEAKER.id):
                person = self._holder_of(account, person)
            self._people[name, bot, utc_offset, account] = self._by_id[person.id] = person
        return person

    def reactions(self, line: Line, message_id: str, at: float) -> Iterator[Reaction]:
        """A line's reactions, as made right after it."""
        for emoji, name in line.reactions:
            person = _person(name, False, None)
            yield Reaction(at=at, message_id=message_id, person=self._by_id.setdefault(person.id, person), emoji=emoji)

    def _holder_of(self, account: str, person: Person) -> Person:
        if first := self._first_by_account.get(account):
            earlier = (first.name,) if first.name != person.name else ()
            return replace(person, id=first.id, aliases=person.aliases + earlier)
        if person.id in self._claimed:
            person = replace(person, id=f"{person.id}#{account}")
        self._claimed.add(person.id)
        self._first_by_account[account] = person
        return person


def _person(name: str, bot: bool, utc_offset: int | None) -> Person:
    # WhatsApp puts "~ " before someone who is not among the contacts, and direction marks around a number.
    name = " ".join(_DIRECTION.sub("", tidy(name)).split()).removeprefix("@").removeprefix("~ ")
    if name.casefold() in ("", UNKNOWN_SPEAKER.name.casefold()):
        return UNKNOWN_SPEAKER
    # Meeting software shows people as "Ana Silva (Acme)" or "Silva, Ana", and nobody calls them that.
    spoken = name
    if len(name) < _LONGEST_NAME:
        bare = aside[1] if (aside := _WITH_ASIDE.fullmatch(name)) else name
        spoken = " ".join(reversed(undecorated(bare).split(", ", 1)))
    aliases = (spoken,) if spoken not in (name, "") else ()
    person = Person(id=name.casefold(), name=name, aliases=aliases, bot=bot, utc_offset=utc_offset)
    return unidentified(person) if DELETED.fullmatch(name) else person
