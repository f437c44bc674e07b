"""`onrecord report`: report from the store."""

import typer

from bot.surfaces.cli import report_options as reporting
from bot.surfaces.cli.store_options import HomeOption
from core.errors import InputError
from core.report import Report
from core.text.periods import DAY


def report(
    home: HomeOption = None,
    format_name: reporting.FormatOption = None,
    output: reporting.OutputOption = None,
    show_all: reporting.AllOption = False,
    timezone: reporting.TimezoneOption = None,
    since: reporting.SinceOption = None,
    until: reporting.UntilOption = None,
    channel: reporting.ChannelOption = None,
    verdict: reporting.VerdictOption = None,
) -> None:
    """Report on what was imported or heard: everything, unless filtered."""
    import asyncio
    import time

    from adapters.store.database.sqlite import FILE_NAME
    from bot.config.settings import load_settings
    from bot.config.storage import configured_store
    from bot.features.reporting import stored_report

    zone = reporting.zone_named(timezone)
    destination = reporting.destination(format_name, output, show_all=show_all, zone=zone)
    filters = reporting.filters_from(since, until, channel, verdict, zone)
    settings = load_settings(home=home)
    folder = settings.home
    if output and output.name.startswith(FILE_NAME) and output.parent.resolve() == folder.resolve():
        raise InputError(f"--output: {output} belongs to the store; choose another name")

    async def gather() -> Report:
        async with configured_store(settings) as store:
            if settings.retention_days and await store.expiry.due(time.time() - settings.retention_days * DAY):
                typer.echo("Some of the record is past the retention period: `onrecord expire` erases it.", err=True)
            channels = await store.channels.with_events()
            if not channels:
                typer.echo(f"Nothing is on record in {folder} yet: see `onrecord import` and `onrecord run`.", err=True)
            reporting.check_channels(filters, channels)
            return await stored_report(store, channels, filters)

    destination.write(asyncio.run(gather()))
