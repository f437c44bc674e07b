"""One thing that a message states: its subject, its typed values, and what it does."""

from dataclasses import dataclass, field
from enum import Enum, auto

from core.ledger.said import Said
from core.text.sentences import Clause
from core.text.values import Sort, Value


class Force(Enum):
    ASKS = auto()
    PROPOSES = auto()
    STATES = auto()
    DECIDES = auto()
    UPDATES = auto()
    RECALLS = auto()


@dataclass(eq=False, kw_only=True)
class Statement:
    said: Said
    clause: Clause
    force: Force
    values: list[Value]
    nouns: set[str]  # the terms of what it is about
    frame: set[str]  # those of the nouns that only set the scene: "for the summit"
    aspects: set[str]  # what its values are to its subject: a start, an end, a limit
    pairs: set[tuple[str, str]]  # nouns that stand side by side
    negated: bool
    title: str  # the subject in the speaker's own words
    context: set[str] = field(default_factory=set)  # the terms around it, which it takes for granted
    grounds: list[Said] = field(default_factory=list)  # the proposal that it accepts, or the assent that it got
    is_answer: bool = False  # someone had just asked
    is_inherited: bool = False  # its subject comes from what went before

    def values_of(self, sort: Sort) -> list[Value]:
        return [value for value in self.values if value.sort is sort]

    def inherit(self, other: "Statement") -> None:
        self.nouns |= other.nouns
        self.frame |= other.frame
        self.pairs |= other.pairs
        self.aspects = self.aspects or set(other.aspects)
        self.context |= other.context
        self.title = other.title or self.title
        self.is_inherited = True
