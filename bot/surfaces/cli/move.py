"""`onrecord move`: from SQLite to PostgreSQL."""

import sys

import typer

from bot.surfaces.cli.check import Shown, ShownOption
from bot.surfaces.cli.store_options import HomeOption
from core.errors import InputError


def move(shown: ShownOption = Shown.TEXT, home: HomeOption = None) -> None:
    """Copy the data folder's store, whole, to the empty PostgreSQL database at ONRECORD_DATABASE_URL."""
    import asyncio

    from adapters.reports.json_report import SCHEMA, dump
    from adapters.store.database.copying import copy_store
    from adapters.store.database.sqlite import FILE_NAME, sole_service
    from adapters.store.store import open_store
    from bot.config.settings import load_settings
    from bot.config.storage import configured_store
    from core.chat.lines import counted

    settings = load_settings(home=home)
    path = settings.home / FILE_NAME
    if not settings.database_url:
        raise InputError("set ONRECORD_DATABASE_URL to the empty PostgreSQL database that is to take the store")
    if not path.is_file():
        raise InputError(f"there is no store to move at {path}: name its folder with --home")

    def show_progress(table: str) -> None:
        if sys.stderr.isatty():
            typer.echo(f"Copying {table}", err=True)

    async def copy() -> tuple[str, dict[str, int]]:
        async with open_store(settings.home) as old, configured_store(settings) as new:
            return new.name, await copy_store(old.database, new.database, freeze=True, on_table=show_progress)

    with sole_service(settings.home, advice="stop it before the move"):
        target, rows = asyncio.run(copy())
    if shown is Shown.JSON:
        typer.echo(dump({"schema": SCHEMA, "source": str(path), "rows": rows}))
        return
    entries, findings = counted(rows["log"], "entry", "entries"), counted(rows["findings"], "finding")
    typer.echo(f"Moved {counted(rows['channels'], 'channel')}, with {entries} and {findings}, to {target}.")
    typer.echo("Every table was read back and matches. Keep ONRECORD_DATABASE_URL set from now on.")
    typer.echo(f"Delete {path} once the bot runs well: nothing will be erased from it any more.")
