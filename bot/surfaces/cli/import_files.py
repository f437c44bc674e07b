"""`onrecord import`: load and judge files into the store."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from adapters.reports.wording import clean
from bot.features.filters import zone_named
from bot.surfaces.cli import reading_options as reading
from bot.surfaces.cli.options import (
    ClosedWorldSetting,
    HomeOption,
    Shown,
    ShownOption,
    progress_bar,
    settings_from,
    with_store,
)
from bot.surfaces.cli.report_options import TimezoneOption
from core.chat.lines import counted

if TYPE_CHECKING:
    from adapters.store.store import Store
    from bot.features.importing import Imported


def import_files(
    paths: reading.PathsArgument,
    home: HomeOption = None,
    closed_world: ClosedWorldSetting = None,
    shown: ShownOption = Shown.TEXT,
    timezone: TimezoneOption = None,
    date_order: reading.DateOrderOption = None,
    date: reading.DateOption = None,
    encoding: reading.EncodingOption = None,
    input_format: reading.InputFormatOption = None,
    skip_bad: reading.SkipBadOption = False,
) -> None:
    """Load transcripts and exports into the store, and check their claims. Nothing is posted."""

    from bot.features.importing import import_conversations

    settings = settings_from(home=home, closed_world=closed_world)
    zone = zone_named(timezone)
    options = reading.read_options(
        date_order=date_order, zone=zone, date=date, encoding=encoding, input_format=input_format, skip_bad=skip_bad
    )
    found = reading.read_with_progress(paths, options)

    async def load(store: "Store") -> "Imported":
        with progress_bar("Importing", worth_from=10_000) as progress:
            return await import_conversations(
                store, found.conversations, progress, retention_days=settings.retention_days
            )

    imported = with_store(settings, load)
    if shown is Shown.JSON:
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
