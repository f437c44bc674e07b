"""Which messages must be read and judged again after a change, taken in the channel's order."""

from collections.abc import Collection, Iterator
from heapq import heappop, heappush
from itertools import islice, takewhile

from core.acts.base import Act
from core.acts.catalogue import TOPICS
from core.readers.context import RECENT
from core.record.entries import ALL, END, LAST_ARRIVAL, START, Entry, Order, Turn, keys_of, line_key
from core.record.record import acts_in, turn_key, word_key
from core.record.storage import Storage
from core.text.words import stems


class Agenda:
    """It mirrors `Context`: what a reader is shown for free is covered here by position, and the rest by `Needs`."""

    def __init__(self, storage: Storage, postponed: list[tuple[Order, Order]] | None = None) -> None:
        self._storage = storage
        self._postponed = postponed
        self._due: list[tuple[Order, str]] = []
        self._listed: set[str] = set()
        self._swept = (END, START)  # a stretch whose turns are all listed

    def __iter__(self) -> Iterator[str]:
        """A change only bears on later messages, so each comes once, even when more are added meanwhile."""
        while self._due:
            yield heappop(self._due)[1]

    def add(self, order: Order, message_id: str) -> None:
        if message_id not in self._listed:
            self._listed.add(message_id)
            heappush(self._due, (order, message_id))

    def changed(self, keys: Collection[str], order: Order, until: float | None = None) -> None:
        """Something under these keys has changed at a place or, with `until`, from there until that time."""
        if order < self._storage.horizon:
            for place, message_id in self._storage.dependents(keys, order, order[0] if until is None else until):
                self.add(place, message_id)

    def replaced(self, old: Turn | None, new: Turn) -> None:
        order = new.order
        if order >= self._storage.horizon:
            return
        turns = [old, new] if old else [new]
        keys = set().union(*map(keys_of, turns))
        words = {word_key(stem) for turn in turns for stem in stems(turn.message.text)}
        self.changed({*keys, *words, turn_key(new.id)}, order)
        self._add_all(self._storage.after(line_key(new.id), order))
        line = self._storage.after(line_key(new.message.thread), order)
        self._add_all(line if new.message.thread and not keys.isdisjoint(TOPICS) else islice(line, RECENT))
        for topic in (TOPICS[key] for key in keys & TOPICS.keys() if _shown(old, key) != _shown(new, key)):
            displacing = next(islice(self._storage.after(topic.key, order), topic.count - 1, None), None)
            self.sweep(order, min(displacing.order if displacing else END, (order[0] + topic.seconds, LAST_ARRIVAL)))

    def renamed(self, start: Order, end: Order) -> None:
        """An import of older messages meets new names in every batch, so the caller may sweep for all at its end."""
        if self._postponed is None:
            self.sweep(start, end)
        elif start < self._storage.horizon:
            self._postponed.append((start, end))

    def sweep(self, start: Order, end: Order) -> None:
        """Every message after one place, up to and with another."""
        if start >= self._storage.horizon:
            return
        first, last = self._swept
        if first <= start <= last:
            start, self._swept = last, (first, max(last, end))
        else:
            self._swept = (start, end)
        self._add_all(takewhile(lambda entry: entry.order <= end, self._storage.after(ALL, start)))

    def _add_all(self, entries: Iterator[Entry]) -> None:
        for entry in entries:
            if isinstance(entry, Turn):
                self.add(entry.order, entry.id)


def _shown(turn: Turn | None, key: str) -> object:
    """What `Context.lately` tells of a turn."""
    return turn and (turn.message, [filed.act for filed in acts_in(turn, Act, key)])
