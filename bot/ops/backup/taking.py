"""Copy the store: to a backup, while the bot runs, or to PostgreSQL."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path

from filelock import FileLock

from adapters.store.database import sqlite, sqlite_files
from adapters.store.database.copying import copy_store
from adapters.store.database.inspection import inspect_file
from adapters.store.store import Store, open_store
from adapters.store.trail.verification import Verification
from bot.config.settings import Settings
from bot.config.storage import configured_store, require_store
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.retention import sweep_revisions
from bot.features.trail.keys import is_public_key, trusted_keys
from bot.features.trail.signing import now, sign
from bot.features.trail.verifying import verify
from bot.ops.backup import archive
from bot.ops.backup.archive import put_in_place
from core.errors import InputError

_DRAFT = ".onrecord-backup-"


def file_for(place: Path) -> Path:
    """In a folder, the backup is named after the time."""
    path = place / f"onrecord-{now().replace(':', '')}.zip" if place.is_dir() else place
    if path.exists():
        raise InputError(f"{path} is there already: choose another name")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    return path


async def take_backup(settings: Settings, place: Path) -> tuple[Path, Verification]:
    """Returns the file, and what verifying the copy found. A copy of a broken trail is still better than none."""
    require_store(settings)
    try:
        path = file_for(place)
        _clear_drafts(path.parent)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=_DRAFT) as name, FileLock(Path(name, "lock")):
            folder = Path(name)
            manifest, result = await _copy(settings, folder)
            archive.pack(folder / sqlite.FILE_NAME, manifest, folder / "draft.zip")
            put_in_place(folder / "draft.zip", file_for(path))
    except OSError as error:
        raise InputError(f"cannot write a backup to {place}: {error.strerror}") from None
    return path, result


async def move_to_postgres(settings: Settings, on_table: Callable[[str], None]) -> tuple[Path, str, dict[str, int]]:
    """Returns the SQLite file, the name of the database that it was copied to, and each table's number of rows."""
    path = settings.home / sqlite.FILE_NAME
    if not settings.database_url:
        raise InputError("set ONRECORD_DATABASE_URL to the empty PostgreSQL database that is to take the store")
    if not path.is_file():
        raise InputError(f"there is no store to move at {path}: name its folder with --home")
    with sqlite.sole_service(settings.home, advice="stop it before the move"):
        async with open_store(settings.home) as old, configured_store(settings) as new:
            return path, new.name, await copy_store(old.database, new.database, freeze=True, on_table=on_table)


def _clear_drafts(place: Path) -> None:
    """A backup that was killed leaves the store unpacked. One that is under way holds its lock."""
    for copy in place.glob(f"{_DRAFT}*/{sqlite.FILE_NAME}"):
        with suppress(OSError), FileLock(copy.with_name("lock"), blocking=False):
            shutil.rmtree(copy.parent)


async def _copy(settings: Settings, folder: Path) -> tuple[archive.Manifest, Verification]:
    listing, copied = ErasureList.of(settings), sqlite.prepare_file(folder)
    async with configured_store(settings, upgrade_record=False) as store:
        listed_bytes = await _prepare(store, listing, settings.home)
        taken_at = now()
        if store.database.is_shared:
            async with open_store(folder) as copy:
                await copy_store(store.database, copy.database)
        else:
            await sqlite_files.copy_pages(store.database, copied)
        try:
            inspect_file(copied, seconds=inf)
        except InputError:
            raise InputError(f"{store.name} is damaged, so no backup was made: keep your earlier ones") from None
    async with open_store(folder, settings.rules) as copy:
        await copy.eraser.scrub(thorough=True)
        # A machine that only takes backups may have no key.
        keys = trusted_keys(settings.home) or set(filter(is_public_key, await copy.trail.signers()))
        result = await verify(copy, keys)
    digest = archive.digest_of(copied)
    return archive.Manifest(
        taken_at=taken_at, sha256=digest, keys=sorted(keys), erasure_list_bytes=listed_bytes, lists_revocations=True
    ), result


async def _prepare(store: Store, listing: ErasureList, home: Path) -> int:
    """Leave deleted words out, and sign the rest. Returns the erasure list's length."""
    # Both write to the store, and a store that cannot be written needs its backup all the more.
    with suppress(InputError):
        listing.create()
        await sweep_revisions(store, listing)
    with suppress(InputError):
        await sign(store, home)
    return listing.path.stat().st_size if listing.path.exists() else 0
