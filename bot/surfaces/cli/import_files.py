"""`onrecord import`: load and judge files into the store."""

import json
from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.reports.wording import clean
from bot.surfaces.cli import reading_options as reading
from bot.surfaces.cli.progress import progress_bar
from bot.surfaces.cli.report_options import TimezoneOption, zone_named
from bot.surfaces.cli.store_options import ClosedWorldSetting, HomeOption
from core.chat.lines import counted

if TYPE_CHECKING:
    from bot.features.importing import Imported


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def import_files(
    paths: reading.PathsArgument,
    home: HomeOption = None,
    closed_world: ClosedWorldSetting = None,
    output_format: Annotated[
        Format, typer.Option("--format", "-f", case_sensitive=False, help="How to print the counts.")
    ] = Format.TEXT,
    timezone: TimezoneOption = None,
    date_order: reading.DateOrderOption = None,
    date: reading.DateOption = None,
    encoding: reading.EncodingOption = None,
    input_format: reading.InputFormatOption = None,
    skip_bad: reading.SkipBadOption = False,
) -> None:
    """Load transcripts and exports into the store, and check their claims. Nothing is posted."""
    import asyncio

    from bot.config.settings import load_settings
    from bot.config.storage import configured_store
    from bot.features.importing import import_conversations

    settings = load_settings(home=home, closed_world=closed_world)
    zone = zone_named(timezone)
    options = reading.read_options(
        date_order=date_order, zone=zone, date=date, encoding=encoding, input_format=input_format, skip_bad=skip_bad
    )
    found = reading.read_with_progress(paths, options)

    async def load() -> "Imported":
        async with configured_store(settings) as store:
            with progress_bar("Importing", worth_from=10_000) as progress:
                return await import_conversations(
                    store, found.conversations, progress, retention_days=settings.retention_days
                )

    imported = asyncio.run(load())
    if output_format is Format.JSON:
        typer.echo(json.dumps({"schema": 1, **asdict(imported), "skipped": list(map(asdict, found.skipped))}))
        return
    typer.echo(_outcome(imported))
    if imported.expired_messages:
        typer.echo(f"Left out {counted(imported.expired_messages, 'message')} from before the retention period.")
    for skipped in found.skipped:
        typer.echo(clean(f"Skipped {counted(skipped.count, 'record')} in {skipped.file}: {skipped.reason}"))


def _outcome(imported: "Imported") -> str:
    known = f" ({imported.known_messages:,} already on record)" if imported.known_messages else ""
    return (
        f"Imported {counted(imported.new_messages, 'new message')}{known} in {counted(imported.channels, 'channel')}, "
        f"and found {counted(imported.contradictions, 'new contradiction')}. See them with `onrecord report`."
    )
