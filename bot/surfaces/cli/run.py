"""`onrecord run`: connect to Slack and Discord, serve the dashboard and the API, and stay."""

from typing import Annotated

import typer

from adapters.store.state.modes import Mode
from bot.surfaces.cli.store_options import ClosedWorldSetting, HomeOption

ModeOption = Annotated[
    Mode | None, typer.Option("--mode", case_sensitive=False, help="For channels in which no mode was chosen.")
]


def run(home: HomeOption = None, mode: ModeOption = None, closed_world: ClosedWorldSetting = None) -> None:
    """Listen in Slack, Discord, the local room and the API, and answer contradictions with evidence."""
    import asyncio

    from bot.config.logs import start_service_logging
    from bot.config.settings import load_settings
    from bot.ops.platforms import configured_platforms

    settings = load_settings(home=home, mode=mode, closed_world=closed_world)
    start_service_logging(settings)
    platforms = configured_platforms(settings)

    from bot.ops.running import serve_until_stopped

    asyncio.run(serve_until_stopped(settings, platforms))
