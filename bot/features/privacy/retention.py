"""Erase what is older than the retention period, and the words that were deleted or edited away."""

import asyncio
import time
from math import inf

from adapters.store.database.sqlite import TURN
from adapters.store.erasing.eraser import BATCH
from adapters.store.store import Store
from bot.features.privacy.erasure_list import ErasureList, Removal
from core.errors import InputError
from core.events import Channel
from core.text.periods import DAY

PAUSED = (
    "nothing expires for now, because the clock has jumped ahead or OnRecord was stopped for long: "
    "check this machine's date, then run `onrecord expire`"
)


async def trusted_time(store: Store, days: int) -> tuple[float, bool]:
    """The time to expire by, and whether the clock has jumped. After a jump it is the last time seen before it."""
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
    """From now on the channel also refuses events up to `refused`, the newest expired time in an import."""
    cutoff, is_more = now - days * DAY, True
    await store.advance(channel)
    while is_more:
        is_more = await store.expiry.step(channel, cutoff, stride=min(DAY, days * DAY / 24), refused=refused)
        await asyncio.sleep(TURN * is_more)


async def sweep_revisions(store: Store, listing: ErasureList | None) -> None:
    """Each erasure is listed before it is made. The bytes stay in the files until the next scrub."""
    stretches = await store.revisions.unswept()
    for channel, _, _, revised in stretches:
        if revised:
            await store.advance(channel)
        for start in range(0, len(revised), BATCH):
            ids = revised[start : start + BATCH]
            if listing and (due := await store.revisions.with_old_words(channel, ids)):
                await asyncio.to_thread(listing.add, [Removal.of(channel, revision) for revision in due])
            await store.revisions.erase(channel, ids)
            await asyncio.sleep(TURN)  # another process may be waiting to write
    await store.revisions.note_swept(stretches)
