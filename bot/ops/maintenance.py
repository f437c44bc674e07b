"""The running bot's periodic jobs: expiry, erasing, scrubbing the database and signing the trail."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from adapters.store.store import Store
from bot.config.logs import describe
from bot.features.privacy.caches import clear_text_caches
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.retention import expire, sweep_revisions
from bot.ops.service import Service
from core.errors import InputError

if TYPE_CHECKING:
    from bot.ops.service import Service

logger = logging.getLogger(__name__)

_MINUTE = 60.0
_Duty: TypeAlias = Callable[[], Awaitable[None]]

# In seconds. The first one waits until the start's catching up is likely to be over.
FIRST_AFTER = 60.0
INTERVAL = 600.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Rhythm:
    """In seconds. A duty rests `rest` times as long as it took, within two bounds."""

    first: float = 0
    least: float = _MINUTE
    most: float = _MINUTE
    rest: float = 0
    after_failure: float = _MINUTE


class Rhythms(NamedTuple):
    """The longest waits for a sweep and for a scrub leave ten minutes of the hour for the work itself."""

    watching: Rhythm = Rhythm(least=1, most=1)
    expiring: Rhythm = Rhythm()
    sweeping: Rhythm = Rhythm(first=5, most=10 * _MINUTE, rest=50)
    scrubbing: Rhythm = Rhythm(first=15, most=40 * _MINUTE, rest=500, after_failure=5 * _MINUTE)


_RHYTHMS = Rhythms()


async def keep_up(service: Service, rhythms: Rhythms = _RHYTHMS) -> None:
    """Run until cancelled. Several processes may do so at once: each step can be repeated."""
    store, settings = service.store, service.settings

    async def see_to_replies() -> None:
        waiting = set(await store.outbox.channels_waiting())
        for channel in service.roster.channels:
            if channel.key in waiting:
                await service.apply(channel, [])

    async def scrub() -> None:
        if await store.eraser.owes_a_scrub():
            await store.eraser.scrub()

    await asyncio.gather(
        follow_erasures(store, rhythms, then=see_to_replies),
        _repeat("erasing what has expired", lambda: expire(store, settings.retention_days), rhythms.expiring),
        _repeat("erasing deleted words", lambda: sweep_revisions(store, ErasureList.of(settings)), rhythms.sweeping),
        _repeat("scrubbing the database", scrub, rhythms.scrubbing),
    )


async def follow_erasures(store: Store, rhythms: Rhythms = _RHYTHMS, *, then: _Duty | None = None) -> None:
    """Run until cancelled. Whenever any process has forgotten someone, drop all words from this one's memory."""
    seen = None

    async def look() -> None:
        nonlocal seen
        if (finished := await store.erasures.last_finished()) != seen:
            store.judges.dismiss()
            clear_text_caches()
            if then:
                await then()
            seen = finished

    await _repeat("following erasures", look, rhythms.watching)


async def _repeat(name: str, duty: _Duty, rhythm: Rhythm) -> None:
    pause = rhythm.first
    while True:
        await asyncio.sleep(pause)
        started = time.monotonic()
        try:
            await duty()
        except Exception as error:
            logger.error("%s failed: %s", name, error if isinstance(error, InputError) else describe(error))
            pause = rhythm.after_failure
        else:
            pause = min(rhythm.most, max(rhythm.least, (time.monotonic() - started) * rhythm.rest))


async def keep_signing(service: "Service") -> None:
    """Run until cancelled."""
    await asyncio.sleep(FIRST_AFTER)
    from bot.features.trail.signing import sign

    while True:
        try:
            signed = await sign(service.store, service.settings.home)
            if signed.faults:
                logger.error("the trail is broken, since %s: run `onrecord trail verify`", signed.faults[0])
        except InputError as error:
            logger.error("no checkpoint was signed: %s", error)
        except Exception:
            logger.exception("no checkpoint was signed")
        await asyncio.sleep(INTERVAL)
