"""`onrecord demo`: a short conversation through the real store and service."""

import sys

from adapters.reports.rendering import Format
from bot.surfaces.cli import report_options as reporting


def demo(format_name: reporting.FormatOption = None, output: reporting.OutputOption = None) -> None:
    """Watch the bot catch a miscounted vote. It needs no tokens and leaves nothing behind."""
    import asyncio
    import logging

    from rich.console import Console

    from bot.config.logs import start_logging
    from bot.surfaces.cli.console import ConsolePlatform, play_demo

    destination = reporting.destination(format_name, output)
    as_chat = destination.format is Format.TEXT and destination.path is None
    start_logging(level=logging.WARNING)
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="replace")
    console = Console(quiet=not as_chat, highlight=False)
    report = asyncio.run(play_demo(ConsolePlatform(console)))
    if as_chat:
        console.print("\nCheck a transcript of your own with [bold]onrecord audit FILE[/],")
        console.print("or connect to Slack or Discord with [bold]onrecord run[/].")
    else:
        destination.write(report)
