"""A look at a store that creates, migrates and changes nothing. It blocks."""

import sqlite3
import time
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine, func, inspect, select, text
from sqlalchemy.exc import DBAPIError

from adapters.store.database import schema, sqlite
from adapters.store.database.tables import channels
from core.errors import InputError

_BUSY_SECONDS = 3
_STEPS_BETWEEN_LOOKS_AT_THE_CLOCK = 10_000
_MAY_WRITE = text(
    "SELECT current_setting('transaction_read_only') = 'off' AND has_schema_privilege(current_schema(), 'CREATE')"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Inspection:
    name: str
    is_empty: bool = False
    is_current: bool = False
    channels: int = 0
    is_partly_read: bool = False  # the search for damage ran out of time


def inspect_file(path: Path, *, seconds: float) -> Inspection:
    # Even a reader leaves a write-ahead log behind it, unless it is told that nobody writes.
    how = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"

    def connect() -> sqlite3.Connection:
        return sqlite3.connect(f"{path.resolve().as_uri()}?{how}", _BUSY_SECONDS, uri=True)

    try:
        with create_engine("sqlite://", creator=connect, poolclass=NullPool).connect() as db:
            is_current = schema.is_current(db, str(path))
            return _inspection(db, str(path), is_current=is_current, is_partly_read=not _is_sound(db, path, seconds))
    except DBAPIError as error:
        raise sqlite.Sqlite(path).explained(error) from None


def _is_sound(db: Connection, path: Path, seconds: float) -> bool:
    """False if there was not the time to tell."""
    deadline, driver = time.monotonic() + seconds, db.connection.driver_connection
    assert driver
    driver.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS_BETWEEN_LOOKS_AT_THE_CLOCK)
    try:
        verdict = db.exec_driver_sql("PRAGMA quick_check(1)").scalar()
    except DBAPIError:
        if time.monotonic() > deadline:
            return False
        raise
    finally:
        driver.set_progress_handler(None, 0)
    if verdict != "ok":
        # SQLite reports as a row what elsewhere it raises.
        damage = sqlite3.DatabaseError(verdict)
        damage.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise DBAPIError(None, None, damage)
    return True


def inspect_postgres(url: str) -> Inspection:
    from adapters.store.database.postgres import Postgres

    server = Postgres(url)
    try:
        with server.blocking_snapshot() as db:
            if not db.scalar(_MAY_WRITE):
                raise InputError(
                    f"{server.name} does not let this user create tables: "
                    "make the user the database's owner, and use the primary server"
                )
            return _inspection(db, server.name, is_current=schema.is_current(db, server.name))
    except DBAPIError as error:
        raise server.explained(error) from None


def _inspection(db: Connection, name: str, *, is_current: bool, is_partly_read: bool = False) -> Inspection:
    if not inspect(db).has_table(channels.name):
        return Inspection(name=name, is_empty=True)
    count = db.scalar(select(func.count()).select_from(channels)) or 0
    return Inspection(name=name, is_current=is_current, channels=count, is_partly_read=is_partly_read)
