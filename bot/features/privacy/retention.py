"""Erase what is older than the retention period, by a clock that is trusted only while it runs without a jump."""

import asyncio
import time
from math import inf

from adapters.store.database.sqlite import TURN
from adapters.store.store import Store
from core.errors import InputError
from core.events import Channel
from core.text.periods import DAY

PAUSED = (
    "nothing expires for now, because the clock has jumped ahead or OnRecord was stopped for long: "
    "check this machine's date, then run `onrecord expire`"
)


async def trusted_time(store: Store, days: int) -> tuple[float, bool]:
    """Now or, after a jump, the last time before it; and whether there was one."""
    now, last = time.time(), await store.expiry.clock()
    if last is not None and now - last > min(DAY, days * DAY / 2):
        return last, True
    return now, False


async def expire(store: Store, days: int | None, *, confirmed: bool = False) -> None:
    """Take all that is older out of the results. The bytes stay in the files until the next scrub."""
    now, has_jumped = await trusted_time(store, days) if days and not confirmed else (time.time(), False)
    if has_jumped:
        raise InputError(PAUSED)
    await store.expiry.set_clock(now)
    if days:
        for channel in await store.expiry.due(now - days * DAY):
            await expire_in(store, channel, days, now=now)


async def expire_in(store: Store, channel: Channel, days: int, *, now: float, refused: float = -inf) -> None:
    """Nothing from up to `refused` is taken in there afterwards, though it never was before."""
    cutoff, is_more = now - days * DAY, True
    await store.advance(channel)
    while is_more:
        is_more = await store.expiry.step(channel, cutoff, stride=min(DAY, days * DAY / 24), refused=refused)
        await asyncio.sleep(TURN * is_more)
