"""Which people a name may mean."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.acts.base import Who
from core.events import Person
from core.record.entries import Order
from core.text.phrases import words_in
from core.text.sounds import sound_of
from core.text.subjects import FUNCTION_WORDS
from core.text.tokens import Shape, Token, tokenise

GROUP_MENTIONS = words_in("here channel everyone all team group")

_PARTS = re.compile(r"[^\W\d_]{2,}")
_MOST_CHARACTERS = 80
_MOST_TOKENS = 4
_ALSO_NAMES = words_in("will may can an do so")

Spelling = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Name:
    """Some tokens, and everyone whom they may mean."""

    start: int
    end: int
    who: Who


@lru_cache(maxsize=10_000)
def spellings(name: str) -> tuple[frozenset[Spelling], frozenset[Spelling]]:
    """The ways to write a whole name, such as run together as a handle; and its parts."""
    lower = name[:_MOST_CHARACTERS].lower()
    parts = _PARTS.findall(lower)
    whole = {tuple(token.word for token in tokenise(lower)), *((joint.join(lower.split()),) for joint in ("", *"._-"))}
    partial = {tuple(parts), *((part,) for part in parts if not lower.endswith("bot"))}
    return frozenset(whole - {(), ("",)}), frozenset(partial - {()})


@lru_cache(maxsize=10_000)
def _spelling_of(name: str) -> Spelling:
    return tuple(token.word for token in tokenise(name.lower()))


def stranger(name: str) -> str:
    """The id of someone who is named here but has not been seen."""
    return f"?{name.lower()}"


class Directory:
    """Every spelling of every name in a channel, with where each person first went by it."""

    def __init__(self, people: Iterable[tuple[Order, Person]] = ()) -> None:
        self.first_words: set[str] = set()
        self.by_spelling: dict[Spelling, dict[str, Order]] = {}
        self.by_sound: dict[str, dict[str, Order]] = {}
        for order, person in people:
            self.add(order, person)

    def add(self, order: Order, person: Person) -> None:
        for name in (person.name, *person.aliases) if person.id != "?" else ():
            for spelling in frozenset.union(*spellings(name)):
                self.first_words.add(spelling[0])
                sound = sound_of(" ".join(spelling))
                for known in (self.by_spelling.setdefault(spelling, {}), self.by_sound.setdefault(sound, {})):
                    known[person.id] = min(order, known.get(person.id, order))


class Names:
    def __init__(self, directory: Directory, moment: Order, *, by_ear: bool = False) -> None:
        """Those who had appeared by then. With `by_ear`, for speech, a name may mean those who sound like it."""
        self._directory = directory
        self._moment = moment
        self._by_ear = by_ear

    def called(self, name: str) -> Who:
        """Whom a name means that was given on its own, as by a model or on a command line. Empty for nobody."""
        return self._known(self._directory.by_spelling.get(_spelling_of(name)))

    def is_part(self, word: str) -> bool:
        """Whether a word that has no other use is someone's name, or part of it."""
        return word not in FUNCTION_WORDS and bool(self._known(self._directory.by_spelling.get((word,))))

    def among(self, words: frozenset[str]) -> set[str]:
        """Those of the words that are names, or parts of them."""
        return set(filter(self.is_part, words & self._directory.first_words))

    def name_at(self, tokens: Sequence[Token], start: int) -> Name | None:
        """The longest name that starts at a token. An @handle that is nobody's gives a stranger."""
        if not 0 <= start < len(tokens) or not tokens[start].is_wordlike:
            return None
        first = tokens[start]
        is_mention = first.shape is Shape.MENTION
        # "Will" may be a person; "will" is not.
        stands_out = first.word not in FUNCTION_WORDS or is_mention or (first.capital and first.word in _ALSO_NAMES)
        if first.word in self._directory.first_words:
            for end in range(min(len(tokens), start + _MOST_TOKENS), start, -1):
                who = self._known(self._directory.by_spelling.get(tuple(token.word for token in tokens[start:end])))
                if who and (stands_out or end > start + 1):
                    return Name(start, end, (end == start + 1 and self._sounding_like(first.word)) or who)
        if first.capital and stands_out and (alike := self._sounding_like(first.word)):
            return Name(start, start + 1, alike)
        if is_mention and first.word not in GROUP_MENTIONS:
            return Name(start, start + 1, self._shortened(first.word) or (stranger(first.word),))
        return None

    def names_in(self, tokens: Sequence[Token]) -> list[Name]:
        names: list[Name] = []
        words, mention = self._directory.first_words, Shape.MENTION
        for start, token in enumerate(tokens):
            may_be = token.word in words or token.shape is mention or (self._by_ear and token.capital)
            if may_be and (not names or start >= names[-1].end) and (name := self.name_at(tokens, start)):
                names.append(name)
        return names

    def _known(self, firsts: dict[str, Order] | None) -> Who:
        return tuple(sorted(person for person, first in firsts.items() if first <= self._moment)) if firsts else ()

    def _sounding_like(self, word: str) -> Who:
        return self._known(self._directory.by_sound.get(sound_of(word))) if self._by_ear else ()

    def _shortened(self, handle: str) -> Who:
        spelt = self._directory.by_spelling.items() if len(handle) > 2 else ()
        longer = (self._known(firsts) for spelling, firsts in spelt if spelling[0].startswith(handle))
        return tuple(sorted({person for who in longer for person in who}))
