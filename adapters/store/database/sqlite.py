"""What is particular to SQLite: its pragmas and its locks."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from adapters.store.database.backend import LOCK_PATIENCE, QUOTING_TABLES
from adapters.store.errors import DamagedStoreError, StoreError
from core.errors import InputError

T = TypeVar("T")

FILE_NAME = "onrecord.db"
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
_WRITERS_PRAGMAS = (
    # SQLite's own waiting would hold up the loop, and tries too seldom to find the lock free during an import.
    "busy_timeout=0",
    # Each channel keeps changing the same few pages: these hold them for hundreds of channels, and copy them seldom.
    "cache_size=-10000",
    "wal_autocheckpoint=8000",
)
_MERGED_PAGES = 200  # of the search index, in one transaction
_CHECKPOINT_WAIT = 200  # milliseconds for which a checkpoint holds writes up while it waits for readers
_WAY_OUT = "move it away with its -wal file, then `onrecord restore` a backup or start afresh"
_TROUBLES = {
    sqlite3.SQLITE_BUSY: "is locked by another program: stop that program and try again",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: check its permissions, or set ONRECORD_HOME to another folder",
    sqlite3.SQLITE_CORRUPT: f"is damaged: {_WAY_OUT}",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full; make room on it",
    sqlite3.SQLITE_IOERR: "cannot be read or written: check the disk and its free space",
    sqlite3.SQLITE_NOTADB: f"is damaged, or is not a database: {_WAY_OUT}",
    sqlite3.SQLITE_READONLY: "cannot be written: check its permissions, or set ONRECORD_HOME to another folder",
}


def prepare_folder(home: Path) -> Path:
    with _writing_to(home):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def prepare_file(home: Path) -> Path:
    """Make the database's file, for its owner only. SQLite gives the files beside it the same permissions."""
    path = prepare_folder(home) / FILE_NAME
    with _writing_to(home):
        # Opening and closing a file that is there already would drop this process's locks on it.
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
        if path.is_file() and path.stat().st_mode & 0o077:
            path.chmod(path.stat().st_mode & 0o700)
    return path


@contextmanager
def sole_service(home: Path, advice: str = "stop it, or set ONRECORD_HOME to a different folder") -> Iterator[None]:
    """Keep a second service off this store, since both would answer. The lock goes when the process does."""
    path = prepare_file(home)
    lock = FileLock(path.with_suffix(".lock"), mode=0o600)
    with _writing_to(home):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"another `onrecord run` is using {path}: {advice}") from None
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


class Sqlite:
    """Implements `Backend`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path)
        # Left to itself the driver begins no transaction for DDL or reads, so we begin each one.
        options: dict[str, Any] = {"isolation_level": None, "timeout": LOCK_PATIENCE, "check_same_thread": False}
        self._engine = create_async_engine(
            URL.create("sqlite+aiosqlite", database=self.name), connect_args=options, hide_parameters=True
        )
        url = URL.create("sqlite", database=self.name)
        self._blocking_engine = create_engine(url, connect_args=options, hide_parameters=True, poolclass=NullPool)
        self._readers = create_engine(url, connect_args=options, hide_parameters=True, pool_size=2, max_overflow=-1)
        for engine in (self._engine.sync_engine, self._blocking_engine, self._readers):
            event.listen(engine, "connect", _set_pragmas)
        self.writer = _Writer(self._blocking_engine)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        async with self._engine.connect() as connection:
            await connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def blocking_snapshot(self) -> Iterator[Connection]:
        with self._readers.connect() as db:
            db.exec_driver_sql("BEGIN")
            yield db

    @contextmanager
    def blocking_transaction(self) -> Iterator[Connection]:
        with self._blocking_engine.begin() as db:
            db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db

    async def scrub(self, writing: asyncio.Lock) -> None:
        """Erased words are zeros already. What is left are their old frames in the write-ahead log."""
        async with writing:
            await asyncio.to_thread(self._rewrite_quoting_tables)
        deadline = time.monotonic() + LOCK_PATIENCE
        while True:
            await asyncio.to_thread(self._checkpoint, "PASSIVE")  # most of the copying, while writes go on
            async with writing:
                if await asyncio.to_thread(self._checkpoint, "TRUNCATE"):
                    return
            if time.monotonic() > deadline:
                raise StoreError(f"{self.path} {_TROUBLES[sqlite3.SQLITE_BUSY]}")
            await asyncio.sleep(2 * _CHECKPOINT_WAIT / 1000)

    async def compact_index(self, writing: asyncio.Lock) -> None:
        pages = -_MERGED_PAGES  # a negative number begins a merge of all segments, and a positive one continues it
        while True:
            async with writing:
                if not await asyncio.to_thread(self._merge, pages):
                    return
            pages = _MERGED_PAGES
            await asyncio.sleep(TURN)

    def _rewrite_quoting_tables(self) -> None:
        """A row that was once moved may have left a copy in its first page. Emptying a table zeroes all its pages."""
        with self._blocking_engine.begin() as db:
            # With foreign keys on, rows would be deleted one by one.
            for statement in ("PRAGMA foreign_keys=OFF", "PRAGMA temp_store=MEMORY", "BEGIN IMMEDIATE"):
                db.exec_driver_sql(statement)
            for table in QUOTING_TABLES:
                db.exec_driver_sql(f"CREATE TEMP TABLE kept_{table} AS SELECT * FROM {table}")
                db.exec_driver_sql(f"DELETE FROM {table}")
                db.exec_driver_sql(f"INSERT INTO {table} SELECT * FROM kept_{table}")

    def _checkpoint(self, mode: str) -> bool:
        """False if a reader or another process was in the way."""
        with self._blocking_engine.connect() as db:
            db.exec_driver_sql(f"PRAGMA busy_timeout={_CHECKPOINT_WAIT}")
            return not db.exec_driver_sql(f"PRAGMA wal_checkpoint({mode})").one()[0]

    def _merge(self, pages: int) -> bool:
        """False if there was nothing to merge, which FTS5 shows by changing fewer than two rows."""
        with self.blocking_transaction() as db:
            db.exec_driver_sql("INSERT INTO search (search, rank) VALUES ('merge', ?)", (pages,))
            return bool(db.exec_driver_sql("SELECT total_changes() >= 2").scalar())

    async def close(self) -> None:
        await self.writer.close()
        await self._engine.dispose()
        self._readers.dispose()

    def is_passing(self, error: Exception) -> bool:
        return False

    def explained(self, error: Exception) -> Exception:
        trouble = _TROUBLES.get(_code(error))
        kind = DamagedStoreError if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) else StoreError
        return kind(f"{self.path} {trouble}") if trouble else error


class _Writer:
    """Statements run on the event loop, and only what waits for the disk or a lock goes to a thread.

    Until its commit a transaction changes pages in memory, which takes far less than a trip to a thread and back.
    """

    _db: Connection

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._thread = ThreadPoolExecutor(1, "store")
        self._is_open = False

    async def begin(self, channel_keys: Collection[str]) -> None:
        if not self._is_open:
            self._db = await self._in_thread(self._engine.connect)
            self._is_open = True
            for pragma in _WRITERS_PRAGMAS:
                self._db.exec_driver_sql(f"PRAGMA {pragma}")
        deadline = time.monotonic() + LOCK_PATIENCE
        while True:
            try:
                self._db.exec_driver_sql("BEGIN IMMEDIATE")
                return
            except DBAPIError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            await asyncio.sleep(TURN / 5)

    async def run(self, work: Callable[[Connection], T], *, apart: bool) -> T:
        return await self._in_thread(lambda: work(self._db)) if apart else work(self._db)

    async def commit(self) -> None:
        await self._in_thread(self._db.commit)

    async def drop(self) -> None:
        if self._is_open:
            self._is_open = False
            await self._in_thread(self._db.invalidate)
            self._db.close()

    async def close(self) -> None:
        await self.drop()
        self._thread.shutdown()

    async def _in_thread(self, call: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, call)


def _set_pragmas(connection: Any, _: object) -> None:
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _code(error: Exception) -> int:
    return getattr(getattr(error, "orig", None), "sqlite_errorcode", 0) & 0xFF
