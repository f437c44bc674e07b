"""The core's `Storage`, in SQL: the committed record, with the changes of one step laid over it in memory."""

from bisect import insort
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from heapq import merge
from itertools import chain
from operator import attrgetter, itemgetter
from typing import TypeVar

from adapters.store.log import entries
from adapters.store.record import findings
from adapters.store.record.changes import Changes
from adapters.store.record.encoding import Names
from adapters.store.record.stored import StoredRecord
from core.events import Edit, Event, Message
from core.findings import Finding
from core.record.entries import Entry, Order, Placed, Turn
from core.record.storage import MemoryStorage, Needs

EntryT = TypeVar("EntryT", bound=Entry)

_order = attrgetter("order")


class SqlStorage:
    """It writes nothing. `changes` gives what is to be written, and `settle` follows once that is committed."""

    def __init__(self, stored: StoredRecord, horizon: Order) -> None:
        self.stored = stored
        self._horizon = horizon
        self._people = stored.people()
        self._begin()

    def expect(self, batch: Sequence[entries.Entry], first_heard: Iterable[str]) -> None:
        """The log's next events, which `admit` will be given, and the messages that no earlier event names."""
        self._expected = {entry.event.key: entry for entry in batch}
        self._about.update((message_id, []) for message_id in first_heard)

    def changes(self) -> Changes:
        changes = Changes(self.stored.log.channel_id)
        for old, new in self._replaced.values():
            changes.file(old, new)
            if isinstance(new, Turn):
                changes.index(self._rows.get(new.id), old, new)
                if edits := [seq for (_, seq), event in self.about(new.id) if isinstance(event, Edit)]:
                    changes.edits.append((new.message, edits))
        for turn, needs in self._needs.values():
            changes.set_needs(turn, needs, is_new=turn.id in self._rows)
        for person_id in self._met:
            changes.set_names(person_id, self._people[person_id])
        return changes

    def settle(self, upto: int) -> None:
        for old, new in self._replaced.values():
            self.stored.note_committed(old, new)
        self.stored.upto, self._horizon = upto, self.horizon
        self._begin()

    @property
    def horizon(self) -> Order:
        return max(self._horizon, self._pending.horizon)

    def admit(self, event: Event) -> Order | None:
        seq, row, _ = self._expected[event.key]
        order = (event.at, seq)
        if isinstance(event, Message):
            self._rows[event.id] = row
        if message_id := event.id if isinstance(event, Message) else getattr(event, "message_id", None):
            if message_id in self._about:
                insort(self._about[message_id], (order, event), key=itemgetter(0))
            else:
                self._admitted.setdefault(message_id, []).append((order, event))
        return order

    def about(self, message_id: str) -> Sequence[Placed]:
        if message_id not in self._about:
            both = chain(self.stored.about(message_id), self._admitted.pop(message_id, ()))
            self._about[message_id] = sorted(both, key=itemgetter(0))
        return self._about[message_id]

    def turn(self, message_id: str) -> Turn | None:
        return self._pending.turn(message_id) or (None if message_id in self._rows else self.stored.turn(message_id))

    def put(self, entry: Entry) -> None:
        seq = entry.order[1]
        if seq in self._replaced:
            self._replaced[seq] = self._replaced[seq][0], entry
        else:
            self._replaced[seq] = self.turn(entry.id) if isinstance(entry, Turn) else None, entry
        self._pending.put(entry)

    def before(self, key: str, order: Order) -> Iterator[Entry]:
        return self._merged(self._pending.before(key, order), self.stored.before(key, order), reverse=True)

    def after(self, key: str, order: Order) -> Iterator[Entry]:
        return self._merged(self._pending.after(key, order), self.stored.after(key, order), reverse=False)

    def search(self, stem: str, order: Order, sender_id: str | None) -> Iterator[Turn]:
        pending = self._pending.search(stem, order, sender_id)
        return self._merged(pending, self.stored.search([stem], order, sender_id), reverse=True)

    def put_needs(self, turn: Turn, needs: Needs) -> None:
        self._needs[turn.id] = turn, needs
        self._pending.put_needs(turn, needs)

    def dependents(self, keys: Collection[str], order: Order, until: float) -> Iterable[tuple[Order, str]]:
        stored = self.stored.dependents(keys, order, until) if order < self._horizon else ()
        return chain(self._pending.dependents(keys, order, until), (one for one in stored if one[1] not in self._needs))

    def people(self) -> Mapping[str, Names]:
        return self._people

    def put_person(self, names: Names) -> None:
        self._people[names[0][1].id] = names
        self._met.add(names[0][1].id)

    def findings_on(self, message_id: str) -> Sequence[Finding]:
        stored = () if message_id in self._rows else findings.on_message(self.stored.log, message_id)
        return list({each.id: each for each in (*stored, *self._pending.findings_on(message_id))}.values())

    def put_findings(self, findings: Sequence[Finding]) -> None:
        self._pending.put_findings(findings)

    def _begin(self) -> None:
        self._pending = MemoryStorage()
        self._expected = {}
        self._rows: dict[str, int] = {}  # the new messages' ids in the log
        self._about: dict[str, list[Placed]] = {}
        self._admitted: dict[str, list[Placed]] = {}  # about messages whose earlier events have not been needed yet
        self._replaced: dict[int, tuple[Entry | None, Entry]] = {}
        self._needs: dict[str, tuple[Turn, Needs]] = {}
        self._met: set[str] = set()

    def _merged(self, pending: Iterator[EntryT], stored: Iterator[EntryT], *, reverse: bool) -> Iterator[EntryT]:
        if not self._replaced:
            return stored
        current = (entry for entry in stored if entry.order[1] not in self._replaced)
        first = next(pending, None)
        return merge(chain([first], pending), current, key=_order, reverse=reverse) if first else current
