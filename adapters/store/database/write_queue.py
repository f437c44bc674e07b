"""The writes that wait, in an order that lets no channel starve the others."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

_LARGEST_GROUP = 200


@dataclass(slots=True, eq=False)
class Write:
    work: Callable[[Connection], Any]
    channel_key: str | None
    apart: bool
    outcome: asyncio.Future[Any]
    result: Any = None
    tries: int = 0


class WriteQueue:
    """Each channel has a line of its own, and the lines take turns. Writes that name no channel share one line."""

    def __init__(self, *, mixes: bool) -> None:
        self._mixes = mixes  # whether a write that names no channel may share a transaction
        self._lines: dict[str | None, deque[Write]] = {}  # the next to be served first

    def __bool__(self) -> bool:
        return bool(self._lines)

    def add(self, write: Write) -> None:
        self._lines.setdefault(write.channel_key, deque()).append(write)

    def put_back(self, writes: Sequence[Write]) -> None:
        """They keep their place, ahead of all that wait."""
        lines = {write.channel_key: self._lines.get(write.channel_key) or deque() for write in writes}
        for write in reversed(writes):
            lines[write.channel_key].appendleft(write)
        if lines:
            self._lines = lines | self._lines

    def next_group(self) -> list[Write]:
        if not self._mixes and next(iter(self._lines)) is None:
            return [self._take(None)]
        group: list[Write] = []
        while len(group) < _LARGEST_GROUP:
            key = next((key for key in self._lines if self._mixes or key is not None), False)
            if isinstance(key, bool):
                break
            group.append(self._take(key))
        return group

    def _take(self, key: str | None) -> Write:
        line = self._lines.pop(key)
        write = line.popleft()
        if line:
            self._lines[key] = line
        return write
