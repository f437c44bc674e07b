"""How far a channel's record has got through its log."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, delete, func, or_, select, update

from adapters.store.database import tables
from adapters.store.database.prepared import Prepared
from adapters.store.database.record_tables import filings, needs, people, readings, rereads
from adapters.store.database.statements import insert_new
from adapters.store.database.tables import channels, findings
from adapters.store.log.encoding import MESSAGE
from adapters.store.log.entries import Log
from core.events import Channel
from core.readers.reading import READER_VERSION
from core.record.entries import START, Order


class Progress(NamedTuple):
    """The columns of `channels` with these names."""

    id: int = 0
    head: int = 0
    cursor: int = 0
    reader_version: int = 0
    reread_upto: int | None = None
    record_revision: int = 0
    horizon_at: float | None = None
    horizon_seq: int | None = None

    @property
    def is_outdated(self) -> bool:
        """Whether an earlier reader made the record."""
        return self.cursor > 0 and self.reader_version < READER_VERSION

    @property
    def filed(self) -> int:
        """The record holds every event up to this number."""
        return self.cursor if self.reread_upto is None else self.reread_upto

    @property
    def horizon(self) -> Order:
        return START if self.horizon_at is None else (self.horizon_at, self.horizon_seq or 0)


_log = tables.log.c
_PROGRESS = Prepared(select(*(channels.c[name] for name in Progress._fields)).where(channels.c.key == bindparam("key")))
_MOVE = Prepared(
    update(channels).where(channels.c.id == bindparam("channel"), channels.c.record_revision == bindparam("was"))
)
_WAITING = Prepared(
    select(rereads.c.seq, _log.message_id)
    .join_from(rereads, tables.log, (rereads.c.channel_id == _log.channel_id) & (rereads.c.seq == _log.seq))
    .where(rereads.c.channel_id == bindparam("channel"))
    .order_by(rereads.c.seq)
    .limit(bindparam("limit"))
)


def progress_of(db: Connection, channel: Channel) -> Progress:
    return Progress(*next(iter(_PROGRESS.rows(db, {"key": channel.key})), ()))


def move(db: Connection, old: Progress, *, cursor: int, reread_upto: int | None, horizon: Order) -> bool:
    """False if another process or an erasure has changed the record since `old` was read."""
    values = {
        "channel": old.id,
        "was": old.record_revision,
        "record_revision": old.record_revision + 1,
        "reader_version": READER_VERSION,
        "cursor": cursor,
        "reread_upto": reread_upto,
        "horizon_at": horizon[0],
        "horizon_seq": horizon[1],
    }
    return _MOVE.run(db, values) > 0


def outdate_steps(log: Log) -> None:
    """Have every process drop what it holds of the record, and redo any step that it is in the middle of."""
    log.db.execute(update(channels).filter_by(id=log.channel_id).values(record_revision=channels.c.record_revision + 1))


def start_over(db: Connection, old: Progress) -> None:
    """Empty the record, so that the log is read into it again. The findings stay, until they are judged again."""
    if move(db, old, cursor=old.cursor, reread_upto=0, horizon=START):
        for table in (filings, readings, needs, people):
            db.execute(delete(table).filter_by(channel_id=old.id))
        judged = select(findings.c.channel_id, findings.c.message_seq).filter_by(channel_id=old.id).distinct()
        db.execute(insert_new(db, rereads).from_select(["channel_id", "seq"], judged))


def unfinished(db: Connection) -> dict[Channel, int]:
    """The channels with messages to read again, and how many entries of each log are still to be read."""
    row, is_outdated = channels.c, channels.c.reader_version < READER_VERSION
    left = row.cursor - case((is_outdated, 0), else_=func.coalesce(row.reread_upto, row.cursor))
    owes = select(rereads.c.seq).where(rereads.c.channel_id == row.id).exists()
    query = select(row.platform, row.workspace, row.platform_id, row.name, left).where(or_(left > 0, owes))
    return {Channel(platform=p, workspace=w, id=i, name=name): n for p, w, i, name, n in db.execute(query)}


def reread(log: Log, numbers: Iterable[int]) -> None:
    if rows := [{"channel_id": log.channel_id, "seq": seq} for seq in numbers]:
        log.db.execute(insert_new(log.db, rereads), rows)


def reread_between(log: Log, since: float, until: float, upto: int) -> None:
    """The messages of a period, among the log's first `upto` entries."""
    these = select(_log.channel_id, _log.seq).filter_by(channel_id=log.channel_id, type=MESSAGE)
    these = these.where(_log.at.between(since, until), _log.seq + 0 <= upto)
    log.db.execute(insert_new(log.db, rereads).from_select(["channel_id", "seq"], these))


def waiting_rereads(log: Log, limit: int) -> dict[int, str]:
    """The ids of the messages, by their numbers in the log."""
    return {row[0]: row[1] for row in _WAITING.rows(log.db, {"channel": log.channel_id, "limit": limit})}
