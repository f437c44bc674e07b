"""Wrong tokens are logged, and answered slowly once an address has sent several."""

import asyncio
import logging
from collections.abc import MutableMapping

from cachetools import TTLCache
from starlette.types import Scope

logger = logging.getLogger(__name__)

FREE_TRIES = 10
DELAY = 1.0  # seconds
RETRY_AFTER = {"Retry-After": "60"}
TOO_MANY = "too many wrong tokens came from this address: try again in a minute"


class Failures:
    """A right token is never held up, since behind a proxy every client has the same address."""

    def __init__(self, surface: str) -> None:
        self._surface = surface
        self._counts: MutableMapping[str, int] = TTLCache(maxsize=10_000, ttl=60)

    async def is_one_too_many(self, scope: Scope) -> bool:
        """Count a failure. An address starts afresh after a minute without any."""
        address = (scope.get("client") or ("an unknown address",))[0]
        count = self._counts[address] = self._counts.get(address, 0) + 1
        if count <= FREE_TRIES or count % 100 == 0:
            logger.warning("a wrong token for %s came from %.60r (%d in a row)", self._surface, address, count)
        if count > FREE_TRIES:
            await asyncio.sleep(DELAY)
        return count > FREE_TRIES
