"""Findings as they appear and change, read from the store, so that it does not matter which process judged them."""

import asyncio
import time
from collections.abc import AsyncGenerator
from functools import partial
from math import inf

from adapters.store.database.transactions import Database
from adapters.store.log.browsing import Keys
from adapters.store.record.feed import Change, changes_between, feed_head

_READ_AT_ONCE = 200
_SEARCHED_AT_ONCE = 20_000


class Feed:
    """It asks the store once in each `glance` seconds however many follow it, and not at all while nobody does."""

    def __init__(self, database: Database, *, glance: float = 0.2) -> None:
        self._database = database
        self._glance = glance
        self._looking = asyncio.Lock()
        self._looked_at = -inf
        self._head = 0

    async def head(self) -> int:
        """The position of the last change."""
        return await feed_head(self._database)

    async def next_head(self) -> int:
        """The same, at the next glance."""
        asked_at = time.monotonic()
        async with self._looking:
            if self._looked_at < asked_at:
                await asyncio.sleep(self._looked_at + self._glance - time.monotonic())
                self._head = await self.head()
                self._looked_at = time.monotonic()
        return self._head

    async def follow(self, after: int, keys: Keys = None) -> AsyncGenerator[list[Change]]:
        """The changes past a position in these channels, for ever. A glance that finds none gives an empty list."""
        while True:
            head = await self.next_head()
            if head <= after:
                yield []
            while after < head:
                upto = min(head, after + _SEARCHED_AT_ONCE)
                read = partial(changes_between, after=after, upto=upto, keys=keys, limit=_READ_AT_ONCE)
                changes = await self._database.read(read)
                after = changes[-1].position if len(changes) == _READ_AT_ONCE else upto
                yield changes
