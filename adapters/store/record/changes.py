"""The rows that one step adds to the record and takes from it. They are made before the write, to keep that short."""

from collections import defaultdict

from sqlalchemy import Table, bindparam, delete, insert, select

from adapters.store.database import tables
from adapters.store.database.prepared import Prepared
from adapters.store.database.record_tables import filings, needs, people, readings, rereads
from adapters.store.log.entries import HERE, Log, chunks
from adapters.store.record import search
from adapters.store.record.encoding import Names, encode_acts, encode_names, hashed
from core.events import Message
from core.record.entries import Entry, Turn, keys_of
from core.record.storage import Needs
from core.text.words import stems


def _deletion(table: Table, *columns: str) -> Prepared:
    return Prepared(delete(table).where(*(table.c[name] == bindparam(name) for name in ("channel_id", *columns))))


_DELETIONS = {
    filings: _deletion(filings, "key", "at", "seq"),
    readings: _deletion(readings, "seq"),
    needs: _deletion(needs, "seq"),
    people: _deletion(people, "person_id"),
    rereads: _deletion(rereads, "seq"),
}
_INSERTIONS = {table: Prepared(insert(table)) for table in _DELETIONS}
_ROW = Prepared(select(tables.log.c.id).where(HERE, tables.log.c.seq == bindparam("seq")))


class Changes:
    def __init__(self, channel_id: int) -> None:
        self.edits: list[tuple[Message, list[int]]] = []  # with the numbers of the edits, to be credited to the sender
        self._channel_id = channel_id
        self._removed: dict[Table, list[dict[str, object]]] = defaultdict(list)
        self._added: dict[Table, list[dict[str, object]]] = defaultdict(list)
        self._terms: dict[int, set[str]] = {}  # of new messages, by their ids in the log
        self._reworded: dict[int, set[str]] = {}  # by their numbers in the channel

    def file(self, old: Entry | None, new: Entry | None) -> None:
        if (entry := new or old) is None:
            return
        at, seq = entry.order
        before, after = (keys_of(each) if each else set() for each in (old, new))
        for key in before - after:
            self._remove(filings, key=hashed(key), at=at, seq=seq)
        for key in after - before:
            self._add(filings, key=hashed(key), at=at, seq=seq)
        old_acts, acts = (each.acts if isinstance(each, Turn) else () for each in (old, new))
        if old_acts and acts != old_acts:
            self._remove(readings, seq=seq)
        if acts and acts != old_acts:
            self._add(readings, seq=seq, acts=encode_acts(acts))

    def index(self, row: int | None, old: Entry | None, new: Turn) -> None:
        """`row` is a new message's id in the log."""
        if row is not None:
            self._terms[row] = stems(new.message.text)
        elif not isinstance(old, Turn) or old.message != new.message or new.deleted:
            self._reworded[new.order[1]] = stems(new.message.text)

    def set_needs(self, turn: Turn, looked_up: Needs, *, is_new: bool) -> None:
        seq, (until_at, until_seq) = turn.order[1], looked_up.until
        if not is_new:
            self._remove(needs, seq=seq)
        for key, since in looked_up.since.items():
            self._add(needs, seq=seq, key=hashed(key), since=since, until_at=until_at, until_seq=until_seq)

    def set_names(self, person_id: str, names: Names) -> None:
        self._remove(people, person_id=person_id)
        if names:
            self._add(people, person_id=person_id, names=encode_names(names))

    def note_reread(self, seq: int) -> None:
        self._remove(rereads, seq=seq)

    def write(self, log: Log, *, reindexing: bool = False) -> None:
        """With `reindexing`, the new messages may be in the search index already."""
        db = log.db
        for table, rows in self._removed.items():
            _DELETIONS[table].run(db, *rows)
        for table, rows in self._added.items():
            _INSERTIONS[table].run(db, *rows)
        here = {"channel": self._channel_id}
        reworded = {_ROW.rows(db, {**here, "seq": seq})[0][0]: terms for seq, terms in self._reworded.items()}
        search.remove(db, [*reworded, *(self._terms if reindexing else ())])
        search.add(db, self._channel_id, {row: terms for row, terms in (self._terms | reworded).items() if terms})
        for message, edits in self.edits:
            for numbers in chunks(edits):
                log.credit_edits(message, numbers)

    def _add(self, table: Table, **values: object) -> None:
        self._added[table].append({"channel_id": self._channel_id, **values})

    def _remove(self, table: Table, **values: object) -> None:
        self._removed[table].append({"channel_id": self._channel_id, **values})
