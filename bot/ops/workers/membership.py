"""Stay on the register of processes, through any outage of the database."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from adapters.store.state.processes import Register, join
from bot.config.logs import describe
from bot.pipeline.pace import Pace

logger = logging.getLogger(__name__)


async def check_server(url: str, pace: Pace) -> None:
    """At the start, a server that will not do is an error and not something to wait out."""
    async with join(url, absence=pace.absence):
        pass


async def stay_a_member(url: str, pace: Pace, take_part: Callable[[Register], Awaitable[None]]) -> None:
    """Run until cancelled. After each loss the process is a new member, since the others have written it off."""
    failures = 0
    while True:
        started = time.monotonic()
        try:
            async with join(url, absence=pace.absence) as register:
                await take_part(register)
        except Exception as error:
            logger.warning("lost touch with the other processes, and will try again (%s)", describe(error))
        failures = 1 if time.monotonic() - started > pace.absence else failures + 1
        await asyncio.sleep(min(pace.retry_after(failures), pace.absence))
