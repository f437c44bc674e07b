"""The commands that keep running: `onrecord run`, `worker` and `mcp`."""

from typing import Annotated

import typer

from adapters.store.state.modes import Mode
from bot.pipeline.workers import Queue
from bot.surfaces.cli.options import ClosedWorldSetting, HomeOption, settings_from
from core.errors import InputError

ModeOption = Annotated[
    Mode | None, typer.Option("--mode", case_sensitive=False, help="For channels in which no mode was chosen.")
]
QueueOption = Annotated[
    list[Queue] | None,
    typer.Option("--queue", metavar="QUEUE", help="Take only channels, witnesses or recordings. May be repeated."),
]


def run(home: HomeOption = None, mode: ModeOption = None, closed_world: ClosedWorldSetting = None) -> None:
    """Listen in Slack, Discord, the local room and the API, and answer contradictions with evidence."""
    import asyncio

    from bot.config.logs import start_service_logging
    from bot.ops.platforms import configured_platforms

    settings = settings_from(home=home, mode=mode, closed_world=closed_world)
    start_service_logging(settings)
    platforms = configured_platforms(settings)

    from bot.ops.running import serve_until_stopped

    asyncio.run(serve_until_stopped(settings, platforms))


def worker(queue: QueueOption = None, home: HomeOption = None, closed_world: ClosedWorldSetting = None) -> None:
    """Check claims, call models and transcribe recordings for the `onrecord run` processes on PostgreSQL."""
    import asyncio

    from bot.config.logs import start_service_logging
    from bot.ops.platforms import configured_platforms

    settings = settings_from(home=home, closed_world=closed_world)
    if not settings.database_url:
        raise InputError(
            "a worker needs PostgreSQL: set ONRECORD_DATABASE_URL. On SQLite, `onrecord run` does all the work itself"
        )
    start_service_logging(settings)
    platforms = configured_platforms(settings)

    from bot.ops.workers.running import work_until_stopped

    asyncio.run(work_until_stopped(settings, platforms, queue or ()))


def mcp(
    channel: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Offer only this channel, even a private one; may be repeated."),
    ] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who is asking, for every tool: their own ballots never count.")
    ] = None,
    closed_world: ClosedWorldSetting = None,
    home: HomeOption = None,
) -> None:
    """Serve MCP on standard input and output, so that an agent can ask before it speaks or acts."""
    import asyncio

    from bot.config.logs import start_service_logging
    from bot.surfaces.mcp.serving import serve_on_stdio

    settings = settings_from(home=home, closed_world=closed_world)
    start_service_logging(settings)
    asyncio.run(serve_on_stdio(settings, channel or (), agent))
