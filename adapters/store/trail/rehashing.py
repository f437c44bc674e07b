"""Work one channel's hashes out afresh, and stop at the first entry that is not as it was written."""

import struct
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Row

from adapters.store.trail import chain, derived, sealed
from adapters.store.trail.receipts import Receipts
from adapters.store.trail.sealed import Sealed
from core.events import Channel
from core.trail import seals
from core.trail.checkpoint import Fault, Head
from core.trail.seals import ENTRY
from core.trail.tree import Peaks, leaf_hash


class Rehashing:
    def __init__(self, db: Connection, channel: Row[Any], signed: Iterable[tuple[int, Head]]) -> None:
        """`channel` is its row, and `signed` its heads with their checkpoints' numbers."""
        self.erased = 0  # entries that lack a part, as a receipt says
        self._db = db
        self._channel = channel
        self._signed = sorted(signed, key=lambda each: (each[1].size, each[0]), reverse=True)
        self._vouched = 0  # how many entries a head has matched
        self._receipts = Receipts(db, channel.id)
        self._link = seals.origin(channel.key)
        self._peaks = Peaks()

    @property
    def entries(self) -> int:
        return self._peaks.size

    def first_fault(self) -> Fault | None:
        row = self._channel
        if Channel(platform=row.platform, workspace=row.workspace, id=row.platform_id).key != row.key:
            return Fault("was passed off as another channel", row.key)
        # What follows from the log is blamed only if the log itself is sound.
        astray = None
        try:
            for page in sealed.pages(self._db, row.id):
                for entry in page:
                    if fault := self._take(entry):
                        return fault
                astray = astray or derived.misstated(self._db, row.id, page)
        except sealed.UnreadableError:
            return self._next("was altered, and cannot be read")
        if fault := self._ending():
            return fault
        astray = astray or derived.unfounded(self._db, row.id, row.head)
        return Fault(astray.problem, row.key, astray.seq) if astray else None

    def _take(self, entry: Sealed) -> Fault | None:
        if entry.seq != self.entries + 1:
            is_later = isinstance(entry.seq, int) and entry.seq > self.entries
            return self._next("was removed" if is_later else "has an entry inserted before it")
        try:
            problem = self._problem(entry)
        except (TypeError, ValueError, struct.error):
            problem = "was altered" if entry.link else "was inserted"
        if problem:
            return self._next(problem)
        self._link = entry.link
        node = self._peaks.add(leaf_hash(entry.link))
        if entry.node != (None if entry.seq & 1 else node):
            return Fault("was altered: its hash in the tree is wrong", self._channel.key, entry.seq)
        while self._signed and self._signed[-1][1].size == entry.seq:
            number, head = self._signed.pop()
            if head.root != self._peaks.root:
                which = "" if entry.seq == self._vouched + 1 else f"or one after it, up to {entry.seq}, "
                problem = f"{which}is not what checkpoint {number} signed: the chain was rewritten"
                return Fault(problem, self._channel.key, self._vouched + 1)
            if not self._signed or self._signed[-1][1].size > entry.seq:
                self._vouched = entry.seq
        return None

    def _problem(self, entry: Sealed) -> str | None:
        absent = seals.unpacked(entry.commitments)
        if entry.salt is None:
            if entry.content != chain.blank(entry.seq):
                return "was altered"
        elif absent.pop(ENTRY, None) != seals.commit_content(entry.salt, entry.content):
            return "was altered"
        if entry.link != seals.link(self._link, entry.seq, entry.recorded_at, entry.commitments):
            return "does not follow the one before: it was reordered, inserted or redated, or one was removed"
        if entry.seq > self._channel.head:
            return "lies past the channel's end: it was inserted, or the end was moved"
        for slot, person_id, text, salt in entry.words:
            if absent.pop(slot, None) != seals.commit_words(salt, entry.content.type, person_id, text):
                return f"had its words altered ({slot})"
        for part in absent:
            if not self._receipts.cover(entry.seq, part):
                what = "was blanked" if part == ENTRY else f"had its words removed ({part})"
                return f"{what}, and no erasure is logged"
        self.erased += bool(absent)
        return None

    def _ending(self) -> Fault | None:
        if self._signed:
            number, head = self._signed[0]
            return self._next(f"was removed: the log ends before it, and checkpoint {number} signed {head.size}")
        if self.entries != self._channel.head:
            return self._next("was removed: the log ends before it")
        if self._channel.tip != chain.tip_of(self._link, self._peaks):
            return self._next("was removed, or the last hash of the channel was altered")
        if not (isinstance(self._channel.cursor, int) and self._channel.cursor <= self.entries):
            return Fault("is marked as checked past its end, so that new claims go unchecked", self._channel.key)
        return None

    def _next(self, problem: str) -> Fault:
        return Fault(problem, self._channel.key, self.entries + 1)
