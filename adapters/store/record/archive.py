"""The core's archive, in SQL."""

from collections.abc import Collection, Sequence

from core.ledger.archive import index_terms
from core.ledger.ledger import END, Ledger
from sqlalchemy import bindparam, select, tuple_

from adapters.store.database import tables
from adapters.store.database.prepared import Prepared
from adapters.store.log.encoding import MESSAGE
from adapters.store.log.entries import ENTRIES, HERE, Entry, Log, chunks, message_keys
from adapters.store.record import findings, search
from core.events import Deletion, Edit, Message
from core.findings import Finding

_log = tables.log.c
_NAMED = HERE, _log.message_id.in_(bindparam("ids", expanding=True))
# The type is compared as an expression, so that the planner keeps to the index on message ids.
_WORDINGS = ENTRIES.where(*_NAMED, (_log.type + "").in_([MESSAGE, "edit", "deletion"]))
_REVISIONS = select(_log.message_id).where((_log.type + "" == "edit") | (_log.type + "" == "deletion"))
_REVISED = _REVISIONS.where(*_NAMED)
_REVISED_ONE = Prepared(_REVISIONS.where(HERE, _log.message_id == bindparam("id")))


class SqlArchive:
    """What the log holds up to its cursor. It outlives a transaction, so `log` is set anew in each."""

    def __init__(self, log: Log) -> None:
        self.log = log

    def search(self, terms: Collection[str], *, before: str | None, limit: int) -> list[Message]:
        db = self.log.db
        rows = search.rows_with(db, self.log.channel_id, terms)
        if rows is None:
            return []
        query = select(_log.message_id).where(_log.id.in_(rows)).order_by(_log.at.desc(), _log.seq.desc()).limit(limit)
        place = select(_log.at, _log.seq).where(_log.channel_id == self.log.channel_id, _log.seq <= self.log.cursor)
        if before and (bound := db.execute(place.where(_log.key.in_(message_keys([before])))).first()):
            query = query.where(tuple_(_log.at, _log.seq) < tuple_(*bound))
        ids = [message_id for message_id in db.scalars(query) if message_id is not None]
        wordings = _last_wordings(self._histories(ids))
        return [wordings[message_id] for message_id in ids]

    def findings_about(self, message_id: str) -> list[Finding]:
        return findings.about(self.log, message_id)

    def index(self, batch: Sequence[Entry]) -> None:
        """Take in the events that the cursor has just passed."""
        said = {event.id: (row, event) for _, row, event in batch if isinstance(event, Message)}
        revised = {event.message_id for _, _, event in batch if isinstance(event, Edit | Deletion)}
        # An edit or a deletion may have come before its message.
        revised.update(self._revised_among(said))
        terms = {row: index_terms(message) for row, message in said.values() if message.id not in revised}
        if revised:
            terms |= self._reindex(revised)
        search.add(self.log.db, self.log.channel_id, terms)

    def _revised_among(self, message_ids: Collection[str]) -> list[str]:
        db, here = self.log.db, {"channel": self.log.channel_id}
        if len(message_ids) == 1:
            return [each for each in message_ids if _REVISED_ONE.rows(db, {**here, "id": each})]
        return [each for ids in chunks(message_ids) for each in db.scalars(_REVISED, {**here, "ids": ids}) if each]

    def _reindex(self, revised: Collection[str]) -> dict[int, set[str]]:
        """Take the messages out of the index, and return the terms of those that still have a wording."""
        terms = {}
        histories = self._histories(revised)
        wordings = _last_wordings(histories)
        originals = {row: event for _, row, event in histories if isinstance(event, Message)}
        edits: dict[str, list[int]] = {}
        for seq, _, event in histories:
            if isinstance(event, Edit):
                edits.setdefault(event.message_id, []).append(seq)
        for row, message in originals.items():
            if message.id in wordings:
                terms[row] = index_terms(wordings[message.id])
            for numbers in chunks(edits.get(message.id, ())):
                self.log.credit_edits(message, numbers)
        search.remove(self.log.db, originals)
        return terms

    def _histories(self, message_ids: Collection[str]) -> list[Entry]:
        found = (entry for ids in chunks(message_ids) for entry in self.log.entries(_WORDINGS, ids=ids))
        return [entry for entry in found if entry.seq <= self.log.cursor]


def _last_wordings(histories: list[Entry]) -> dict[str, Message]:
    """Deleted messages are left out. The ledger decides which edit is the last, here as everywhere."""
    ledger = Ledger(entry.event for entry in histories)
    return {said.id: said.message for first in ledger.messages if (said := ledger.wording(first, END))}
