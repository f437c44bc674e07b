"""A small notation for the explicit forms that the rules read.

    Form("{who:person} [did not =negated] (vote|voted|went) (for | in favour of) {option}")

| written | matches |
|---|---|
| `word`, `a|b` | one token, spelt as `core.text.tokens` spells it ("didn't" is `did not`) |
| `( a b | c )` | one of the sequences; a bar between sequences stands alone |
| `[ a b | c ]` | the same, or nothing |
| `( a )*` | any number of them |
| `{slot}`, `{name:slot}` | whatever the grammar's slot of that name accepts, kept under `name` |
| `<part>` | the grammar's part of that name, in the same notation |
| `=flag`, `=name:value` | nothing; it sets a value where the match passes through it |

A grammar's fillers ("actually", "just") may stand anywhere. Anything else in the clause that a form does not account
for makes the match partial, and an act from a partial match is never sure.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeAlias

from core.acts.base import Span
from core.readers.context import Context
from core.text.mood import lead_in
from core.text.sentences import Clause
from core.text.sieve import Sieve
from core.text.subjects import FUNCTION_WORDS

# Each way to read the tokens from a position on: where it ends, and its value. The likeliest comes first.
Slot: TypeAlias = Callable[[Clause, int, Context], Iterable[tuple[int, Any]]]

_Kept: TypeAlias = tuple[tuple[str, Any, int, int], ...]
_Step: TypeAlias = Callable[[Clause, int, _Kept, Context], Iterator[tuple[int, _Kept]]]
_PIECE = re.compile(r"\)\*|[()\[\]]|[^\s()\[\]]+")


@dataclass(frozen=True, slots=True)
class _Pattern:
    step: _Step
    required: tuple[frozenset[str], ...] = ()  # a clause can match only if it has a word of each of these sets
    first: frozenset[str] | None = None  # and only where one of these stands, if that is known


class Form:
    def __init__(self, pattern: str, **values: Any) -> None:
        """Each match starts with `values`."""
        self.pattern = pattern
        self.values = values


@dataclass(frozen=True, slots=True)
class Match:
    form: Form
    clause: Clause
    start: int  # positions in the clause
    end: int
    whole: bool  # whether every word of the clause is accounted for
    kept: _Kept

    def __getitem__(self, name: str) -> Any:
        """The last value under that name, or None."""
        found = self.every(name)
        return found[-1] if found else self.form.values.get(name)

    def every(self, name: str) -> list[Any]:
        return [value for key, value, _, _ in self.kept if key == name]

    def place(self, name: str) -> tuple[int, int] | None:
        """Where in the clause the last value under that name stands."""
        return next(((start, end) for key, _, start, end in reversed(self.kept) if key == name), None)

    @property
    def span(self) -> Span:
        return self.clause.span(self.start, self.end)


class Grammar:
    def __init__(
        self,
        *forms: Form,
        slots: Mapping[str, Slot] | None = None,
        parts: Mapping[str, str] | None = None,
        fillers: frozenset[str] = frozenset(),
    ) -> None:
        self._forms = forms
        self._slots = slots or {}
        self._parts = parts or {}
        self._fillers = fillers
        self._piece = cache(self._compile_piece)

    @property
    def words(self) -> frozenset[str]:
        """All those that its forms spell out."""
        patterns = " ".join((*(form.pattern for form in self._forms), *self._parts.values()))
        return frozenset(word for piece in _PIECE.findall(patterns) for word in piece.split("|")) | self._fillers

    def match(self, clause: Clause, context: Context) -> Match | None:
        """The first form that accounts for the whole clause, interjections and emoji at its ends aside."""
        return next(self.matches(clause, context), None)

    def matches(self, clause: Clause, context: Context) -> Iterator[Match]:
        """Every way to read the whole clause."""
        candidates = self._candidates(clause)
        starts = range(lead_in(clause) + 1 if candidates else 0)
        for form, pattern in candidates:
            for start in starts:
                for end, kept in pattern.step(clause, start, (), context):
                    if self._is_idle(clause, end, len(clause.words)):
                        yield Match(form, clause, start, end, not clause.sentence.is_cut, kept)

    def search(self, clause: Clause, context: Context) -> Match | None:
        """A whole match if there is one, or else the longest partial one."""
        if whole := self.match(clause, context):
            return whole
        partial = (
            Match(form, clause, start, end, False, kept)
            for form, pattern in self._candidates(clause)
            for start in range(len(clause.words))
            for end, kept in pattern.step(clause, start, (), context)
            if end > start
        )
        return max(partial, key=lambda match: match.end - match.start, default=None)

    def may_match(self, trigger_words: Iterable[str]) -> bool:
        """Before a text is parsed."""
        return bool(self._unparsed_sieve.passing(trigger_words))

    def _candidates(self, clause: Clause) -> list[tuple[Form, _Pattern]]:
        return [(self._forms[at], self._patterns[at]) for at in self._sieve.passing(clause.words) if clause.words]

    def _is_idle(self, clause: Clause, start: int, end: int) -> bool:
        return all(token.word in self._fillers or not token.is_wordlike for token in clause.tokens[start:end])

    @cached_property
    def _patterns(self) -> list[_Pattern]:
        return [self._compile(form.pattern) for form in self._forms]

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve(each.required for each in self._patterns)

    @cached_property
    def _unparsed_sieve(self) -> Sieve:
        return Sieve((each.required for each in self._patterns), unparsed=True)

    def _compile(self, pattern: str) -> _Pattern:
        pieces = _PIECE.findall(pattern)[::-1]
        compiled = self._choice(pieces)
        if pieces:
            raise ValueError(f"unbalanced brackets in {pattern!r}")
        return compiled

    def _choice(self, pieces: list[str]) -> _Pattern:
        """Take pieces off the end of the list, up to a closing bracket."""
        branches: list[list[_Pattern]] = [[]]
        while pieces and pieces[-1] not in (")", "]", ")*"):
            piece = pieces.pop()
            if piece == "|":
                branches.append([])
            elif piece in ("(", "["):
                inner, closing = self._choice(pieces), pieces.pop()
                branches[-1].append(inner if closing == ")" else _repeated(inner, once=closing == "]"))
            else:
                branches[-1].append(self._piece(piece))
        return _either([_sequence(branch) for branch in branches])

    def _compile_piece(self, piece: str) -> _Pattern:
        if piece.startswith("<") and piece.endswith(">"):
            return self._compile(self._parts[piece[1:-1]])
        if piece.startswith("{"):
            name, _, slot = piece[1:-1].partition(":")
            return _slot(name, self._slots[slot or name], self._fillers)
        if piece.startswith("=") and piece[1:2].isalpha():
            name, _, value = piece[1:].partition(":")
            return _Pattern(lambda _clause, at, kept, _context: iter([(at, (*kept, (name, value or True, at, at)))]))
        return _word(frozenset(piece.split("|")), self._fillers)


def _word(wanted: frozenset[str], fillers: frozenset[str]) -> _Pattern:
    def step(clause: Clause, at: int, kept: _Kept, _context: Context) -> Iterator[tuple[int, _Kept]]:
        for position in range(at, len(clause.words)):
            if clause.words[position] in wanted:
                yield position + 1, kept
            if clause.words[position] not in fillers:
                return

    return _Pattern(step, (wanted,), wanted | fillers)


def _slot(name: str, slot: Slot, fillers: frozenset[str]) -> _Pattern:
    def step(clause: Clause, at: int, kept: _Kept, context: Context) -> Iterator[tuple[int, _Kept]]:
        for position in range(at, len(clause.words)):
            for end, value in slot(clause, position, context):
                yield end, (*kept, (name, value, position, end))
            if clause.words[position] not in fillers:
                return

    return _Pattern(step)


def _sequence(patterns: Sequence[_Pattern]) -> _Pattern:
    if not patterns:
        return _Pattern(lambda _clause, at, kept, _context: iter([(at, kept)]))
    if len(patterns) == 1:
        return patterns[0]
    first, rest = patterns[0], _sequence(patterns[1:])

    def step(clause: Clause, at: int, kept: _Kept, context: Context) -> Iterator[tuple[int, _Kept]]:
        for end, so_far in first.step(clause, at, kept, context):
            yield from rest.step(clause, end, so_far, context)

    return _Pattern(step, first.required + rest.required, first.first)


def _either(patterns: Sequence[_Pattern]) -> _Pattern:
    if len(patterns) == 1:
        return patterns[0]

    def step(clause: Clause, at: int, kept: _Kept, context: Context) -> Iterator[tuple[int, _Kept]]:
        word = clause.word(at)
        for pattern in patterns:
            if pattern.first is None or word in pattern.first:
                yield from pattern.step(clause, at, kept, context)

    firsts = [pattern.first for pattern in patterns if pattern.first]
    first = frozenset().union(*firsts) if len(firsts) == len(patterns) else None
    # The rarest set of each branch, then the next rarest, and so on.
    ranked = [sorted(each.required, key=lambda words: (len(words & FUNCTION_WORDS), len(words))) for each in patterns]
    ranks = range(max(map(len, ranked)) if all(ranked) else 0)
    return _Pattern(step, tuple(frozenset().union(*(sets[at % len(sets)] for sets in ranked)) for at in ranks), first)


def _repeated(pattern: _Pattern, *, once: bool) -> _Pattern:
    """As many as possible first."""

    def step(clause: Clause, at: int, kept: _Kept, context: Context) -> Iterator[tuple[int, _Kept]]:
        may_match = pattern.first is None or clause.word(at) in pattern.first
        for end, so_far in pattern.step(clause, at, kept, context) if may_match else ():
            if once:
                yield end, so_far
            elif end > at:
                yield from step(clause, end, so_far, context)
        yield at, kept

    return _Pattern(step)
