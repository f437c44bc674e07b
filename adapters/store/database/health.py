"""Whether the store can take events, for `/healthz` and the metrics."""

import os
import shutil
import time

from sqlalchemy import Connection, delete, insert, select

from adapters.store.database.privacy_tables import marks
from adapters.store.database.tables import channels
from adapters.store.database.transactions import Database
from adapters.store.errors import DamagedStoreError, StoreError

_ROOM = 1024 * 1024  # bytes; more than a failed write leaves free


async def check_health(database: Database) -> None:
    """Raise StoreError unless it is in order. After a fault, it takes a trial write to show that it is again."""
    if isinstance(database.fault, DamagedStoreError):
        raise DamagedStoreError(*database.fault.args)
    await database.read(lambda db: db.scalar(select(channels.c.id).limit(1)))
    if database.path and shutil.disk_usage(database.path.parent).free < _ROOM:
        raise StoreError(f"the disk that holds {database.name} is full")
    if database.fault:
        await database.write(_try_writing)
        database.fault = None


def _try_writing(db: Connection) -> None:
    db.execute(insert(marks).values(name="trial", at=time.time(), filler=os.urandom(_ROOM)))
    db.execute(delete(marks).filter_by(name="trial"))
