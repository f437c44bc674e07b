"""How much one token may ask of this process."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil

from fastapi import HTTPException

LARGEST_BODY = 1024 * 1024
BODY_PATIENCE = 30.0  # seconds
MOST_OPEN = {"requests": 64, "event streams": 8, "reports": 2}


class Allowance:
    """A bucket that holds a minute's requests, and fills at that rate."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._left = float(per_minute)
        self._filled_at = time.monotonic()
        self._open = Counter[str]()

    def spend_one(self) -> None:
        now, rate = time.monotonic(), self._per_minute / 60
        self._left, self._filled_at = min(self._per_minute, self._left + (now - self._filled_at) * rate), now
        if self._left < 1:
            cause = f"a token may make {self._per_minute:,} requests a minute (ONRECORD_API_REQUESTS_PER_MINUTE)"
            raise HTTPException(429, cause, {"Retry-After": str(ceil((1 - self._left) / rate))})
        self._left -= 1

    def owe(self, count: int) -> None:
        """For the rest of a batch, which is let in whole even if it is larger than the bucket."""
        self._left -= count

    @contextmanager
    def holding(self, kind: str) -> Iterator[None]:
        if self._open[kind] >= MOST_OPEN[kind]:
            raise HTTPException(429, f"a token may have {MOST_OPEN[kind]} {kind} open at once", {"Retry-After": "1"})
        self._open[kind] += 1
        try:
            yield
        finally:
            self._open[kind] -= 1
