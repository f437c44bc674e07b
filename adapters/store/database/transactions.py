"""Transactions. Writes that wait together share one commit, since a commit costs a flush of the disk."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from adapters.store.database.backend import Backend
from adapters.store.database.write_queue import Write, WriteQueue
from adapters.store.errors import DamagedStoreError, StoreError
from core.events import Channel

T = TypeVar("T")

# A group is committed once it has taken this many seconds, since nobody in it is answered until then.
LONGEST_GROUP = 0.05
# When several channels are writing, the next group is given this long to fill. A lone writer never waits.
_GATHERING = 0.04
_TRIES = 4


class Database:
    """Work runs in tasks of its own, so that a caller's cancellation never cuts a statement short."""

    def __init__(self, backend: Backend) -> None:
        self.name = backend.name
        self.path = backend.path  # None for PostgreSQL
        self.is_shared = backend.path is None  # several machines may be using it
        self.fault: StoreError | None = None  # the last one, until a health check finds that it has passed
        self._backend = backend
        self._apart = asyncio.Lock()
        self._writing = asyncio.Lock()
        # SQLite has one lock for everything, so there any writes can go together without a deadlock.
        self._waiting = WriteQueue(mixes=not self.is_shared)
        self._hurried = asyncio.Event()
        self._committing: asyncio.Task[None] | None = None
        self._reading: set[asyncio.Task[Any]] = set()

    async def read(self, work: Callable[[Connection], T]) -> T:
        """Run `work` on one snapshot of what is committed."""
        return await self._to_the_end(self._read(work))

    async def look_up(self, work: Callable[[Connection], T]) -> T:
        """Like `read`, for a few rows found by an index. On SQLite that costs less than the trips to a thread would."""
        if self.is_shared:
            return await self.read(work)
        await asyncio.sleep(0)
        with self.snapshot() as db:
            return work(db)

    async def read_in_thread(self, work: Callable[[Connection], T]) -> T:
        """Like `read`, for work that computes enough to hold up the event loop."""
        return await self._to_the_end(asyncio.to_thread(self._read_blocking, work))

    async def read_apart(self, work: Callable[[Connection], T]) -> T:
        """Like `read_in_thread`, for long work. One runs at a time."""
        async with self._apart:
            return await self.read_in_thread(work)

    async def scrub(self) -> None:
        """Return once no text that was deleted is left in the files."""
        # It has to wait for every reader, so the long reads go first.
        async with self._apart:
            with self.explaining():
                await self._backend.scrub(self._writing)

    async def compact_index(self) -> None:
        with self.explaining():
            await self._backend.compact_index(self._writing)

    async def write(self, work: Callable[[Connection], T], *, channel: Channel | None = None, apart: bool = False) -> T:
        """Return once `work` is committed. It is run again if another write in its group fails.

        With `channel`, it holds that channel's lock and must change no other's rows. Writes that name no channel run
        one at a time, across all processes. `apart` is for statements long enough to hold up the event loop: such work
        may be run in a thread.
        """
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.add(Write(work, channel.key if channel else None, apart, outcome))
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_waiting())
        return await outcome

    def hurry(self) -> None:
        """Commit the next group without waiting for it to fill: a reply is held up by it."""
        self._hurried.set()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """For a thread of the caller's own."""
        with self.explaining(), self._backend.blocking_snapshot() as db:
            yield db

    @contextmanager
    def exclusively(self) -> Iterator[Connection]:
        """Like `snapshot`, but it may write, and nothing else can until it ends."""
        with self.explaining(), self._backend.blocking_transaction() as db:
            yield db

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise self._explained(error) from None

    async def close(self) -> None:
        await asyncio.gather(*self._reading, *filter(None, [self._committing]), return_exceptions=True)
        await self._backend.close()

    async def _to_the_end(self, reading: Coroutine[Any, Any, T]) -> T:
        task = asyncio.create_task(reading)
        self._reading.add(task)
        task.add_done_callback(self._reading.discard)
        return await asyncio.shield(task)

    def _read_blocking(self, work: Callable[[Connection], T], tries: int = _TRIES) -> T:
        try:
            with self._backend.blocking_snapshot() as db:
                return work(db)
        except DBAPIError as error:
            if tries == 1 or not self._backend.is_passing(error):
                raise self._explained(error) from None
        return self._read_blocking(work, tries - 1)

    def _explained(self, error: Exception) -> Exception:
        explained = self._backend.explained(error)
        if isinstance(explained, StoreError) and not isinstance(self.fault, DamagedStoreError):
            self.fault = explained
        return explained

    async def _read(self, work: Callable[[Connection], T], tries: int = _TRIES) -> T:
        try:
            async with self._backend.snapshot() as connection:
                return await connection.run_sync(work)
        except DBAPIError as error:
            if tries == 1 or not self._backend.is_passing(error):
                raise self._explained(error) from None
        return await self._read(work, tries - 1)

    async def _commit_waiting(self) -> None:
        while self._waiting:
            async with self._writing:
                group, started = self._waiting.next_group(), time.monotonic()
                self._hurried.clear()
                try:
                    await self._commit(group)
                except Exception as error:
                    self._fail(group, error)
            if len({write.channel_key for write in group}) > 1:
                with suppress(TimeoutError):
                    async with asyncio.timeout(started + _GATHERING - time.monotonic()):
                        await self._hurried.wait()

    async def _commit(self, group: list[Write]) -> None:
        """One write that raises fails alone: the rest go back to the front of the queue."""
        writer, running = self._backend.writer, None
        try:
            await writer.begin({write.channel_key for write in group if write.channel_key is not None})
            deadline = time.monotonic() + LONGEST_GROUP
            for count, running in enumerate(group, 1):
                running.result = await writer.run(running.work, apart=running.apart)
                if time.monotonic() > deadline:
                    self._waiting.put_back(group[count:])
                    del group[count:]
        except Exception as error:
            await writer.drop()
            self._try_again(group, running, error)
            return
        try:
            await writer.commit()
        except Exception:
            # It is not tried again: if the connection broke, nobody knows whether it was committed.
            await writer.drop()
            raise
        for write in group:
            if not write.outcome.done():
                write.outcome.set_result(write.result)

    def _try_again(self, group: list[Write], culprit: Write | None, error: Exception) -> None:
        if self._backend.is_passing(error):
            for write in group:
                write.tries += 1
            failed = [write for write in group if write.tries >= _TRIES]
        else:
            failed = [culprit] if culprit else group
        self._fail(failed, error)
        self._waiting.put_back([write for write in group if write not in failed])

    def _fail(self, writes: Sequence[Write], error: Exception) -> None:
        for write in writes:
            if not write.outcome.done():
                write.outcome.set_exception(self._explained(error))
