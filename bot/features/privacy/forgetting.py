"""Forget people, from the command line or the chat, and finish what a crash cut short."""

import asyncio
import logging
import time
from collections.abc import Sequence
from pathlib import Path

from adapters.store.database.sqlite import FILE_NAME
from adapters.store.state.modes import Preference
from adapters.store.state.preferences import Member
from adapters.store.store import Store
from bot.features.privacy.caches import clear_text_caches
from bot.features.privacy.erasure_list import Choice, ErasureList
from core.events import Channel

logger = logging.getLogger(__name__)


async def forget(store: Store, listing: ErasureList, members: Sequence[Member]) -> dict[Channel, int]:
    """Returns how many messages were erased in each channel that was touched."""
    now = time.time()
    await asyncio.to_thread(listing.add, [Choice(type="forgotten", at=now, **each._asdict()) for each in members])
    for member in members:
        await store.erasures.begin(member, now)
    return await carry_out(store, members)


async def carry_out(store: Store, members: Sequence[Member]) -> dict[Channel, int]:
    """For erasures that are begun."""
    erased: dict[Channel, int] = {}
    for member in members:
        for channel, count in (await store.erasures.erase(member)).items():
            erased[channel] = erased.get(channel, 0) + count
    clear_text_caches()
    await store.erasures.finish(members)
    for member in members:
        logger.info("forgot %s in %s:%s", member.person_id, member.platform, member.workspace)
    return erased


def old_stores(store: Store, home: Path) -> list[Path]:
    """Those that a restore or a move left in the data folder. Nothing is erased from them."""
    found = [*home.glob(f"replaced-*/{FILE_NAME}"), *home.glob(FILE_NAME)]
    return sorted(path for path in found if path != store.path and path.stat().st_size)


async def opt_in(store: Store, listing: ErasureList, members: Sequence[Member]) -> None:
    """For those who cannot type `/audit me on`: agents, and people in files."""
    preferences = await store.preferences.all()
    for member in members:
        if preferences.get(member) is Preference.OFF:
            await list_choice(listing, member, Preference.OFF, Preference.ON)
            await store.preferences.save(member, Preference.ON)


async def list_choice(listing: ErasureList, member: Member, was: Preference, now: Preference) -> None:
    """So that a restored backup does not record someone who has opted out since."""
    if (was is Preference.OFF) != (now is Preference.OFF):
        entry = Choice(type="opted_out" if now is Preference.OFF else "opted_in", at=time.time(), **member._asdict())
        await asyncio.to_thread(listing.add, [entry])
