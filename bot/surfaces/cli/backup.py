"""`onrecord backup`, `restore` and `move`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.features.trail.errors import BrokenTrailError
from bot.surfaces.cli.options import HomeOption, Shown, ShownOption, fail, print_as, settings_from


def backup(
    place: Annotated[
        Path, typer.Argument(metavar="PATH", help="A new file, or a folder to make one in.", show_default=False)
    ] = Path(),
    shown: ShownOption = Shown.TEXT,
    home: HomeOption = None,
) -> None:
    """Copy the store to one file, and verify the copy. The bot may go on running."""
    import asyncio

    from bot.features.privacy.erasure_list import ErasureList
    from bot.features.trail.keys import PRIVATE_FILE
    from bot.features.trail.printing import extent, verification_json
    from bot.ops.backup.taking import take_backup

    settings = settings_from(home=home)
    path, result = asyncio.run(take_backup(settings, place))
    size, listing = path.stat().st_size, ErasureList.of(settings).path
    lines = (
        f"Wrote {path}: {extent(result)}, {max(size / 1e6, 0.1):,.1f} MB.",
        f"Keep these too, apart from it: {listing} (always the newest) and {settings.home / PRIVATE_FILE}.",
    )
    print_as(shown, verification_json(result) | {"file": str(path), "bytes": size, "erasure_list": str(listing)}, lines)
    if result.faults:
        fail(f"the backup was made, but its trail is broken: {result.faults[0]}")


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
    from bot.features.trail.keys import PRIVATE_FILE
    from bot.features.trail.printing import extent, verification_json
    from bot.ops.backup.restoring import RestoreOptions, restore_backup
    from core.chat.lines import counted

    settings = settings_from(home=home)
    options = RestoreOptions(replace=replace, missing_erasures=missing_erasures, broken_trail=broken_trail)
    try:
        restored = asyncio.run(restore_backup(settings, file, options))
    except BrokenTrailError as error:
        fail(str(error))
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


def move(shown: ShownOption = Shown.TEXT, home: HomeOption = None) -> None:
    """Copy the data folder's store, whole, to the empty PostgreSQL database at ONRECORD_DATABASE_URL."""
    import asyncio

    from bot.ops.backup.taking import move_to_postgres
    from core.chat.lines import counted

    def show_progress(table: str) -> None:
        if sys.stderr.isatty():
            typer.echo(f"Copying {table}", err=True)

    path, target, rows = asyncio.run(move_to_postgres(settings_from(home=home), show_progress))
    entries, findings = counted(rows["log"], "entry", "entries"), counted(rows["findings"], "finding")
    lines = (
        f"Moved {counted(rows['channels'], 'channel')}, with {entries} and {findings}, to {target}.",
        "Every table was read back and matches. Keep ONRECORD_DATABASE_URL set from now on.",
        f"Delete {path} once the bot runs well: nothing will be erased from it any more.",
    )
    print_as(shown, {"source": str(path), "rows": rows}, lines)
