"""Short reads that compute. Those that wait together share one trip to a thread, which costs more than most of them."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Connection

from adapters.store.database.transactions import LONGEST_GROUP, Database

T = TypeVar("T")
_Read = tuple[Callable[[Connection], Any], asyncio.Future[Any]]
# After this many seconds a read is left to its thread, and the others go on in another.
_PATIENCE = 0.5


class ReadQueue:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[_Read] = deque()
        self._done: deque[tuple[asyncio.Future[Any], Any]] = deque()
        self._serving: asyncio.Task[None] | None = None
        self._trips: set[asyncio.Task[None]] = set()

    async def run(self, work: Callable[[Connection], T]) -> T:
        """On a snapshot that is taken after this call. It may be run again if the connection breaks."""
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, outcome))
        if self._serving is None or self._serving.done():
            self._serving = asyncio.create_task(self._serve())
        return await outcome

    async def _serve(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, deque()
            self._trips.add(trip := asyncio.create_task(self._make_trip(group, [group.popleft()])))
            trip.add_done_callback(self._trips.discard)
            await asyncio.wait([trip], timeout=_PATIENCE)
            with suppress(IndexError):  # the thread may still be taking from the other end
                while True:
                    self._waiting.appendleft(group.pop())
            self._hand_out()

    async def _make_trip(self, group: deque[_Read], running: list[_Read]) -> None:
        try:
            await self._database.read_in_thread(partial(self._run_group, group, running))
        except Exception as error:
            # One read that raises fails alone.
            if running and not running[0][1].done():
                running[0][1].set_exception(error)
        self._hand_out()

    def _run_group(self, group: deque[_Read], running: list[_Read], db: Connection) -> None:
        deadline = time.monotonic() + LONGEST_GROUP
        while running:
            work, outcome = running[0]
            if not outcome.cancelled():
                self._done.append((outcome, work(db)))
            running.clear()
            with suppress(IndexError):
                running += [group.popleft()] if time.monotonic() < deadline else []

    def _hand_out(self) -> None:
        while self._done:
            outcome, result = self._done.popleft()
            if not outcome.done():
                outcome.set_result(result)
