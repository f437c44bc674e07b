"""The work that waits in the store, whoever left it there. It is asked for several times a second."""

import time
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Select, bindparam, literal_column, select, union_all

from adapters.store.database.record_tables import withheld
from adapters.store.database.tables import channels, outbox
from adapters.store.database.transactions import Database
from adapters.store.database.worker_tables import recordings, roster_changes
from adapters.store.log.entries import Log
from core.events import Channel


@dataclass(slots=True)
class PendingWork:
    """All but the first are channels' keys."""

    roster_changes: set[str] = field(default_factory=set)
    replies: set[str] = field(default_factory=set)
    recordings: set[str] = field(default_factory=set)
    unjudged: set[str] = field(default_factory=set)


def _listing(kind: str, key: Any) -> Select[Any]:
    return select(literal_column(f"'{kind}'"), key)


_BY_INDEX = (
    _listing("roster_changes", roster_changes.c.subject).where(roster_changes.c.revision > bindparam("revision")),
    _listing("replies", channels.c.key).join_from(outbox, channels).where(outbox.c.due_at.between(0, bindparam("now"))),
    _listing("recordings", recordings.c.channel_key),
    _listing("unjudged", channels.c.key).join_from(withheld, channels).where(withheld.c.until <= bindparam("now")),
)
_QUICK = union_all(*_BY_INDEX)
_FULL = union_all(*_BY_INDEX, _listing("unjudged", channels.c.key).where(channels.c.cursor < channels.c.head))


async def pending_work(database: Database, *, revision: int, unjudged: bool) -> PendingWork:
    """Finding the unjudged takes a pass over every channel."""

    def read(db: Connection) -> PendingWork:
        found = PendingWork()
        for kind, key in db.execute(_FULL if unjudged else _QUICK, {"revision": revision, "now": time.time()}):
            getattr(found, kind).add(key)
        return found

    return await database.read(read)


async def is_judged(database: Database, channel: Channel) -> bool:
    """Asked as a write, so that it comes after the events that are being committed there."""

    def ask(db: Connection) -> bool:
        log = Log.for_writing(db, channel)
        return log.cursor == log.head

    return await database.write(ask, channel=channel)
