"""How people's names may be spelt, and a quick way to tell that a word is nobody's name."""

import re
from functools import lru_cache

from core.events import Edit, Event, Message, Person
from core.text.tokens import tokenise
from core.text.words import trigger_words

TYPED_MENTION = re.compile(r"(?<![\w/@])@([^\W\d]\w*(?:[.-]\w+)*)")
_JOINED = re.compile(r"\W{0,3}(\w[\w.-]{2,30}(?: [A-Z][\w-]{1,30}){0,2}) (?:has )?joined\b")
_ROSTER = re.compile(r"(?:[Aa]ttendees|[Pp]articipants|[Pp]resent|[Aa]ttended|[Jj]oined): ([^.\n]{1,400})")
_PARTS = re.compile(r"[^\W\d_]{2,}")
_LONGEST = 80
_MOST_MENTIONS = 50


@lru_cache(maxsize=10_000)
def spellings(name: str, aliases: tuple[str, ...] = ()) -> frozenset[tuple[str, ...]]:
    """A whole name, that name run together as a handle, and each of its parts."""
    found: set[tuple[str, ...]] = set()
    for whole in (spelt[:_LONGEST].lower() for spelt in (name, *aliases)):
        parts = _PARTS.findall(whole)
        found |= {tuple(token.word for token in tokenise(whole)), tuple(parts)}
        found.update((joint.join(whole.split()),) for joint in ("", ".", "_", "-"))
        found.update((part,) for part in parts if not whole.endswith("bot"))
    return frozenset(found - {(), ("",)})


def typed_handles(text: str) -> list[str]:
    return TYPED_MENTION.findall(text)[:_MOST_MENTIONS] if "@" in text else []


def announced_names(text: str) -> list[str]:
    """The names in "Ana Silva joined" and "Attendees: ana, bo"."""
    if joined := _JOINED.match(text):
        return [joined.group(1)]
    roster = _ROSTER.search(text[:2000])
    names = [name.strip() for name in roster.group(1).replace(" and ", ",").split(",")] if roster else []
    return [name for name in names if 0 < len(name.split()) <= 3]


class NameWords:
    """Every word of every name that a ledger has seen. It only ever rules words out, so extra ones do no harm."""

    def __init__(self) -> None:
        self.words: set[str] = set()
        self._noted: dict[str, Person] = {}

    def note(self, event: Event) -> None:
        if isinstance(event, Message):
            self.note_person(event.sender)
            if event.spoken:  # any of them may be a misheard name
                self.words.update(word.lower() for word in _PARTS.findall(event.text) if word[0].isupper())
        elif not isinstance(event, Edit):
            if isinstance(who := getattr(event, "person", None), Person):
                self.note_person(who)
            return
        if "@" in event.text or event.mentions:
            for person in event.mentions or ():
                self.note_person(person)
            for name in typed_handles(event.text):
                self._note_name(name)

    def note_announced(self, text: str) -> None:
        for name in announced_names(text):
            self._note_name(name)

    def note_person(self, person: Person) -> None:
        if self._noted.get(person.id) is not person:
            self._noted[person.id] = person
            self._note_name(person.name, person.aliases)

    def _note_name(self, name: str, aliases: tuple[str, ...] = ()) -> None:
        self.words |= _words_of(name, aliases)


@lru_cache(maxsize=10_000)
def _words_of(name: str, aliases: tuple[str, ...]) -> frozenset[str]:
    words = {word for spelling in spellings(name, aliases) for word in spelling}
    return frozenset(words.union(*(trigger_words(word) for word in words if not word.isdigit())))
