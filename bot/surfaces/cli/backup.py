"""`onrecord backup`: a consistent copy of the store, while the bot runs."""

from pathlib import Path
from typing import Annotated

import typer

from bot.surfaces.cli.check import Shown, ShownOption
from bot.surfaces.cli.store_options import HomeOption


def backup(
    place: Annotated[
        Path, typer.Argument(metavar="PATH", help="A new file, or a folder to make one in.", show_default=False)
    ] = Path(),
    shown: ShownOption = Shown.TEXT,
    home: HomeOption = None,
) -> None:
    """Copy the store to one file, and verify the copy. The bot may go on running."""
    import asyncio

    from adapters.reports.json_report import dump
    from adapters.reports.wording import clean
    from bot.config.settings import load_settings
    from bot.features.privacy.erasure_list import ErasureList
    from bot.features.trail.keys import PRIVATE_FILE
    from bot.features.trail.printing import extent, verification_json
    from bot.ops.backup.taking import take_backup

    settings = load_settings(home=home)
    path, result = asyncio.run(take_backup(settings, place))
    size, listing = path.stat().st_size, ErasureList.of(settings).path
    if shown is Shown.JSON:
        typer.echo(dump(verification_json(result) | {"file": str(path), "bytes": size, "erasure_list": str(listing)}))
    else:
        typer.echo(f"Wrote {path}: {extent(result)}, {max(size / 1e6, 0.1):,.1f} MB.")
        typer.echo(f"Keep these too, apart from it: {listing} (always the newest) and {settings.home / PRIVATE_FILE}.")
    if result.faults:
        typer.echo(f"onrecord: the backup was made, but its trail is broken: {clean(result.faults[0])}", err=True)
        raise typer.Exit(1)
