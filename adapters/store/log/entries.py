"""One channel's log, within one transaction."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, Self, TypeVar

from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, func, insert, select, update

from adapters.store.database.prepared import Prepared
from adapters.store.database.statements import insert_new
from adapters.store.database.tables import channels, log, words
from adapters.store.log.encoding import (
    EVENT_LAYOUTS,
    FINDING,
    MESSAGE,
    Encoded,
    decode_event,
    encode_event,
    encode_finding,
    person_of,
)
from adapters.store.trail import chain
from core.events import Channel, Event, Message, is_standing
from core.findings import Finding

T = TypeVar("T")
Query = Select[Any] | Prepared

# Well within what any database allows of one statement's parameters.
_CHUNK = 500
_BESIDE_MESSAGES = [name for name in EVENT_LAYOUTS if name != MESSAGE]

HERE = log.c.channel_id == bindparam("channel")
ENTRIES = select(log.c.seq, log.c.id, log.c.type, log.c.body, words.c.slot, words.c.text).outerjoin_from(
    log, words, and_(words.c.channel_id == log.c.channel_id, words.c.seq == log.c.seq)
)

# Building a statement costs more than running it, so those that every event needs are built once.
_PLACE = select(channels.c.id, channels.c.head, channels.c.cursor, channels.c.tip).where(
    channels.c.key == bindparam("key")
)
_PLACE_LOCKED = Prepared(_PLACE.with_for_update(key_share=True))
_MOVE_HEAD = Prepared(update(channels).where(channels.c.id == bindparam("channel")))
_KNOWN_ONE = Prepared(select(log.c.key).where(HERE, log.c.key == bindparam("key")))
_KNOWN = select(log.c.key).where(HERE, log.c.key.in_(bindparam("keys", expanding=True)))
EVENTS_ONLY = [log.c.type != name for name in (FINDING, chain.RECEIPT, chain.ERASED)]
_STRETCH = ENTRIES.where(HERE, log.c.seq.between(bindparam("first"), bindparam("last")), *EVENTS_ONLY)
_BETWEEN = Prepared(_STRETCH)
_earlier = log.alias("earlier").c
# The number is compared as an expression, so that the planner keeps to the index on message ids.
_NAMED_EARLIER = select(_earlier.seq).where(
    _earlier.channel_id == log.c.channel_id, _earlier.message_id == log.c.message_id, _earlier.seq + 0 < log.c.seq
)
_BATCH = Prepared(_STRETCH.add_columns(and_(log.c.type == MESSAGE, ~_NAMED_EARLIER.exists()).label("is_first")))
_SPOKEN = HERE, log.c.type == MESSAGE
_EDGE = (
    select(log.c.at, log.c.seq)
    .where(*_SPOKEN)
    .order_by(log.c.at.desc(), log.c.seq.desc())
    .offset(bindparam("newer"))
    .limit(2)
)
_AT = bindparam("at", type_=log.c.at.type)
_FROM_EDGE = Prepared(ENTRIES.where(*_SPOKEN, log.c.at >= _AT, (log.c.at > _AT) | (log.c.seq >= bindparam("seq"))))
_AROUND = ENTRIES.where(HERE, log.c.type.in_(_BESIDE_MESSAGES), log.c.at >= _AT)
_STANDING = ENTRIES.where(HERE, log.c.standing, log.c.type.in_(_BESIDE_MESSAGES))
_INSERT_ENTRIES = Prepared(insert(log))
_INSERT_WORDS = Prepared(insert(words))


class Entry(NamedTuple):
    seq: int
    row: int
    event: Event


def chunks(items: Iterable[T]) -> Iterator[list[T]]:
    listed = list(items)
    return (listed[start : start + _CHUNK] for start in range(0, len(listed), _CHUNK))


def message_keys(message_ids: Iterable[str]) -> list[str]:
    return [f"message:{message_id}" for message_id in message_ids]


class Log:
    def __init__(self, db: Connection, channel_id: int, head: int, cursor: int, tip: bytes) -> None:
        self.db = db
        self.channel_id = channel_id
        self.head = head
        self.cursor = cursor
        self.tip = tip

    @classmethod
    def for_reading(cls, db: Connection, channel: Channel) -> Self:
        """A channel that we do not know has an empty log."""
        return cls(db, *(db.execute(_PLACE, {"key": channel.key}).first() or (0, 0, 0, b"")))

    @classmethod
    def for_writing(cls, db: Connection, channel: Channel) -> Self:
        """Hold the channel's lock until the transaction ends. A channel that we do not know is added."""
        if places := _PLACE_LOCKED.rows(db, {"key": channel.key}):
            return cls(db, *places[0])
        identity = {"platform": channel.platform, "workspace": channel.workspace, "platform_id": channel.id}
        row = {"key": channel.key, "name": channel.name, "tip": chain.start(channel.key), **identity}
        db.execute(insert_new(db, channels), row)
        return cls.for_writing(db, channel)

    def append(self, events: Sequence[Event], *, imported: bool = False) -> int:
        """Add the events that are not here yet, and return how many those were."""
        fresh: dict[str, Event] = {}
        for event in events:
            fresh.setdefault(event.key, event)
        for key in self.known(fresh):
            del fresh[key]
        self._insert([(encode_event(event), _event_columns(event, imported)) for event in fresh.values()])
        return len(fresh)

    def known(self, keys: Collection[str]) -> list[str]:
        """Those of the keys that are in the log."""
        here = {"channel": self.channel_id}
        if len(keys) == 1:
            return [key for key in keys if _KNOWN_ONE.rows(self.db, {**here, "key": key})]
        return [key for chunk in chunks(keys) for key in self.db.scalars(_KNOWN, {**here, "keys": chunk})]

    def append_findings(self, findings: Sequence[Finding], quiet: Collection[str]) -> range:
        """Add a revision of each, and return the numbers that they got."""
        numbers = range(self.head + 1, self.head + 1 + len(findings))
        self._insert(
            [
                (encode_finding(finding), _finding_columns(finding, seq, finding.message_id in quiet))
                for seq, finding in zip(numbers, findings, strict=True)
            ]
        )
        return numbers

    def append_receipt(self, body: str) -> None:
        columns = {"key": f"{chain.RECEIPT}:{self.head + 1}", "at": time.time(), "message_id": None, "person_id": None}
        self._insert([(Encoded(chain.RECEIPT, body, []), {**columns, "standing": False, "imported": False})])

    def credit_edits(self, message: Message, numbers: Collection[int]) -> None:
        """An edit does not say whose words it holds, and may arrive before the message that does."""
        these = and_(words.c.channel_id == self.channel_id, words.c.seq.in_(numbers), words.c.person_id.is_(None))
        self.db.execute(update(words).where(these).values(person_id=message.sender.id))

    def between(self, first: int, last: int) -> list[Entry]:
        return self.entries(_BETWEEN, first=first, last=last)

    def batch(self, first: int, last: int) -> tuple[list[Entry], list[str]]:
        """Like `between`, with the ids of the messages among them that no earlier entry names."""
        rows = self.fetch(_BATCH, {"first": first, "last": last})
        entries, firsts = _decoded(rows), {row[0] for row in rows if row[6]}
        return entries, [event.id for seq, _, event in entries if seq in firsts and isinstance(event, Message)]

    def where(self, *conditions: ColumnElement[bool]) -> list[Entry]:
        return self.entries(ENTRIES.where(HERE, *conditions))

    def entries(self, query: Query, **values: object) -> list[Entry]:
        """The events that a query built on ENTRIES finds, in order of arrival."""
        return _decoded(self.fetch(query, values))

    def rows(self, query: Query, values: dict[str, object]) -> Iterator[tuple[Sequence[Any], dict[str, str]]]:
        return _with_words(self.fetch(query, values))

    def fetch(self, query: Query, values: dict[str, object]) -> Sequence[Sequence[Any]]:
        values = {"channel": self.channel_id, **values}
        return query.rows(self.db, values) if isinstance(query, Prepared) else self.db.execute(query, values).all()

    def standing(self) -> list[Entry]:
        return self.entries(_STANDING)

    def newest(self, count: int) -> list[Event]:
        """The newest messages, what happened around them, and all that stands."""
        places = self.db.execute(_EDGE, {"channel": self.channel_id, "newer": count - 1}).all()
        if len(places) < 2:
            return [entry.event for entry in self.between(1, self.head)]
        at, seq = places[0]
        found = *self.entries(_FROM_EDGE, at=at, seq=seq), *self.entries(_AROUND, at=at), *self.standing()
        by_number = {entry.seq: entry.event for entry in found}
        return [by_number[seq] for seq in sorted(by_number)]

    def time_before_newest(self, count: int, since: float) -> float | None:
        """When the message before the newest `count` was sent, if that was from `since` on."""
        times = select(log.c.at).where(log.c.channel_id == self.channel_id, log.c.type == MESSAGE, log.c.at >= since)
        at: float | None = self.db.scalar(times.order_by(log.c.at.desc()).offset(count).limit(1))
        return at

    def count_messages(self) -> int:
        query = select(func.count()).where(log.c.channel_id == self.channel_id, log.c.type == MESSAGE)
        return self.db.scalar(query) or 0

    def _insert(self, entries: list[tuple[Encoded, dict[str, object]]]) -> None:
        if not entries:
            return
        rows: list[dict[str, object]] = []
        texts: list[dict[str, object]] = []
        now = time.time()
        for encoded, columns in entries:
            self.head += 1
            place = {"channel_id": self.channel_id, "seq": self.head}
            rows.append({**place, **columns, "type": encoded.type, "body": encoded.body, "recorded_at": now})
            texts += ({**place, **part._asdict()} for part in encoded.words)
        self.tip = chain.extend(self.tip, rows, texts)
        _INSERT_ENTRIES.run(self.db, *rows)
        _INSERT_WORDS.run(self.db, *texts)
        _MOVE_HEAD.run(self.db, {"channel": self.channel_id, "head": self.head, "tip": self.tip})


def _with_words(rows: Iterable[Sequence[Any]]) -> Iterator[tuple[Sequence[Any], dict[str, str]]]:
    # Sorted here: given ORDER BY seq, a planner walks the whole channel in that order instead of a narrower index.
    for _, group in groupby(sorted(rows, key=itemgetter(0)), itemgetter(0)):
        parts: list[Sequence[Any]] = list(group)
        yield parts[0][:4], {part[4]: part[5] for part in parts if part[4]}


def _decoded(rows: Iterable[Sequence[Any]]) -> list[Entry]:
    return [Entry(seq, row, decode_event(name, body, text)) for (seq, row, name, body), text in _with_words(rows)]


def _event_columns(event: Event, imported: bool) -> dict[str, object]:
    person = person_of(event)
    return {
        "key": event.key,
        "at": event.at,
        "message_id": event.id if isinstance(event, Message) else getattr(event, "message_id", None),
        "person_id": person and person.id,
        "standing": is_standing(event),
        "imported": imported,
    }


def _finding_columns(finding: Finding, seq: int, imported: bool) -> dict[str, object]:
    return {
        "key": f"finding:{finding.id}:{seq}",
        "at": finding.at,
        "message_id": finding.message_id,
        "person_id": finding.sender_id,
        "standing": False,
        "imported": imported,
    }
