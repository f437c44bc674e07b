"""The running bot's periodic jobs: expiry, erasing, scrubbing the database and signing the trail."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from adapters.store.store import Store
from bot.config.logs import describe
from bot.features.privacy.caches import clear_text_caches
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.retention import expire, sweep_revisions
from bot.features.trail.signing import sign
from bot.pipeline.service import Service
from core.errors import InputError

logger = logging.getLogger(__name__)

_MINUTE = 60.0
_Job: TypeAlias = Callable[[], Awaitable[None]]

# In seconds. The first one waits until the start's catching up is likely to be over.
FIRST_AFTER = 60.0
INTERVAL = 600.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Interval:
    """In seconds. After a run, a job waits `rest` times as long as the run took, from `least` to `most`."""

    first: float = 0
    least: float = _MINUTE
    most: float = _MINUTE
    rest: float = 0
    after_failure: float = _MINUTE


class Intervals(NamedTuple):
    """The longest waits for a sweep and for a scrub leave ten minutes of the hour for the work itself."""

    watching: Interval = Interval(least=1, most=1)
    expiring: Interval = Interval()
    sweeping: Interval = Interval(first=5, most=10 * _MINUTE, rest=50)
    scrubbing: Interval = Interval(first=15, most=40 * _MINUTE, rest=500, after_failure=5 * _MINUTE)


_INTERVALS = Intervals()


async def maintain(service: Service, intervals: Intervals = _INTERVALS) -> None:
    """Run until cancelled. Several processes may do so at once: each step can be repeated."""
    store, settings = service.store, service.settings

    async def update_replies() -> None:
        waiting = set(await store.outbox.channels_waiting())
        for channel in service.roster.channels:
            if channel.key in waiting:
                await service.apply(channel, [])

    async def scrub() -> None:
        if await store.eraser.owes_a_scrub():
            await store.eraser.scrub()

    await asyncio.gather(
        follow_erasures(store, intervals, then=update_replies),
        _repeat("erasing what has expired", lambda: expire(store, settings.retention_days), intervals.expiring),
        _repeat("erasing deleted words", lambda: sweep_revisions(store, ErasureList.of(settings)), intervals.sweeping),
        _repeat("scrubbing the database", scrub, intervals.scrubbing),
    )


async def follow_erasures(store: Store, intervals: Intervals = _INTERVALS, *, then: _Job | None = None) -> None:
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

    await _repeat("following erasures", look, intervals.watching)


async def _repeat(name: str, job: _Job, interval: Interval) -> None:
    pause = interval.first
    while True:
        await asyncio.sleep(pause)
        started = time.monotonic()
        try:
            await job()
        except Exception as error:
            logger.error("%s failed: %s", name, error if isinstance(error, InputError) else describe(error))
            pause = interval.after_failure
        else:
            pause = min(interval.most, max(interval.least, (time.monotonic() - started) * interval.rest))


async def keep_signing(service: Service) -> None:
    """Run until cancelled."""

    async def checkpoint() -> None:
        if faults := (await sign(service.store, service.settings.home)).faults:
            logger.error("the trail is broken, since %s: run `onrecord trail verify`", faults[0])

    every = Interval(first=FIRST_AFTER, least=INTERVAL, most=INTERVAL, after_failure=INTERVAL)
    await _repeat("signing a checkpoint", checkpoint, every)
