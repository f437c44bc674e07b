"""Named points in time that outlast a restart."""

import time
from math import inf

from sqlalchemy import Connection, delete, select, update

from adapters.store.database.privacy_tables import marks
from adapters.store.database.statements import insert_new
from adapters.store.database.transactions import Database

_SESSION = "session "  # begins the name of each signed-in browser's mark, whose time is when it ends


def get(db: Connection, name: str) -> float | None:
    at: float | None = db.scalar(select(marks.c.at).filter_by(name=name))
    return at


def put(db: Connection, name: str, at: float, *, replace: bool = True) -> None:
    db.execute(insert_new(db, marks).values(name=name, at=at))
    if replace:
        db.execute(update(marks).filter_by(name=name).values(at=at))


def drop(db: Connection, prefix: str, *, until: float) -> None:
    """Those whose names begin with `prefix`, and whose time is not after `until`."""
    db.execute(delete(marks).where(marks.c.name.startswith(prefix, autoescape=True), marks.c.at <= until))


class Sessions:
    """The browsers that are signed in to the dashboard."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_open(self, name: str) -> bool:
        return (await self._database.look_up(lambda db: get(db, _SESSION + name)) or 0) >= time.time()

    async def open(self, name: str, seconds: float, *, replacing: str) -> None:
        def write(db: Connection) -> None:
            drop(db, _SESSION, until=time.time())
            drop(db, _SESSION + replacing, until=inf)
            put(db, _SESSION + name, time.time() + seconds)

        await self._database.write(write)

    async def close(self, name: str = "") -> None:
        """Without a name, all of them."""
        await self._database.write(lambda db: drop(db, _SESSION + name, until=inf))
