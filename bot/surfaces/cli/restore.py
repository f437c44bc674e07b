"""`onrecord restore`: put a backup in place, less what was erased since."""

from pathlib import Path
from typing import Annotated

import typer

from bot.features.trail.errors import BrokenTrailError
from bot.surfaces.cli.check import Shown, ShownOption
from bot.surfaces.cli.store_options import HomeOption


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From `onrecord backup`.", show_default=False)],
    replace: Annotated[
        bool, typer.Option("--replace", help="Set aside the SQLite store that is there. It is not deleted.")
    ] = False,
    missing_erasures: Annotated[
        bool, typer.Option("--accept-missing-erasures", help="Go on though the erasure list is lost, or lacks lines.")
    ] = False,
    broken_trail: Annotated[
        bool, typer.Option("--accept-broken-trail", help="Go on though the backup's trail does not verify.")
    ] = False,
    shown: ShownOption = Shown.TEXT,
    home: HomeOption = None,
) -> None:
    """Restore a backup to an empty store, and apply the erasures that were made since."""
    import asyncio

    from adapters.reports.json_report import dump
    from adapters.reports.wording import clean
    from bot.config.settings import load_settings
    from bot.features.trail.keys import PRIVATE_FILE
    from bot.features.trail.printing import extent, verification_json
    from bot.ops.backup.restoring import Leave, restore_backup
    from core.chat.lines import counted

    settings = load_settings(home=home)
    leave = Leave(replace=replace, missing_erasures=missing_erasures, broken_trail=broken_trail)
    try:
        restored = asyncio.run(restore_backup(settings, file, leave))
    except BrokenTrailError as error:
        typer.echo(f"onrecord: {clean(error)}", err=True)
        raise typer.Exit(1) from None
    result, taken_at, aside = restored.verification, restored.manifest.taken_at, restored.set_aside
    if restored.doubtful_tokens:
        doubtful = counted(restored.doubtful_tokens, "token")
        typer.echo(f"Left out {doubtful} that may have been revoked since: see `onrecord token add`.", err=True)
    if shown is Shown.JSON:
        fields = {"taken_at": taken_at, "erasures": restored.erasures, "set_aside": str(aside) if aside else None}
        typer.echo(dump(verification_json(result) | fields))
        return
    if result.faults:
        typer.echo(f"Restored {restored.store} as it was at {taken_at}. BROKEN: {clean(result.faults[0])}.")
    else:
        typer.echo(f"Restored {restored.store} as it was at {taken_at}: {extent(result)}. The trail is intact.")
    typer.echo(f"Applied {counted(restored.erasures, 'erasure')} made since.")
    if aside:
        typer.echo(f"The old store is in {aside}. Delete it soon: nothing will be erased from it any more.")
    if result.last and not (settings.home / PRIVATE_FILE).exists():
        typer.echo(f"The backup was signed by {result.last.key}.")
        typer.echo(f"Put that key's {PRIVATE_FILE} in {settings.home}, or a new key will be made.")
