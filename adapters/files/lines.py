"""A message as a file gives it, and the events that it makes."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from adapters.files.limits import LONGEST_MESSAGE
from adapters.files.skips import BadRecordError
from adapters.files.tidying import tidy
from core.events import END_OF_TIME, UNKNOWN_SPEAKER, Gap, Message, Person, Reaction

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


def unlisted_reactions(message: Message) -> Iterator[Gap]:
    """Reactions that an export counts but does not name leave a gap, where they may be ballots or answers."""
    if message.poll or "vot" in message.text.lower() or "@" in message.text:
        reason = "the export does not say who reacted"
        yield Gap(at=message.at, until=END_OF_TIME, reason=reason, thread=message.thread or message.id)


class Cast:
    """The people of a file that has only their names. Each is made once, because a large file repeats them."""

    def __init__(self) -> None:
        self._people: dict[tuple[str, bool, int | None], Person] = {}
        self._by_id: dict[str, Person] = {}

    def speaker(self, name: str, bot: bool = False, utc_offset: int | None = None) -> Person:
        person = self._people.get((name, bot, utc_offset))
        if person is None:
            person = self._people[name, bot, utc_offset] = _person(name, bot, utc_offset)
            self._by_id[person.id] = person
        return person

    def reactions(self, line: Line, message_id: str, at: float) -> Iterator[Reaction]:
        """A line's reactions, as made right after it."""
        for emoji, name in line.reactions:
            person = _person(name, False, None)
            yield Reaction(at=at, message_id=message_id, person=self._by_id.setdefault(person.id, person), emoji=emoji)


def _person(name: str, bot: bool, utc_offset: int | None) -> Person:
    name = " ".join(tidy(name).split()).removeprefix("@")
    if not name:
        return UNKNOWN_SPEAKER
    # Meeting software shows people as "Ana Silva (Acme)" or "Silva, Ana", and nobody calls them that.
    bare = aside[1] if len(name) < 200 and (aside := _WITH_ASIDE.fullmatch(name)) else name
    spoken = " ".join(reversed(bare.split(", ", 1)))
    aliases = (spoken,) if spoken != name else ()
    return Person(id=name.casefold(), name=name, aliases=aliases, bot=bot, utc_offset=utc_offset)
