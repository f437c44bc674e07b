"""One order for the changes to all findings, whichever process made them.

The log's ids will not do, since on PostgreSQL they do not commit in order. So findings are numbered after they have
committed, by one transaction at a time. A finding that changes again moves to the end, and is seen as it now stands.
"""

import asyncio
import time
from collections.abc import AsyncGenerator
from functools import partial
from math import inf
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from adapters.store.database.api_tables import feed_positions, findings
from adapters.store.database.statements import insert_new
from adapters.store.database.transactions import Database
from adapters.store.log.browsing import Keys, findings_at, within
from core.findings import Finding

_FEED = "feed"
_NUMBERED_AT_ONCE = 1000

_found = findings.c
_UNNUMBERED = select(_found.channel_id, _found.id, _found.seq).where(_found.position.is_(None))
_STATE = select(
    select(feed_positions.c.position).filter_by(holder=_FEED).scalar_subquery(),
    _UNNUMBERED.exists(),
)
_NUMBER = update(findings).where(_found.channel_id == bindparam("channel"), _found.id == bindparam("finding"))
_READ_AT_ONCE = 200
_SEARCHED_AT_ONCE = 20_000


class Change(NamedTuple):
    position: int
    finding: Finding


async def feed_head(database: Database) -> int:
    """The position of the last change that has committed. It writes only if there is one to number."""
    head, is_behind = await database.read(lambda db: db.execute(_STATE).one())
    while is_behind:
        head, is_behind = await database.write(_number)
    return head or 0


def changes_between(db: Connection, after: int, upto: int, keys: Keys, limit: int) -> list[Change]:
    stretch = select(_found.channel_id, _found.id, _found.position).where(_found.position.between(after + 1, upto))
    # As an expression, or the planner would walk a channel's whole past for its few newest findings.
    rows = db.execute(stretch.where(*within(_found.channel_id + 0, keys)).order_by(_found.position).limit(limit)).all()
    positions = {(row.channel_id, row.id): row.position for row in rows}
    return [Change(positions[place], finding) for place, finding in findings_at(db, list(positions)).items()]


def held_position(db: Connection, holder: str, *, at_first: int) -> int:
    """Locked until the transaction ends."""
    db.execute(insert_new(db, feed_positions).values(holder=holder, position=at_first))
    query = select(feed_positions.c.position).filter_by(holder=holder).with_for_update()
    position: int = db.execute(query).scalar_one()
    return position


def move_position(db: Connection, holder: str, position: int) -> None:
    db.execute(update(feed_positions).filter_by(holder=holder).values(position=position))


def _number(db: Connection) -> tuple[int, bool]:
    head = held_position(db, _FEED, at_first=0)
    # A row that is locked is about to be replaced, and waiting for it could deadlock.
    rows = db.execute(_UNNUMBERED.limit(_NUMBERED_AT_ONCE).with_for_update(skip_locked=True)).all()
    numbered = [
        {"channel": row.channel_id, "finding": row.id, "position": position}
        for position, row in enumerate(sorted(rows, key=lambda row: (row.channel_id, row.seq)), head + 1)
    ]
    if numbered:
        db.execute(_NUMBER, numbered)
        move_position(db, _FEED, head + len(rows))
    return head + len(rows), len(rows) == _NUMBERED_AT_ONCE


class Feed:
    """Findings as they appear and change.

    It asks the store once in each `glance` seconds however many follow it, and not at all while nobody does.
    """

    def __init__(self, database: Database, *, glance: float = 0.2) -> None:
        self._database = database
        self._glance = glance
        self._looking = asyncio.Lock()
        self._looked_at = -inf
        self._head = 0

    async def head(self) -> int:
        """The position of the last change."""
        return await feed_head(self._database)

    async def next_head(self) -> int:
        """The same, at the next glance."""
        asked_at = time.monotonic()
        async with self._looking:
            if self._looked_at < asked_at:
                await asyncio.sleep(self._looked_at + self._glance - time.monotonic())
                self._head = await self.head()
                self._looked_at = time.monotonic()
        return self._head

    async def follow(self, after: int, keys: Keys = None) -> AsyncGenerator[list[Change]]:
        """The changes past a position in these channels, for ever. A glance that finds none gives an empty list."""
        while True:
            head = await self.next_head()
            if head <= after:
                yield []
            while after < head:
                upto = min(head, after + _SEARCHED_AT_ONCE)
                read = partial(changes_between, after=after, upto=upto, keys=keys, limit=_READ_AT_ONCE)
                changes = await self._database.read(read)
                after = changes[-1].position if len(changes) == _READ_AT_ONCE else upto
                yield changes
