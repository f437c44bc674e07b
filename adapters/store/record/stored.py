"""Read one channel's committed record. The newest entries under each key stay in memory, so most reads are free."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, islice
from operator import attrgetter, itemgetter
from typing import Any, cast

from sqlalchemy import ColumnElement, Connection, Integer, Select, Subquery, bindparam, or_, select, tuple_

from adapters.store.database import tables
from adapters.store.database.prepared import Prepared
from adapters.store.database.record_tables import filings, needs, people, readings
from adapters.store.log.encoding import decode_event
from adapters.store.log.entries import ENTRIES, EVENTS_ONLY, HERE, Log, chunks, message_keys
from adapters.store.record import search
from adapters.store.record.encoding import Names, decode_acts, decode_names, hashed
from core.events import Attendance, Channel, Gap, Message, OptOut
from core.record.entries import END, LAST_ARRIVAL, START, Entry, Notice, Order, Placed, Turn, keys_of, last_wording
from core.text.words import stems

# Each page of a scan is twice the last, between these.
_FIRST_PAGE, _LARGEST_PAGE = 16, 512
# In bytes, roughly: an entry or a key apart from its text, and what one long scan may hold before it starts afresh.
_OVERHEAD, _MOST_WHILE_READING = 700, 8_000_000

_log, _other, _filed = tables.log.c, tables.log.alias("other").c, filings.c
_BOUND = tuple_(bindparam("at", type_=_log.at.type), bindparam("seq", type_=_log.seq.type))
_LIMIT, _UPTO = bindparam("limit", type_=Integer), bindparam("upto", type_=_log.seq.type)
# Types and numbers are compared as expressions, so that the planner keeps to the index on message ids.
_IS_REVISED = select(_other.seq).where(
    _other.channel_id == _log.channel_id,
    _other.message_id == _log.message_id,
    or_(*(_other.type + "" == name for name in ("edit", "deletion", "strike", "amendment"))),
)
_ACTS = select(readings.c.acts).where(readings.c.channel_id == _log.channel_id, readings.c.seq == _log.seq)
_READ = ENTRIES.add_columns(_ACTS.scalar_subquery(), _IS_REVISED.exists()).where(HERE)
_TURN = Prepared(_READ.where(_log.key == bindparam("key"), _log.seq + 0 <= _UPTO))
_ABOUT = Prepared(ENTRIES.where(HERE, _log.message_id == bindparam("id"), _log.seq + 0 <= _UPTO, *EVENTS_ONLY))
_PEOPLE = Prepared(select(people.c.person_id, people.c.names).where(people.c.channel_id == bindparam("channel")))
_DEPENDENTS = (
    select(_log.at, _log.seq, _log.message_id)
    .join_from(needs, tables.log, (needs.c.channel_id == _log.channel_id) & (needs.c.seq == _log.seq))
    .where(needs.c.channel_id == bindparam("channel"), needs.c.key.in_(bindparam("keys", expanding=True)))
    .where(tuple_(needs.c.until_at, needs.c.until_seq) > _BOUND, needs.c.since <= bindparam("until"))
)


def _listed_in(page: Subquery) -> Select[Any]:
    return _READ.where(_log.seq.in_(select(page.c.seq)))


def _filed_page(condition: ColumnElement[bool], *order: ColumnElement[Any]) -> Prepared:
    filed = select(_filed.seq).where(_filed.channel_id == bindparam("channel"), _filed.key == bindparam("key"))
    return Prepared(_listed_in(filed.where(condition).order_by(*order).limit(_LIMIT).subquery()))


@cache
def _search(dialect: str, by_sender: bool) -> Prepared:
    newest = select(_log.seq).where(_log.id.in_(search.rows_with(dialect)), _log.seq <= _UPTO)
    newest = newest.where(tuple_(_log.at, _log.seq) < _BOUND, *[_log.person_id == bindparam("sender")] * by_sender)
    return Prepared(_listed_in(newest.order_by(_log.at.desc(), _log.seq.desc()).limit(_LIMIT).subquery()))


_BEFORE = _filed_page(tuple_(_filed.at, _filed.seq) < _BOUND, _filed.at.desc(), _filed.seq.desc())
_AFTER = _filed_page(tuple_(_filed.at, _filed.seq) > _BOUND, _filed.at, _filed.seq)


@dataclass(slots=True)
class _Tail:
    """All that is filed under a key from `floor` on, oldest first."""

    entries: list[Entry] = field(default_factory=list)
    floor: Order = END


class StoredRecord:
    """It holds the log's events up to the number `upto`. It outlives a transaction, so `log` is set anew in each."""

    def __init__(self, log: Log, upto: int) -> None:
        self.log = log
        self.upto = upto
        self.size = 0
        self._tails: dict[str, _Tail] = {}
        self._entries: dict[int, Entry] = {}
        self._turns: dict[str, Turn] = {}

    def people(self) -> dict[str, Names]:
        rows = _PEOPLE.rows(self.log.db, {"channel": self.log.channel_id})
        return {person_id: decode_names(names) for person_id, names in rows}

    def about(self, message_id: str) -> list[Placed]:
        entries = self.log.entries(_ABOUT, id=message_id, upto=self.upto)
        return sorted((((event.at, seq), event) for seq, _, event in entries), key=itemgetter(0))

    def turn(self, message_id: str) -> Turn | None:
        if message_id in self._turns:
            return self._turns[message_id]
        found = self._load(_TURN, key=message_keys([message_id])[0], upto=self.upto)
        return cast(Turn, found[0]) if found else None

    def before(self, key: str, order: Order) -> Iterator[Entry]:
        if (tail := self._tails.get(key)) is None:
            tail = self._tails[key] = _Tail()
            self.size += _OVERHEAD
            self._page_before(key, tail, END, _FIRST_PAGE)
        size = _FIRST_PAGE
        while order > START:
            if order > tail.floor:
                entries, floor = tail.entries, tail.floor
                yield from map(entries.__getitem__, range(bisect_left(entries, order, key=_order) - 1, -1, -1))
                order = floor
            else:
                page, order = self._page_before(key, tail, order, size)
                size = min(2 * size, _LARGEST_PAGE)
                yield from reversed(page)

    def after(self, key: str, order: Order) -> Iterator[Entry]:
        size = _FIRST_PAGE
        while (tail := self._tails.get(key)) is None or order < tail.floor:
            page = self._load(_AFTER, key=hashed(key), limit=size, **_bound(order))
            yield from page
            if len(page) < size:
                return
            order, size = page[-1].order, min(2 * size, _LARGEST_PAGE)
        yield from tail.entries[bisect_right(tail.entries, order, key=_order) :]

    def search(self, terms: Collection[str], order: Order = END, sender_id: str | None = None) -> Iterator[Turn]:
        """The turns before a place that have all these stems, newest first."""
        query, size = _search(self.log.db.dialect.name, sender_id is not None), _FIRST_PAGE
        values = {"wanted": search.tokens(self.log.channel_id, terms), "upto": self.upto, "sender": sender_id}
        while terms and (page := self._load(query, limit=size, **values, **_bound(order))):
            # The index holds short hashes, which two words may share.
            turns = (entry for entry in reversed(page) if isinstance(entry, Turn))
            yield from (turn for turn in turns if stems(turn.message.text).issuperset(terms))
            if len(page) < size:
                return
            order, size = page[0].order, min(2 * size, _LARGEST_PAGE)

    def dependents(self, keys: Iterable[str], order: Order, until: float) -> Iterator[tuple[Order, str]]:
        values = {"channel": self.log.channel_id, "until": until, **_bound(order)}
        for chunk in chunks(map(hashed, keys)):
            for at, seq, message_id in self.log.db.execute(_DEPENDENTS, {**values, "keys": chunk}).all():
                yield (at, seq), message_id

    def note_committed(self, old: Entry | None, new: Entry) -> None:
        for key in keys_of(old) if old else ():
            if (tail := self._tails.get(key)) and new.order >= tail.floor:
                del tail.entries[bisect_left(tail.entries, new.order, key=_order)]
        for key in keys_of(new):
            if (tail := self._tails.get(key)) and new.order >= tail.floor:
                insort(tail.entries, new, key=_order)
        self._remember(new)

    def empty_cache(self) -> None:
        self._tails, self._entries, self._turns, self.size = {}, {}, {}, 0

    def _page_before(self, key: str, tail: _Tail, order: Order, size: int) -> tuple[list[Entry], Order]:
        """Also returns the place from which the next page goes on."""
        page = self._load(_BEFORE, key=hashed(key), limit=size, **_bound(order))
        floor = page[0].order if len(page) == size else START
        if order == tail.floor and (order == END or self._tails.get(key) is tail):
            # A new list, since another scan may be part of the way through the old one.
            tail.entries, tail.floor = page + tail.entries, floor
        return page, floor

    def _load(self, query: Prepared, **values: object) -> list[Entry]:
        """Oldest first."""
        if self.size > _MOST_WHILE_READING:
            self.empty_cache()
        rows = groupby(sorted(self.log.fetch(query, values), key=itemgetter(0)), itemgetter(0))
        return sorted((self._entries.get(seq) or self._decode(list(parts)) for seq, parts in rows), key=_order)

    def _decode(self, parts: Sequence[Sequence[Any]]) -> Entry:
        seq, _, name, body, _, _, acts, is_revised = parts[0]
        event = decode_event(name, body, {part[4]: part[5] for part in parts if part[4]})
        if isinstance(event, Attendance | Gap | OptOut):
            return self._remember(Notice(event, (event.at, seq)))
        turn = cast(Turn, last_wording([((event.at, seq), event)]))
        if is_revised:
            turn = last_wording(self.about(turn.id)) or turn
        turn.acts = decode_acts(acts) if acts else ()
        return self._remember(turn)

    def _remember(self, entry: Entry) -> Entry:
        self._entries[entry.order[1]] = entry
        self.size += _OVERHEAD
        if isinstance(entry, Turn):
            self._turns[entry.id] = entry
            self.size += len(entry.message.text) + len(entry.message.tool.output if entry.message.tool else "")
        return entry


def newest_with(db: Connection, channel: Channel, terms: Collection[str], limit: int) -> list[Message]:
    log = Log.for_reading(db, channel)
    return [turn.message for turn in islice(StoredRecord(log, log.cursor).search(terms), limit)]


_order = attrgetter("order")


def _bound(order: Order) -> dict[str, float]:
    return {"at": order[0], "seq": min(order[1], LAST_ARRIVAL)}
