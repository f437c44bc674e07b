"""Where one channel's record is kept: the interface, and the form of it that lives in memory."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter, itemgetter
from typing import Protocol

from core.events import Event, Message, Person
from core.findings import Finding
from core.record.entries import ALL, START, Entry, Order, Placed, Turn, keys_of
from core.text.words import stems

_order = attrgetter("order")
_first = itemgetter(0)


@dataclass(slots=True)
class Needs:
    """What reading and judging one message looked up. A change to any of it has the message read and judged again."""

    since: dict[str, float] = field(default_factory=dict)  # for each key, the earliest time that was looked at
    until: Order = START  # the latest place that was looked at


class Storage(Protocol):
    """An ordered index from keys to entries, beside the events and findings of each message."""

    @property
    def horizon(self) -> Order:
        """The latest place of any turn, or of any of their needs. Nothing depends on what comes after it."""

    def admit(self, event: Event) -> Order | None:
        """Take in an event, and give its place; None if it is here already."""

    def about(self, message_id: str) -> Sequence[Placed]:
        """A message and every admitted event that names it, in order."""

    def turn(self, message_id: str) -> Turn | None: ...

    def put(self, entry: Entry) -> None:
        """File an entry under `keys_of` it, in place of the same message's earlier turn."""

    def before(self, key: str, order: Order) -> Iterator[Entry]:
        """Newest first, and lazily: most callers want only the first few."""

    def after(self, key: str, order: Order) -> Iterator[Entry]:
        """Oldest first, and lazily."""

    def search(self, stem: str, order: Order, sender_id: str | None) -> Iterator[Turn]:
        """The turns before a place that have this among the `stems` of their text. Newest first, and lazily."""

    def put_needs(self, turn: Turn, needs: Needs) -> None:
        """In place of its earlier ones. Most messages have none."""

    def dependents(self, keys: Collection[str], order: Order, until: float) -> Iterable[tuple[Order, str]]:
        """The messages that looked under one of the keys at any of the stretch from a place until a time."""

    def people(self) -> Mapping[str, Sequence[tuple[Order, Person]]]:
        """By id: each name that a person has gone by, with where it first appeared, in that order."""

    def put_person(self, names: Sequence[tuple[Order, Person]]) -> None:
        """In place of that person's earlier entry in `people`."""

    def findings_on(self, message_id: str) -> Sequence[Finding]:
        """Withdrawn ones included."""

    def put_findings(self, findings: Sequence[Finding]) -> None:
        """New or changed ones."""


class MemoryStorage:
    def __init__(self) -> None:
        self.horizon = START
        self._arrivals = 0
        self._seen: set[str] = set()  # the keys of events other than messages
        self._about: dict[str, list[Placed]] = {}
        self._turns: dict[str, Turn] = {}
        self._index: dict[str, list[Entry]] = {}
        self._words: dict[str, list[Turn]] | None = None  # built when it is first searched
        self._needs: dict[str, tuple[Order, Needs]] = {}
        self._needed_by: dict[str, set[str]] = {}
        self._people: dict[str, Sequence[tuple[Order, Person]]] = {}
        self._findings: dict[str, dict[str, Finding]] = {}

    def admit(self, event: Event) -> Order | None:
        self._arrivals += 1
        order = (event.at, self._arrivals)
        if isinstance(event, Message):
            if event.id not in self._about:
                self._about[event.id] = [(order, event)]
                return order
            if any(isinstance(other, Message) for _, other in self._about[event.id]):
                return None
            insort(self._about[event.id], (order, event), key=_first)
            return order
        if event.key in self._seen:
            return None
        self._seen.add(event.key)
        if message_id := getattr(event, "message_id", None):
            insort(self._about.setdefault(message_id, []), (order, event), key=_first)
        return order

    def about(self, message_id: str) -> Sequence[Placed]:
        return self._about.get(message_id, ())

    def turn(self, message_id: str) -> Turn | None:
        return self._turns.get(message_id)

    def put(self, entry: Entry) -> None:
        if isinstance(entry, Turn):
            if old := self._turns.get(entry.id):
                for entries in map(self._index.__getitem__, keys_of(old)):
                    del entries[bisect_left(entries, old.order, key=_order)]
                for turns in self._word_lists(old):
                    del turns[bisect_left(turns, old.order, key=_order)]
            self._turns[entry.id] = entry
            self.horizon = max(self.horizon, entry.order)
            for turns in self._word_lists(entry):
                insort(turns, entry, key=_order)
        for key in keys_of(entry):
            filed = self._index.setdefault(key, [])
            if filed and filed[-1].order > entry.order:
                insort(filed, entry, key=_order)
            else:
                filed.append(entry)

    def before(self, key: str, order: Order) -> Iterator[Entry]:
        entries = self._index.get(key, ())
        end = len(entries) if not entries or entries[-1].order < order else bisect_left(entries, order, key=_order)
        return map(entries.__getitem__, range(end - 1, -1, -1))

    def after(self, key: str, order: Order) -> Iterator[Entry]:
        entries = self._index.get(key, ())
        return map(entries.__getitem__, range(bisect_right(entries, order, key=_order), len(entries)))

    def search(self, stem: str, order: Order, sender_id: str | None) -> Iterator[Turn]:
        if self._words is None:
            self._words = {}
            for entry in self._index.get(ALL, ()):
                if isinstance(entry, Turn):
                    for turns in self._word_lists(entry):
                        turns.append(entry)
        turns = self._words.get(stem, [])
        found = map(turns.__getitem__, range(bisect_left(turns, order, key=_order) - 1, -1, -1))
        return (turn for turn in found if sender_id in (None, turn.message.sender.id))

    def _word_lists(self, turn: Turn) -> list[list[Turn]]:
        if self._words is None:
            return []
        return [self._words.setdefault(stem, []) for stem in stems(turn.message.text)]

    def put_needs(self, turn: Turn, needs: Needs) -> None:
        if old := self._needs.pop(turn.id, None):
            for key in old[1].since:
                self._needed_by[key].discard(turn.id)
        if needs.since:
            self._needs[turn.id] = turn.order, needs
            self.horizon = max(self.horizon, needs.until)
            for key in needs.since:
                self._needed_by.setdefault(key, set()).add(turn.id)

    def dependents(self, keys: Collection[str], order: Order, until: float) -> Iterator[tuple[Order, str]]:
        for key in keys:
            for message_id in self._needed_by.get(key, ()):
                place, needs = self._needs[message_id]
                if needs.until > order and needs.since[key] <= until:
                    yield place, message_id

    def people(self) -> Mapping[str, Sequence[tuple[Order, Person]]]:
        return self._people

    def put_person(self, names: Sequence[tuple[Order, Person]]) -> None:
        self._people[names[0][1].id] = names

    def findings_on(self, message_id: str) -> Sequence[Finding]:
        return list(self._findings[message_id].values()) if message_id in self._findings else ()

    def put_findings(self, findings: Sequence[Finding]) -> None:
        for finding in findings:
            self._findings.setdefault(finding.message_id, {})[finding.id] = finding
