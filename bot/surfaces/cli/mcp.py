"""`onrecord mcp`: the record as tools for an AI agent."""

from typing import Annotated

import typer

from bot.surfaces.cli.store_options import ClosedWorldSetting, HomeOption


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
    from bot.config.settings import load_settings
    from bot.surfaces.mcp.serving import serve_on_stdio

    settings = load_settings(home=home, closed_world=closed_world)
    start_service_logging(settings)
    asyncio.run(serve_on_stdio(settings, channel or (), agent))
