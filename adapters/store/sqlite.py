"""What is particular to SQLite: its file, its pragmas and its locks."""

import asyncio
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy
from filelock import FileLock, Timeout
from sqlalchemy import URL, Engine, NullPool, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from core.errors import InputError

FILE_NAME = "onrecord.db"
LOCK_PATIENCE = 30.0
# A writer asks for the lock more often than this, so a process that pauses so long between commits starves nobody.
TURN = 0.015

_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",
    "foreign_keys=ON",
    "journal_size_limit=67108864",
    "secure_delete=ON",
)
_TROUBLES = {
    sqlite3.SQLITE_BUSY: "is locked by another program: stop that program and try again",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: check its permissions, or set ONRECORD_HOME to another folder",
    sqlite3.SQLITE_CORRUPT: "is damaged: restore a backup, or move it away to start afresh",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be read or written: check the disk and its free space",
    sqlite3.SQLITE_NOTADB: "is damaged, or is not a database: restore a backup, or move it away to start afresh",
    sqlite3.SQLITE_READONLY: "cannot be written: check its permissions, or set ONRECORD_HOME to another folder",
}


def prepare_file(home: Path) -> Path:
    """Make the database's file, for its owner only. SQLite gives the files beside it the same permissions."""
    path = home / FILE_NAME
    with _writing_to(home):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Opening and closing a file that is there already would drop this process's locks on it.
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
        if path.is_file() and path.stat().st_mode & 0o077:
            path.chmod(path.stat().st_mode & 0o700)
    return path


@contextmanager
def sole_service(home: Path) -> Iterator[None]:
    """Keep a second service off this store, since both would answer. The lock goes when the process does."""
    path = prepare_file(home)
    lock = FileLock(path.with_suffix(".lock"), mode=0o600)
    with _writing_to(home):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"another `onrecord run` is using {path}: stop it, or set ONRECORD_HOME to a different folder"
            ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _writing_to(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot keep data in {home} ({cause}): set ONRECORD_HOME to a writable folder") from error


def create_engine(path: Path) -> AsyncEngine:
    engine = create_async_engine(
        URL.create("sqlite+aiosqlite", database=str(path)),
        # Left to itself the driver begins no transaction for DDL or reads, so we begin each one.
        connect_args={"isolation_level": None, "timeout": LOCK_PATIENCE},
        hide_parameters=True,
    )

    @event.listens_for(engine.sync_engine, "connect")
    def set_pragmas(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        for pragma in _PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine


def create_blocking_engine(path: Path) -> Engine:
    """For long reads, in a thread of their own."""
    return sqlalchemy.create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"isolation_level": None, "timeout": LOCK_PATIENCE},
        hide_parameters=True,
        poolclass=NullPool,
    )


async def scrub(connection: AsyncConnection, path: Path) -> None:
    """Rewrite the file, and empty the write-ahead log, whose old frames hold what has since been deleted."""
    # Even with secure_delete, a row that was once moved to another page can leave a copy in the first.
    await connection.exec_driver_sql("VACUUM")
    outcome = await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    if outcome.one()[0]:
        raise InputError(f"{path} {_TROUBLES[sqlite3.SQLITE_BUSY]}")


async def connect_writer(engine: AsyncEngine) -> AsyncConnection:
    connection = await engine.connect()
    # SQLite's own waiting backs off to ten tries a second, which would seldom find the lock free during an import.
    await connection.exec_driver_sql("PRAGMA busy_timeout=5")
    return connection


async def begin_reading(connection: AsyncConnection) -> None:
    await connection.exec_driver_sql("BEGIN")


async def begin_writing(connection: AsyncConnection) -> None:
    deadline = time.monotonic() + LOCK_PATIENCE
    while True:
        try:
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
            return
        except DBAPIError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        await asyncio.sleep(TURN / 5)


def explained(error: Exception, path: Path) -> Exception:
    """A fault of the file or the disk as one line for the operator; any other error as it is."""
    trouble = _TROUBLES.get(_code(error))
    return InputError(f"{path} {trouble}") if trouble else error


def _code(error: Exception) -> int:
    return getattr(getattr(error, "orig", None), "sqlite_errorcode", 0) & 0xFF
