"""Transactions. Writes that wait together share one commit, since a commit costs a flush of the disk."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from adapters.store import sqlite

T = TypeVar("T")

_LARGEST_GROUP = 200


@dataclass(slots=True)
class _Write:
    work: Callable[[Connection], Any]
    outcome: asyncio.Future[Any]
    result: Any = None


class Database:
    """Work runs in tasks of its own, so that a caller's cancellation never cuts a statement short."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine = sqlite.create_engine(path)
        self._blocking_engine = sqlite.create_blocking_engine(path)
        self._apart = asyncio.Lock()
        self._writing = asyncio.Lock()
        self._writer: AsyncConnection | None = None
        self._waiting: list[_Write] = []
        self._committing: asyncio.Task[None] | None = None
        self._reading: set[asyncio.Task[Any]] = set()
        self._undo: list[Callable[[], object]] = []

    async def read(self, work: Callable[[Connection], T]) -> T:
        """Run `work` on one snapshot of what is committed."""
        task = asyncio.create_task(self._read(work))
        self._reading.add(task)
        task.add_done_callback(self._reading.discard)
        return await asyncio.shield(task)

    async def read_apart(self, work: Callable[[Connection], T]) -> T:
        """Like `read`, for work that is long enough to hold up the event loop. One runs at a time, in a thread."""

        def run() -> T:
            try:
                with self._blocking_engine.connect() as db:
                    db.exec_driver_sql("BEGIN")
                    return work(db)
            except DBAPIError as error:
                raise sqlite.explained(error, self.path) from None

        async with self._apart:
            return await asyncio.to_thread(run)

    async def scrub(self) -> None:
        """Return once nothing that was deleted is left in the files. Writes queue up meanwhile."""
        # It has to wait for every reader, so the long reads go first.
        try:
            async with self._apart, self._writing, self._engine.connect() as connection:
                await sqlite.scrub(connection, self.path)
        except DBAPIError as error:
            raise sqlite.explained(error, self.path) from None

    async def write(self, work: Callable[[Connection], T]) -> T:
        """Return once `work` is committed. It is run again if another write in its group fails."""
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Write(work, outcome))
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_waiting())
        return await outcome

    def if_rolled_back(self, undo: Callable[[], object]) -> None:
        """For a write that also changes memory."""
        self._undo.append(undo)

    async def close(self) -> None:
        await asyncio.gather(*self._reading, *filter(None, [self._committing]), return_exceptions=True)
        if self._writer:
            await self._writer.close()
        await self._engine.dispose()

    async def _read(self, work: Callable[[Connection], T]) -> T:
        try:
            async with self._engine.connect() as connection:
                await sqlite.begin_reading(connection)
                return await connection.run_sync(work)
        except DBAPIError as error:
            raise sqlite.explained(error, self.path) from None

    async def _commit_waiting(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting[:_LARGEST_GROUP], self._waiting[_LARGEST_GROUP:]
            try:
                async with self._writing:
                    await self._commit(group)
            except Exception as error:
                self._fail(group, error)

    async def _commit(self, group: list[_Write]) -> None:
        """One write that raises fails alone: the rest go back to the front of the queue."""
        self._writer = self._writer or await sqlite.connect_writer(self._engine)
        running = None
        try:
            await sqlite.begin_writing(self._writer)
            for running in group:
                running.result = await self._writer.run_sync(running.work)
            running = None
            await self._writer.commit()
        except Exception as error:
            await self._roll_back()
            if running is None:
                raise
            self._fail([running], error)
            self._waiting[:0] = [write for write in group if write is not running]
            return
        self._undo.clear()
        for write in group:
            if not write.outcome.done():
                write.outcome.set_result(write.result)

    async def _roll_back(self) -> None:
        while self._undo:
            self._undo.pop()()
        # A failed commit may leave its transaction open. Dropping the connection ends it for certain.
        writer, self._writer = self._writer, None
        if writer:
            await writer.invalidate()
            await writer.close()

    def _fail(self, writes: list[_Write], error: Exception) -> None:
        for write in writes:
            if not write.outcome.done():
                write.outcome.set_exception(sqlite.explained(error, self.path))
