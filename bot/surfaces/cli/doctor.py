"""`onrecord doctor`: whether the bot is set up well, and how to mend what is not."""

from typing import Annotated

import typer

from bot.surfaces.cli.check import Shown, ShownOption
from bot.surfaces.cli.store_options import HomeOption


def doctor(
    shown: ShownOption = Shown.TEXT,
    download: Annotated[bool, typer.Option("--download", help="Fetch the speech model if it is not here yet.")] = False,
    home: HomeOption = None,
) -> None:
    """Check the settings, tokens, store and models, and name the fix for each failure."""
    import asyncio
    import logging

    from adapters.reports.json_report import SCHEMA, dump
    from bot.config.logs import start_logging
    from bot.config.settings import read_settings
    from bot.ops.doctor.display import show
    from bot.ops.doctor.examination import examine
    from bot.ops.doctor.results import Outcome
    from core.chat.lines import counted

    start_logging(level=logging.CRITICAL)  # whatever is logged, a result says too
    settings = read_settings(home=home)
    results = asyncio.run(examine(settings, download=download))
    outcomes = [result.outcome for result in results]
    failures = outcomes.count(Outcome.FAILED)
    if shown is Shown.JSON:
        checks = [{name: getattr(result, name) for name in ("check", "outcome", "found", "fix")} for result in results]
        typer.echo(dump({"schema": SCHEMA, "ok": not failures, "checks": checks}))
    else:
        for result in results:
            show(result)
        typer.echo(f"\n{counted(failures, 'failure')}, {counted(outcomes.count(Outcome.WARNING), 'warning')}.")
    raise typer.Exit(1 if failures else 0)
