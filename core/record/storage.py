"""Where one channel's record is kept: the interface, and the form of it that lives in memory."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter, itemgetter
from typing import Protocol, cast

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
        self._newest = START
        self._index: defaultdict[str, list[Entry]] = defaultdict(list)
        self._words: defaultdict[str, list[Entry]] = defaultdict(list)  # empty until it is first searched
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
        is_newest = entry.order > self._newest
        self._newest = max(self._newest, entry.order)
        if isinstance(entry, Turn):
            if old := self._turns.get(entry.id):
                for filed in self._lists_for(old):
                    del filed[bisect_left(filed, old.order, key=_order)]
            self._turns[entry.id] = entry
            self.horizon = max(self.horizon, entry.order)
        for filed in self._lists_for(entry):
            filed.insert(len(filed) if is_newest else bisect_right(filed, entry.order, key=_order), entry)

    def before(self, key: str, order: Order) -> Iterator[Entry]:
        entries = self._index.get(key, ())
        end = len(entries) if not entries or entries[-1].order < order else bisect_left(entries, order, key=_order)
        return map(entries.__getitem__, range(end - 1, -1, -1))

    def after(self, key: str, order: Order) -> Iterator[Entry]:
        entries = self._index.get(key, ())
        return map(entries.__getitem__, range(bisect_right(entries, order, key=_order), len(entries)))

    def search(self, stem: str, order: Order, sender_id: str | None) -> Iterator[Turn]:
        for entry in () if self._words else self._index[ALL]:
            for word in stems(cast(Turn, entry).message.text):
                self._words[word].append(entry)
        turns = cast(list[Turn], self._words[stem])
        found = map(turns.__getitem__, range(bisect_left(turns, order, key=_order) - 1, -1, -1))
        return (turn for turn in found if sender_id in (None, turn.message.sender.id))

    def _lists_for(self, entry: Entry) -> list[list[Entry]]:
        words = stems(entry.message.text) if self._words and isinstance(entry, Turn) else ()
        return [*map(self._index.__getitem__, keys_of(entry)), *map(self._words.__getitem__, words)]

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
