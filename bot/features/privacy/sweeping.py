"""Erase the words that were deleted, edited away, or kept for as long as the operator allows."""

import asyncio
import time
from math import inf

from adapters.store.database.sqlite import TURN
from adapters.store.erasing.eraser import BATCH
from adapters.store.store import Store
from bot.features.privacy.erasure_list import ErasureList, Removal
from core.events import Channel
from core.text.periods import DAY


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


def cutoff_for(days: int) -> float:
    return time.time() - days * DAY


async def expire(store: Store, days: int | None) -> None:
    """Take all that is older out of the results. The bytes stay in the files until the next scrub."""
    if days:
        for channel in await store.expiry.due(cutoff_for(days)):
            await expire_in(store, channel, days)


async def expire_in(store: Store, channel: Channel, days: int, *, refused: float = -inf) -> None:
    """Nothing from up to `refused` is taken in there afterwards, though it never was before."""
    cutoff, is_more = cutoff_for(days), True
    await store.advance(channel)
    while is_more:
        is_more = await store.expiry.step(channel, cutoff, stride=min(DAY, days * DAY / 24), refused=refused)
        await asyncio.sleep(TURN * is_more)
