"""Short reads that compute. Those that wait together share one trip to a thread, which costs more than most of them."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Connection

from adapters.store.database.transactions import LONGEST_GROUP, Database

T = TypeVar("T")
_Read = tuple[Callable[[Connection], Any], asyncio.Future[Any]]


class ReadQueue:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[_Read] = deque()
        self._serving: asyncio.Task[None] | None = None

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
            done: list[tuple[asyncio.Future[Any], Any]] = []
            try:
                await self._database.read_in_thread(partial(_run_group, group, done))
            except Exception as error:
                # One read that raises fails alone.
                if group and not (outcome := group.popleft()[1]).done():
                    outcome.set_exception(error)
            self._waiting.extendleft(reversed(group))
            for outcome, result in done:
                if not outcome.done():
                    outcome.set_result(result)


def _run_group(group: deque[_Read], done: list[tuple[asyncio.Future[Any], Any]], db: Connection) -> None:
    deadline = time.monotonic() + LONGEST_GROUP
    while group:
        work, outcome = group[0]
        if not outcome.cancelled():
            done.append((outcome, work(db)))
        group.popleft()
        if time.monotonic() > deadline:
            return
