"""What `Database` needs of SQLite or PostgreSQL."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from pathlib import Path
from typing import Protocol, TypeVar

from sqlalchemy import Connection
from sqlalchemy.ext.asyncio import AsyncConnection

T = TypeVar("T")

# How long anything waits for a lock, in seconds.
LOCK_PATIENCE = 30.0
# Besides `words` and `readings`, these may hold what people wrote. They stay small.
QUOTING_TABLES = ("recordings", "shares", "web_cache")


class Writer(Protocol):
    """The one connection through which a process writes."""

    async def begin(self, channel_keys: Collection[str]) -> None:
        """Lock those channels. With none named, wait for every other transaction that named none."""

    async def run(self, work: Callable[[Connection], T], *, apart: bool) -> T: ...

    async def commit(self) -> None: ...

    async def drop(self) -> None:
        """Close the connection, which ends its transaction for certain. The next `begin` opens another."""


class Backend(Protocol):
    @property
    def name(self) -> str:
        """Where the data is, for people to read. It holds no password."""

    @property
    def path(self) -> Path | None: ...

    @property
    def writer(self) -> Writer: ...

    def snapshot(self) -> AbstractAsyncContextManager[AsyncConnection]: ...

    def blocking_snapshot(self) -> AbstractContextManager[Connection]: ...

    def blocking_transaction(self) -> AbstractContextManager[Connection]:
        """It keeps out every other writer, and is committed unless the block raises."""

    async def scrub(self, writing: asyncio.Lock) -> None:
        """Take deleted text out of the files. `writing` keeps this process's writes waiting while it is held."""

    async def compact_index(self, writing: asyncio.Lock) -> None:
        """Drop the search index's entries for removed rows, without holding writes up for long."""

    async def close(self) -> None: ...

    def is_passing(self, error: Exception) -> bool:
        """Whether the same transaction may well succeed if it is tried again at once."""

    def explained(self, error: Exception) -> Exception:
        """A fault of the database as one line for the operator; any other error as it is."""
