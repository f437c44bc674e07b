"""Erase the words that were deleted or edited away."""

import asyncio

from adapters.store.database.sqlite import TURN
from adapters.store.erasing.eraser import BATCH
from adapters.store.store import Store
from bot.features.privacy.erasure_list import ErasureList, Removal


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
