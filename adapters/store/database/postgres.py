"""What is particular to PostgreSQL: its connections and its locks."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager, contextmanager
from typing import Any, TypeVar

from sqlalchemy import ARRAY, Connection, NullPool, any_, bindparam, create_engine, event, func, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from adapters.store.database.backend import LOCK_PATIENCE, QUOTING_TABLES
from adapters.store.database.postgres_address import address_of
from adapters.store.database.schema import every_table
from adapters.store.database.tables import channels
from adapters.store.database.text import AnyText
from adapters.store.errors import DamagedStoreError, StoreError
from core.errors import InputError

T = TypeVar("T")

_DRIVER = "postgresql+psycopg://"
_READERS = 4
_VACUUM_WAIT = 0.2  # seconds
_DEADLOCK, _LOCKED, _TOO_LARGE = "40P01", "55P03", "54000"
_BUSY = "is locked by another program: stop that program and try again"
_TROUBLES = {
    _LOCKED: _BUSY,
    "25006": "is read-only: point ONRECORD_DATABASE_URL at the primary server",
    "42501": "does not let this user read, write or create its tables: make the user the database's owner",
    "53100": "cannot grow: the disk is full",
    "58030": "cannot be read or written: check the server's disk",
    "XX001": "is damaged: restore a backup",
    "XX002": "is damaged: run REINDEX DATABASE, or restore a backup",
}

# Always in one order, so that two groups of writes never wait for each other.
_LOCK_CHANNELS = (
    select(channels.c.id)
    .where(channels.c.key == any_(bindparam("keys", type_=ARRAY(AnyText))))
    .order_by(channels.c.id)
    .with_for_update(key_share=True)
)
_LOCK_THE_REST = select(func.pg_advisory_xact_lock(int.from_bytes(b"OnRecord")))
_SEES_THE_PAST = text(
    "SELECT pg_snapshot_xmin(pg_current_snapshot()) < CAST(:now AS xid8) OR EXISTS ("
    " SELECT FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'"
    " AND age(backend_xmin) > age(CAST(CAST(:now AS xid8) AS xid)))"
)
# See migration 0010. The newest table may hold the dead rows of writes that were rolled back.
_TO_SCRUB = text(
    "SELECT 'texts_' || part FROM (SELECT part FROM texts_to_scrub WHERE xact < CAST(:now AS xid8)"
    " UNION SELECT part_of(last_value) FROM text_ids) AS parts WHERE to_regclass('texts_' || part) IS NOT NULL"
)
_SCRUBBED = text("DELETE FROM texts_to_scrub WHERE xact < CAST(:now AS xid8)")


class Postgres:
    """Implements `Backend`."""

    path = None

    def __init__(self, url: str) -> None:
        address = address_of(url)
        self.name = address.name
        common: dict[str, Any] = {"connect_args": address.parameters, "hide_parameters": True}
        reading = {"isolation_level": "REPEATABLE READ", **common}
        self._readers = create_async_engine(_DRIVER, pool_size=_READERS, max_overflow=0, pool_timeout=None, **reading)
        self._blocking_engine = create_engine(_DRIVER, poolclass=NullPool, **reading)
        self._thread_readers = create_engine(_DRIVER, pool_size=2, max_overflow=-1, **reading)
        self._writers = create_async_engine(_DRIVER, poolclass=NullPool, isolation_level="READ COMMITTED", **common)
        for engine in (
            self._readers.sync_engine,
            self._blocking_engine,
            self._thread_readers,
            self._writers.sync_engine,
        ):
            event.listen(engine, "connect", self._prepare)
        self.writer = _Writer(self._writers)

    def snapshot(self) -> AbstractAsyncContextManager[AsyncConnection]:
        # Ended by a commit, since the driver forgets its prepared statements at a rollback.
        return self._readers.begin()

    def blocking_snapshot(self) -> AbstractContextManager[Connection]:
        return self._thread_readers.begin()

    @contextmanager
    def blocking_transaction(self) -> Iterator[Connection]:
        with self._blocking_engine.begin() as db:
            # Before any query, which would fix the snapshot.
            db.exec_driver_sql(f"LOCK TABLE {', '.join(_table_names())} IN EXCLUSIVE MODE")
            yield db

    async def scrub(self, writing: asyncio.Lock) -> None:
        """Rewrite the small tables that may hold erased text, since a plain VACUUM leaves a dead row's bytes."""
        async with self._maintaining() as (connection, before):
            # Writes queue up behind a VACUUM that waits for its lock.
            await connection.exec_driver_sql(f"SET lock_timeout = {_VACUUM_WAIT * 1000:.0f}")
            for table in (*QUOTING_TABLES, *await connection.scalars(_TO_SCRUB, before)):
                await _rewrite(connection, table)
            await connection.execute(_SCRUBBED, before)

    async def compact_index(self, writing: asyncio.Lock) -> None:
        async with self._maintaining() as (connection, _):
            await connection.exec_driver_sql("VACUUM search")
            await connection.exec_driver_sql("REINDEX INDEX CONCURRENTLY search_terms")

    @asynccontextmanager
    async def _maintaining(self) -> AsyncIterator[tuple[AsyncConnection, dict[str, str]]]:
        """It begins once all transactions before `now` have ended: a table keeps the rows that one could still see."""
        async with self._writers.connect() as connection:
            await connection.execution_options(isolation_level="AUTOCOMMIT")
            before = {"now": await connection.scalar(text("SELECT CAST(pg_current_xact_id() AS text)"))}
            deadline = time.monotonic() + LOCK_PATIENCE
            while await connection.scalar(_SEES_THE_PAST, before):
                if time.monotonic() > deadline:
                    raise StoreError(f"{self.name} {_BUSY}")
                await asyncio.sleep(0.05)
            yield connection, before

    async def close(self) -> None:
        await self.writer.drop()
        await self._readers.dispose()
        self._thread_readers.dispose()

    def is_passing(self, error: Exception) -> bool:
        return isinstance(error, DBAPIError) and (error.connection_invalidated or _state(error) == _DEADLOCK)

    def explained(self, error: Exception) -> Exception:
        if not isinstance(error, DBAPIError):
            return error
        if _state(error) == _TOO_LARGE:
            return InputError("an id is too long for PostgreSQL to index: keep ids under 2,000 bytes")
        if trouble := _TROUBLES.get(_state(error)):
            return (DamagedStoreError if _state(error).startswith("XX") else StoreError)(f"{self.name} {trouble}")
        if error.connection_invalidated or (not _state(error) and type(error.orig).__module__.startswith("psycopg")):
            cause = str(error.orig).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip()
            return StoreError(f"{self.name} cannot be reached ({cause}): check the server and ONRECORD_DATABASE_URL")
        if not _state(error):
            return error
        # The rest of the server's message may quote the row, and with it somebody's words.
        error.args = (error.args[0].partition("\n")[0],)
        error.__cause__ = None
        return error

    def _prepare(self, connection: Any, _: object) -> None:
        cursor = connection.cursor()
        # Compiling a plan takes longer than any of our queries.
        cursor.execute(f"SET jit = off; SET lock_timeout = {LOCK_PATIENCE * 1000:.0f}")
        cursor.execute("SHOW server_encoding")
        if (encoding := cursor.fetchone()[0]) != "UTF8":
            raise StoreError(f"{self.name} is encoded in {encoding}: create it with ENCODING 'UTF8'")
        connection.commit()


class _Writer:
    _connection: AsyncConnection

    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine
        self._is_open = False

    async def begin(self, channel_keys: Collection[str]) -> None:
        if not self._is_open:
            self._connection = await self._engine.connect()
            self._is_open = True
            # A process that froze must not keep its channels locked for ever.
            await self._connection.exec_driver_sql("SET idle_in_transaction_session_timeout = '2min'")
        if channel_keys:
            if await self._lock(channel_keys):
                return
            # A new channel has no row to lock yet. Adding one takes the common lock, which always comes first.
            await self._connection.commit()
        await self._connection.execute(_LOCK_THE_REST)
        if channel_keys:
            await self._lock(channel_keys)

    async def _lock(self, channel_keys: Collection[str]) -> bool:
        """Whether all of them are there."""
        locked = await self._connection.execute(_LOCK_CHANNELS, {"keys": list(channel_keys)})
        return len(locked.all()) == len(channel_keys)

    async def run(self, work: Callable[[Connection], T], *, apart: bool) -> T:
        return await self._connection.run_sync(work)

    async def commit(self) -> None:
        await self._connection.commit()

    async def drop(self) -> None:
        if self._is_open:
            self._is_open = False
            await self._connection.invalidate()
            await self._connection.close()


async def _rewrite(connection: AsyncConnection, table: str, tries: int = int(LOCK_PATIENCE / _VACUUM_WAIT / 3)) -> None:
    try:
        await connection.exec_driver_sql(f"VACUUM FULL {table}")
    except DBAPIError as error:
        if _state(error) != _LOCKED or not tries:
            raise
        await asyncio.sleep(2 * _VACUUM_WAIT)
        await _rewrite(connection, table, tries - 1)


def _table_names() -> list[str]:
    return [f'"{name}"' for name in sorted({"search", *every_table().tables})]


def _state(error: DBAPIError) -> str:
    return getattr(error.orig, "sqlstate", None) or ""
