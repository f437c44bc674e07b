"""A few at a time, in order of arrival, except for those that are favoured."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Turns(Generic[T]):
    def __init__(self, at_once: int) -> None:
        self._free = at_once
        self._waiting: dict[T, asyncio.Event] = {}
        self._favoured: dict[T, None] = {}

    def favour(self, taker: T) -> None:
        """For its next turn, whether or not it is waiting yet."""
        self._favoured[taker] = None

    @asynccontextmanager
    async def taken_by(self, taker: T) -> AsyncIterator[None]:
        called = self._waiting[taker] = asyncio.Event()
        try:
            self._call_next()
            await called.wait()
            yield
        finally:
            self._favoured.pop(taker, None)
            if called.is_set():
                self._free += 1
                self._call_next()
            else:
                del self._waiting[taker]

    def _call_next(self) -> None:
        if self._free and self._waiting:
            taker = next((each for each in self._favoured if each in self._waiting), next(iter(self._waiting)))
            self._free -= 1
            self._waiting.pop(taker).set()
