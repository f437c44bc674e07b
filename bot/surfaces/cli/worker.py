"""`onrecord worker`: do the work that `onrecord run` gives out through PostgreSQL."""

from typing import Annotated

import typer

from bot.pipeline.workers import Queue
from bot.surfaces.cli.store_options import ClosedWorldSetting, HomeOption
from core.errors import InputError

QueueOption = Annotated[
    list[Queue] | None,
    typer.Option("--queue", metavar="QUEUE", help="Take only channels, witnesses or recordings. May be repeated."),
]


def worker(queue: QueueOption = None, home: HomeOption = None, closed_world: ClosedWorldSetting = None) -> None:
    """Check claims, ask witnesses and transcribe recordings for the `onrecord run` processes on PostgreSQL."""
    import asyncio

    from bot.config.logs import start_service_logging
    from bot.config.settings import load_settings
    from bot.ops.platforms import configured_platforms

    settings = load_settings(home=home, closed_world=closed_world)
    if not settings.database_url:
        raise InputError(
            "a worker needs PostgreSQL: set ONRECORD_DATABASE_URL. On SQLite, `onrecord run` does all the work itself"
        )
    start_service_logging(settings)
    platforms = configured_platforms(settings)

    from bot.ops.workers.running import work_until_stopped

    asyncio.run(work_until_stopped(settings, platforms, queue or ()))
