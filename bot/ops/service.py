"""Put the service together, and keep its platforms running."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from adapters.store.errors import StoreError
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.pipeline.pace import Pace
from bot.pipeline.service import Service
from bot.pipeline.tasks import in_background
from bot.pipeline.workers import Workers
from bot.surfaces.chat.router import CommandRouter
from core.chat.platform import Listener, Platform
from core.errors import InputError

logger = logging.getLogger(__name__)


@asynccontextmanager
async def open_service(
    store: Store,
    platforms: Sequence[Platform],
    settings: Settings,
    pace: Pace | None = None,
    workers: Workers | None = None,
) -> AsyncIterator[Service]:
    """The service with its background work under way. The caller runs the platforms."""
    service = Service(store, platforms, settings, pace or Pace(), workers or Workers(), CommandRouter)
    await service.roster.load()
    await service.visibility.load()
    await service.roster.apply_defaults()
    async with in_background(*service.duties()):
        try:
            yield service
        finally:
            await service.close()  # before the duties end: they hold the lead until nothing more can be posted


async def supervise(
    platforms: Sequence[Platform], listener: Listener, pace: Pace, workers: Workers | None = None
) -> None:
    """Keep each platform running. One that is set up wrongly is given up, and the last such error is raised."""
    async with in_background(
        *(keep_running(each, listener, pace, workers or Workers()) for each in platforms)
    ) as tasks:
        for left, ending in zip(reversed(range(len(tasks))), asyncio.as_completed(tasks), strict=True):
            error = await ending
            if not left:
                raise error
            logger.error("going on without one platform: %s", error)


async def keep_running(platform: Platform, listener: Listener, pace: Pace, workers: Workers) -> InputError:
    failures = 0
    while True:
        started = time.monotonic()
        try:
            await workers.run(platform, listener)
        except StoreError as error:
            logger.error("%s will be started again: %s", platform.name, error)
        except InputError as error:
            return error
        except Exception:
            logger.exception("%s failed, and will be started again", platform.name)
        finally:
            await listener.disconnected(platform.name)
        failures = 1 if time.monotonic() - started > pace.longest_retry else failures + 1
        await asyncio.sleep(pace.retry_after(failures))
