"""An SQLite store as files: copy it while it is in use, and make way for another."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import cast

from sqlalchemy import Connection

from adapters.store.database.transactions import Database
from core.errors import InputError

_COMPANIONS = ("-wal", "-shm", "-journal")
_OWN_TABLES = (
    "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'alembic_version' AND name NOT GLOB 'search_*'"
)


async def copy_pages(database: Database, target: Path) -> None:
    """From one snapshot, which holds up no writer."""

    def copy(db: Connection) -> None:
        try:
            with closing(sqlite3.connect(target)) as copied:
                cast(sqlite3.Connection, db.connection.driver_connection).backup(copied)
        except sqlite3.Error as error:
            raise InputError(f"cannot copy {database.name}: {error}") from None

    await database.read_apart(copy)


def is_open_elsewhere(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as db:
            # In this mode even an idle connection of someone else's is in the way.
            db.execute("PRAGMA locking_mode=EXCLUSIVE")
            db.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False


def is_empty(path: Path) -> bool:
    """A file that cannot be read may still hold much."""
    try:
        with closing(sqlite3.connect(path)) as db:
            names = [name.replace('"', '""') for (name,) in db.execute(_OWN_TABLES)]
            return not any(db.execute(f'SELECT 1 FROM "{name}" LIMIT 1').fetchone() for name in names)
    except sqlite3.Error:
        return False


def files_of(path: Path) -> list[Path]:
    """The database comes last: a log that was left behind would be played into its successor."""
    return [each for each in (*(path.with_name(path.name + end) for end in _COMPANIONS), path) if each.exists()]
