"""Run the service and its platforms until told to stop."""

import asyncio
import logging
import signal
import time
from collections.abc import Sequence
from contextlib import suppress

from adapters.store.sqlite import sole_service
from bot.dashboard.live_settings import apply_changes
from bot.privacy.upkeep import keep_up
from bot.server.serving import local_platforms, open_server
from bot.service.pace import Pace
from bot.service.service import Service, open_service
from bot.settings import Settings
from bot.storage import configured_store
from bot.trail.checkpointing import keep_signing
from core.chat.platform import Listener, Platform
from core.errors import InputError

logger = logging.getLogger(__name__)


async def serve_until_stopped(settings: Settings, platforms: Sequence[Platform]) -> None:
    """Return on SIGTERM or SIGINT. Whatever was cut short is in the store, and is taken up at the next start."""
    loop, pace = asyncio.get_running_loop(), Pace()
    stop = asyncio.Event()

    def ask_to_stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once
        loop.call_soon_threadsafe(stop.set)

    signal.signal(signal.SIGTERM, ask_to_stop)
    signal.signal(signal.SIGINT, ask_to_stop)
    with sole_service(settings.home):
        async with configured_store(settings) as store:
            await apply_changes(store, settings)
            everywhere = [*platforms, *local_platforms(settings, store)]
            async with open_service(store, everywhere, settings, pace) as service, open_server(service):
                await _serve(service, platforms, pace, stop)
    logger.info("stopped")


async def _serve(service: Service, platforms: Sequence[Platform], pace: Pace, stop: asyncio.Event) -> None:
    duties = [asyncio.create_task(duty(service)) for duty in (keep_up, keep_signing)]
    running = asyncio.create_task(supervise(platforms, service, pace) if platforms else asyncio.Event().wait())
    stopping = asyncio.create_task(stop.wait())
    await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
    await service.speech.close()  # a meeting says that it is over, while the platforms still run
    for task in (running, stopping, *duties):
        task.cancel()
    await asyncio.gather(*duties, return_exceptions=True)
    with suppress(asyncio.CancelledError):
        await running


async def supervise(platforms: Sequence[Platform], listener: Listener, pace: Pace) -> None:
    """Keep each platform running. One that is set up wrongly is given up, and the last such error is raised."""
    tasks = [asyncio.create_task(_keep_running(platform, listener, pace)) for platform in platforms]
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


async def _keep_running(platform: Platform, listener: Listener, pace: Pace) -> InputError:
    failures = 0
    while True:
        started = time.monotonic()
        try:
            await platform.run(listener)
        except InputError as error:
            return error
        except Exception:
            logger.exception("%s failed, and will be started again", platform.name)
        finally:
            await listener.disconnected(platform.name)
        failures = 1 if time.monotonic() - started > pace.longest_retry else failures + 1
        await asyncio.sleep(pace.retry_after(failures))
