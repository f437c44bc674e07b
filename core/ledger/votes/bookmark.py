"""Where the reading of a channel's votes got to, so that the next claim's reading can go on from there.

A bookmark changes no result. It lists all that the reading depended on, and is used only if none of that has changed.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from core.ledger.ledger import order_of
from core.ledger.people import Name, People
from core.ledger.said import Said
from core.ledger.view import Mark, View
from core.ledger.votes.agenda import LOOK_BACK
from core.ledger.votes.floor import Floor, Proceedings
from core.text.tokens import Token


@dataclass(frozen=True, slots=True)
class _Lookup:
    tokens: Sequence[Token]
    start: int | None  # None for all the names among the tokens
    found: Name | list[Name] | None

    def holds(self, people: People) -> bool:
        again = people.names_in(self.tokens) if self.start is None else people.name_at(self.tokens, self.start)
        return again == self.found


class NotingPeople:
    """Keeps each answer, since a name can come to mean someone else as people come and go."""

    def __init__(self, people: People) -> None:
        self.known = people
        self.lookups: list[_Lookup] = []

    def name_at(self, tokens: Sequence[Token], start: int) -> Name | None:
        found = self.known.name_at(tokens, start)
        self.lookups.append(_Lookup(tokens, start, found))
        return found

    def names_in(self, tokens: Sequence[Token]) -> list[Name]:
        found = self.known.names_in(tokens)
        self.lookups.append(_Lookup(tokens, None, found))
        return found


class Bookmark:
    def __init__(self, floor: Floor, people: NotingPeople, *, upto: int, since: float) -> None:
        """Of a floor that has read the history before the position `upto`."""
        self._read = floor.view.history[:upto]
        self._since = since
        self._proceedings = floor.proceedings.copy()
        self._marks = _marks_on_calls(self._proceedings, floor.view)
        self._strikes = floor.view.strikes
        self._lookups = tuple(people.lookups)
        # What came before this place had no effect, so it may leave the window.
        calls = (floor.view.position_of(vote.call) for vote in floor.votes)
        self._needed_from = max(0, min(calls, default=upto + LOOK_BACK) - LOOK_BACK)

    def resume(self, floor: Floor, people: NotingPeople, *, upto: int, since: float) -> int:
        """Bring a new floor to the bookmark if that still holds, and return the position from which to read."""
        view, read = floor.view, self._read
        gone = bisect_left(read, view.history[0].order, key=order_of)
        position = len(read) - gone
        if (
            gone > self._needed_from
            or position > upto
            or since < self._since
            or any(vote.call.at < since for vote in self._proceedings.votes)
            or not _are_same(read[gone:], view.history[:position])
            or view.strikes != self._strikes
            or _marks_on_calls(self._proceedings, view) != self._marks
            or not all(lookup.holds(people.known) for lookup in self._lookups)
        ):
            return 0
        floor.take_up(self._proceedings.copy(shift=-gone))
        people.lookups += self._lookups
        return position


def _marks_on_calls(proceedings: Proceedings, view: View) -> list[list[Mark]]:
    return [list(view.marks(vote.call.id)) if view.is_annotated(vote.call.id) else [] for vote in proceedings.votes]


def _are_same(before: list[Said], now: list[Said]) -> bool:
    """A revised message's wording is made anew for each view."""
    return before == now or all(
        old is new or (old.order, old.message, old.text, old.unsure) == (new.order, new.message, new.text, new.unsure)
        for old, new in zip(before, now, strict=True)
    )
