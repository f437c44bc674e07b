"""One channel's events, kept in the platform's order whatever the order in which they came.

Nothing is derived here. People, votes and meetings are read from a `View` when a claim needs them, so an edit, a
deletion or a late event has nothing to undo, and live state cannot drift from replayed state. A reader may leave a
bookmark, which it checks against the view before each use.
"""

from bisect import bisect_left, insort
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from math import inf
from operator import attrgetter, itemgetter
from typing import Any, TypeAlias

from core.events import (
    Annotation,
    Attendance,
    Deletion,
    Edit,
    Event,
    Gap,
    Message,
    OptOut,
    Reading,
    Remark,
    Strike,
    is_standing,
)
from core.ledger.names import NameWords
from core.ledger.said import Order, Said
from core.ledger.topics import MEETING
from core.readings.gloss import gloss_of

START: Order = (-inf, 0)
END: Order = (inf, 0)

Notice: TypeAlias = Attendance | Gap | OptOut

order_of = attrgetter("order")
_first = itemgetter(0)


class Ledger:
    def __init__(self, events: Iterable[Event] = (), *, partial: bool = False) -> None:
        self.messages: list[Said] = []  # as first worded, deleted ones included
        self.notices: list[tuple[Order, Notice]] = []
        self.annotations: dict[str, list[tuple[Order, Annotation]]] = {}
        self.remarks: dict[str, list[Remark]] = {}
        self.revised: set[str] = set()  # the ids of messages with more than one wording, a gloss included
        self.strikes: list[tuple[Order, Strike]] = []
        self.last_revision = -inf  # when anything was last edited, deleted or struck
        self.bookmarks: dict[type, Any] = {}
        self.names = NameWords()
        self._by_id: dict[str, Said] = {}
        self._keys: set[str] = set()
        self._arrivals = 0
        for event in events:
            self.add(event)
        # Messages older than this were dropped or never loaded.
        self.horizon: Order = self.messages[0].order if partial and self.messages else START

    def add(self, event: Event) -> Order | None:
        """Put an event in its place, and return that place; None for one that is already here."""
        self._arrivals += 1
        self.names.note(event)
        order = (event.at, self._arrivals)
        if isinstance(event, Message):
            return self._add_message(event, order)
        if event.key in self._keys:
            return None
        self._keys.add(event.key)
        if isinstance(event, Annotation):
            insort(self.annotations.setdefault(event.message_id, []), (order, event), key=_first)
            if isinstance(event, Edit | Deletion):
                self.revised.add(event.message_id)
            elif isinstance(event, Strike):
                self.strikes.append((order, event))
            if isinstance(event, Edit | Deletion | Strike):
                self.last_revision = max(self.last_revision, event.at)
        elif isinstance(event, Remark):
            self.remarks.setdefault(event.message_id, []).append(event)
            if isinstance(event, Reading) and not all(each.act.is_claim for each in event.statements):
                self.revised.add(event.message_id)
        else:
            insort(self.notices, (order, event), key=_first)
        return order

    def _add_message(self, message: Message, order: Order) -> Order | None:
        if message.id in self._by_id:
            return None
        said = self._by_id[message.id] = Said(message, order)
        if self.messages and self.messages[-1].order > order:
            insort(self.messages, said, key=order_of)
        else:
            self.messages.append(said)
        if said.topics & MEETING:
            self.names.note_announced(message.text)
        if message.edited_at is not None:
            self.revised.add(message.id)
            self.last_revision = max(self.last_revision, message.edited_at)
        return order

    def supposing(self, *, gap: Gap | None = None, strikes: Iterable[tuple[Order, Strike]] = ()) -> "Ledger":
        """A copy to read from, as if these were on record too. Nothing that is read from it is kept here."""
        supposed = copy(self)
        supposed.strikes, supposed.bookmarks = [*self.strikes, *strikes], {}
        if gap:
            supposed.notices = sorted([*self.notices, ((gap.at, 0), gap)], key=_first)
        return supposed

    def get(self, message_id: str) -> Said | None:
        return self._by_id.get(message_id)

    def position(self, order: Order) -> int:
        """How many messages come before that place."""
        return bisect_left(self.messages, order, key=order_of)

    def wording(self, said: Said, moment: Order) -> Said | None:
        """A message as it read at some moment; None once it is deleted."""
        if said.id not in self.revised:
            return said
        message = said.message
        for order, event in self.annotations.get(said.id, ()):
            if order >= moment:
                break
            if isinstance(event, Deletion):
                return None
            if isinstance(event, Edit) and event.at >= (message.edited_at or event.at):
                message = replace(
                    message, text=event.text, mentions=event.mentions, pings_group=event.pings_group, edited_at=event.at
                )
        reading = self.reading_of(message)
        gloss = gloss_of(reading.statements, message.text) if reading else ""
        return Said(message, said.order, unsure=(message.edited_at or -inf) > moment[0], gloss=gloss)

    def is_reworded(self, said: Said) -> bool:
        """Whether its author may have changed it, which a gloss alone is not."""
        return said.id in self.revised and (said.id in self.annotations or said.message.edited_at is not None)

    def remarks_on(self, message: Message) -> list[Remark]:
        """Those on this wording of it."""
        return [remark for remark in self.remarks.get(message.id, ()) if remark.edited_at == message.edited_at]

    def reading_of(self, message: Message) -> Reading | None:
        return next((remark for remark in self.remarks_on(message) if isinstance(remark, Reading)), None)

    def trim(self, keep: int) -> list[str]:
        """Drop all but the newest messages, with what happened around them, and return the dropped ids."""
        dropped = [said.id for said in self.messages[:-keep]]
        if not dropped:
            return []
        del self.messages[:-keep]
        self.horizon = max(self.horizon, self.messages[0].order)
        since = self.messages[0].at
        for message_id in dropped:
            del self._by_id[message_id]
        self.notices = [entry for entry in self.notices if entry[1].at >= since or is_standing(entry[1])]
        kept = {
            message_id: [entry for entry in entries if entry[1].at >= since or is_standing(entry[1])]
            for message_id, entries in self.annotations.items()
        }
        self.annotations = {message_id: entries for message_id, entries in kept.items() if entries}
        self.strikes = [entry for entry in self.strikes if entry in self.annotations.get(entry[1].message_id, ())]
        self.remarks = {message_id: kept for message_id, kept in self.remarks.items() if kept[0].at >= since}
        self.revised &= self._by_id.keys() | self.annotations.keys()
        self._keys = {event.key for _, event in self.notices}
        self._keys.update(event.key for entries in self.annotations.values() for _, event in entries)
        self._keys.update(remark.key for remarks in self.remarks.values() for remark in remarks)
        return dropped
