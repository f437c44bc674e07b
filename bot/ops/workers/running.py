"""Run a worker until told to stop."""

import logging
from collections.abc import Collection, Sequence

from bot.config.settings import Settings
from bot.config.storage import configured_store
from bot.pipeline.pace import Pace
from bot.pipeline.tasks import stop_on_signals, until_one_ends
from bot.pipeline.workers import Queue
from core.chat.platform import Platform

logger = logging.getLogger(__name__)


async def work_until_stopped(settings: Settings, platforms: Sequence[Platform], queues: Collection[Queue]) -> None:
    """Return on SIGTERM or SIGINT. A job that was cut short goes to another worker."""
    stop = stop_on_signals()
    async with configured_store(settings) as store:
        # Only now is it known that the `postgres` extra is installed.
        from bot.ops.workers.worker import work

        assert settings.database_url
        url = settings.database_url.get_secret_value()
        await until_one_ends(work(store, url, platforms, settings, queues, Pace()), stop.wait())
    logger.info("stopped")
