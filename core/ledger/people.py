"""Who is in a channel, and which of them a name may mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from core.events import UNKNOWN_SPEAKER, Join, Leave, OptOut, Person
from core.ledger.names import announced_names, spellings, typed_handles
from core.ledger.said import Said
from core.ledger.topics import MEETING
from core.ledger.view import View
from core.text.phrases import words_in
from core.text.sentences import sentences_of
from core.text.sounds import sound_of
from core.text.subjects import FUNCTION_WORDS
from core.text.tokens import Shape, Token

GROUP_MENTIONS = words_in("here channel everyone all team group")
_LONGEST_NAME = 4


@dataclass(frozen=True, slots=True)
class Name:
    """Some tokens, and everyone whom they may mean."""

    start: int
    end: int
    people: tuple[Person, ...]


class Names(Protocol):
    def name_at(self, tokens: Sequence[Token], start: int) -> Name | None: ...

    def names_in(self, tokens: Sequence[Token]) -> list[Name]: ...


class People:
    def __init__(self, view: View, speaker: Person | None = None, *, by_ear: bool = False) -> None:
        """With `by_ear`, for speech, a name that is nobody's may mean those whose names sound like it."""
        self._by_ear = by_ear
        self._view = view
        self._speaker = speaker

    @cached_property
    def known(self) -> dict[str, Person]:
        """By id: those who spoke, joined, reacted or were pinged."""
        view = self._view
        known = {event.person.id: event.person for _, event in view.notices if isinstance(event, Join | Leave | OptOut)}
        known.update((person.id, person) for person in view.reactors())
        known.update(
            (person.id, person) for said in view.history if said.message.mentions for person in said.message.mentions
        )
        known.update({said.sender.id: said.sender for said in view.history})
        if self._speaker:
            known[self._speaker.id] = self._speaker
        known.pop(UNKNOWN_SPEAKER.id, None)
        return known

    @cached_property
    def _by_spelling(self) -> dict[tuple[str, ...], tuple[Person, ...]]:
        known: dict[tuple[str, ...], tuple[Person, ...]] = {}
        for person in self.known.values():
            for spelling in spellings(person.name, person.aliases):
                known[spelling] = (*known.get(spelling, ()), person)
        # Someone who was only ever addressed, or announced by a bot, is known by the name that was used.
        for said in [said for said in self._view.history if said.topics & MEETING or "@" in said.text]:
            for handle in typed_handles(said.text) if said.message.mentions is None else ():
                if handle.lower() not in GROUP_MENTIONS:
                    _add_stranger(known, handle)
            for name in announced_names(said.text) if said.topics & MEETING else ():
                _add_stranger(known, name)
        return known

    def name_at(self, tokens: Sequence[Token], start: int) -> Name | None:
        """The longest name that starts at a token."""
        if not 0 <= start < len(tokens) or not tokens[start].is_wordlike:
            return None
        first = tokens[start]
        is_mention = first.shape is Shape.MENTION
        if not is_mention and (
            (first.word in FUNCTION_WORDS and not first.capital) or first.word not in self._view.name_words
        ):
            return None
        for end in range(min(len(tokens), start + _LONGEST_NAME), start, -1):
            people = self._by_spelling.get(tuple(token.word for token in tokens[start:end]))
            # "Will" may be a person; "will" is not.
            if people and (end > start + 1 or first.word not in FUNCTION_WORDS or _stands_out(first)):
                is_heard = self._by_ear and end == start + 1
                return Name(start, end, (self._sounding_like(first.word) or people) if is_heard else people)
        if self._by_ear and first.capital and first.word not in FUNCTION_WORDS:
            alike = self._sounding_like(first.word)
            return Name(start, start + 1, alike) if alike else None
        if is_mention and first.word not in GROUP_MENTIONS:
            return Name(start, start + 1, self._shortened(first.word) or (stranger(first.word),))
        return None

    def name_before(self, tokens: Sequence[Token], end: int) -> Name | None:
        if end <= 0 or (tokens[end - 1].word in FUNCTION_WORDS and not _stands_out(tokens[end - 1])):
            return None
        names = (self.name_at(tokens[:end], start) for start in range(max(0, end - _LONGEST_NAME), end))
        return next((name for name in names if name and name.end == end), None)

    def names_in(self, tokens: Sequence[Token]) -> list[Name]:
        names: list[Name] = []
        words, mention = self._view.name_words, Shape.MENTION
        for start in [at for at, token in enumerate(tokens) if token.word in words or token.shape is mention]:
            if (not names or start >= names[-1].end) and (name := self.name_at(tokens, start)):
                names.append(name)
        return names

    def pinged_in(self, said: Said) -> list[tuple[Person, ...]]:
        """For each direct mention in a message, whom it may mean."""
        if said.message.mentions is not None:
            return [(person,) for person in said.message.mentions]
        if "@" not in said.text:
            return []
        sentences = [s for s in sentences_of(said.text) if s.source.find("@", s.start, s.end) >= 0][:10]
        names = (
            self.name_at(sentence.tokens, position)
            for sentence in sentences
            for position, token in enumerate(sentence.tokens)
            if token.shape is Shape.MENTION and not token.quoted
        )
        return [name.people for name in names if name]

    def _sounding_like(self, word: str) -> tuple[Person, ...]:
        return tuple(
            person
            for person in self.known.values()
            if any(sound_of(" ".join(parts)) == sound_of(word) for parts in spellings(person.name, person.aliases))
        )

    def _shortened(self, handle: str) -> tuple[Person, ...]:
        return tuple(
            person for person in self.known.values() if len(handle) > 2 and person.name.lower().startswith(handle)
        )


def stranger(name: str) -> Person:
    """Someone who is named here but has never been seen."""
    return Person(id=f"?{name.lower()}", name=name)


def _add_stranger(known: dict[tuple[str, ...], tuple[Person, ...]], name: str) -> None:
    """Unless the name is someone's already; "@chris.m" makes "Chris" mean one more person."""
    if tuple(name.lower().split()) not in known:
        for spelling in spellings(name):
            known[spelling] = (*known.get(spelling, ()), stranger(name))


def pings_group(said: Said) -> bool:
    return said.message.pings_group or any(name.lower() in GROUP_MENTIONS for name in typed_handles(said.text))


def includes(people: Iterable[Person], person: Person) -> bool:
    return any(other.id == person.id for other in people)


def _stands_out(token: Token) -> bool:
    return token.shape is Shape.MENTION or (token.capital and token.word in ("will", "may", "can", "an", "do", "so"))
