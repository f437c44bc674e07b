"""Run the service and its platforms until told to stop."""

import asyncio
import gc
import logging
from collections.abc import Sequence
from contextlib import nullcontext

from adapters.store.database.sqlite import sole_service
from bot.config.settings import Settings
from bot.config.storage import configured_store
from bot.ops.maintenance import keep_signing, maintain
from bot.ops.server import local_platforms, open_server
from bot.ops.service import open_service, supervise
from bot.pipeline.pace import Pace
from bot.pipeline.service import Service
from bot.pipeline.tasks import in_background, stop_on_signals
from bot.pipeline.workers import Workers
from core.chat.platform import Platform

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
    running = supervise(platforms, service, pace, workers) if platforms else stop.wait()
    async with in_background(maintain(service), keep_signing(service)), in_background(running, stop.wait()) as tasks:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        await service.end_speech()  # a meeting says that it is over, while the platforms still run
    for task in done:
        task.result()
