"""Run the service and its platforms until told to stop."""

import asyncio
import gc
import logging
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress

from adapters.store.database.backend import StoreError
from adapters.store.database.sqlite import sole_service
from bot.config.settings import Settings
from bot.config.storage import configured_store
from bot.ops.maintenance import keep_signing, keep_up
from bot.ops.server import local_platforms, open_server
from bot.ops.service import Service, open_service
from bot.pipeline.pace import Pace
from bot.pipeline.tasks import stop_on_signals
from bot.pipeline.workers import Workers
from core.chat.platform import Listener, Platform
from core.errors import InputError

logger = logging.getLogger(__name__)

# A collection holds up every reply, so the young ones are small, and the full one, which walks all caches, is rare.
_SHORT_COLLECTIONS = (5_000, 5, 200)


async def serve_until_stopped(settings: Settings, platforms: Sequence[Platform]) -> None:
    """Return on SIGTERM or SIGINT. Whatever was cut short is in the store, and is taken up at the next start."""
    stop, pace = stop_on_signals(), Pace()
    gc.set_threshold(*_SHORT_COLLECTIONS)
    with nullcontext() if settings.database_url else sole_service(settings.home):
        async with configured_store(settings) as store:
            everywhere = [*platforms, *local_platforms(settings, store)]
            workers = await _workers_for(settings, everywhere, pace)
            async with open_service(store, everywhere, settings, pace, workers) as service, open_server(service):
                await _serve(service, platforms, pace, workers, stop)
    logger.info("stopped")


async def _workers_for(settings: Settings, platforms: Sequence[Platform], pace: Pace) -> Workers:
    if not settings.database_url:
        return Workers()
    from bot.ops.workers.membership import check_server
    from bot.ops.workers.shared import SharedWorkers

    url = settings.database_url.get_secret_value()
    await check_server(url, pace)
    return SharedWorkers(url, [platform.name for platform in platforms], pace)


async def _serve(
    service: Service, platforms: Sequence[Platform], pace: Pace, workers: Workers, stop: asyncio.Event
) -> None:
    duties = [asyncio.create_task(duty(service)) for duty in (keep_up, keep_signing)]
    running = asyncio.create_task(supervise(platforms, service, pace, workers) if platforms else asyncio.Event().wait())
    stopping = asyncio.create_task(stop.wait())
    await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
    await service.end_speech()  # a meeting says that it is over, while the platforms still run
    for task in (running, stopping, *duties):
        task.cancel()
    await asyncio.gather(*duties, return_exceptions=True)
    with suppress(asyncio.CancelledError):
        await running


async def supervise(
    platforms: Sequence[Platform], listener: Listener, pace: Pace, workers: Workers | None = None
) -> None:
    """Keep each platform running. One that is set up wrongly is given up, and the last such error is raised."""
    tasks = [
        asyncio.create_task(_keep_running(platform, listener, pace, workers or Workers())) for platform in platforms
    ]
    try:
        for left, ending in zip(reversed(range(len(tasks))), asyncio.as_completed(tasks), strict=True):
            error = await ending
            if not left:
                raise error
            logger.error("going on without one platform: %s", error)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _keep_running(platform: Platform, listener: Listener, pace: Pace, workers: Workers) -> InputError:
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
