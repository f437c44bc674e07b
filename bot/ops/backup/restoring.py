"""Restore a backup. All is done on a copy, which takes the store's place only once it is sound and up to date."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path

from adapters.store.database import sqlite, sqlite_files
from adapters.store.database.copying import copy_store
from adapters.store.database.inspection import inspect_file, inspect_postgres
from adapters.store.store import Store, open_store
from adapters.store.trail.verification import Verification
from bot.config.settings import Settings
from bot.config.storage import configured_store
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.restoring import apply_erasures
from bot.features.privacy.retention import expire, sweep_revisions
from bot.features.trail.errors import BrokenTrailError
from bot.features.trail.keys import PUBLIC_FILE, trust, trusted_keys
from bot.features.trail.signing import now
from bot.features.trail.verifying import verify
from bot.ops.backup import archive
from bot.ops.backup.archive import put_in_place
from core.errors import InputError

# Always the same, so that the next restore clears away the words that a killed one left.
_STAGING = "restoring"


@dataclass(frozen=True, slots=True, kw_only=True)
class RestoreOptions:
    """What the operator allows."""

    replace: bool = False
    missing_erasures: bool = False
    broken_trail: bool = False


@dataclass(slots=True, kw_only=True)
class Restored:
    manifest: archive.Manifest
    verification: Verification
    store: str
    erasures: int = 0
    doubtful_tokens: int = 0  # revoked, since nothing showed that they still stood
    set_aside: Path | None = None


async def restore_backup(settings: Settings, path: Path, options: RestoreOptions) -> Restored:
    manifest, listing = archive.read_manifest(path), ErasureList.of(settings)
    try:
        _check_list(listing, manifest, options)
        with _staging(settings.home) as folder:
            _check_target(settings, options)
            archive.unpack(path, manifest, folder / sqlite.FILE_NAME)
            _check_file(path, folder / sqlite.FILE_NAME)
            async with open_store(folder, settings.rules) as staged:
                restored = Restored(
                    manifest=manifest,
                    verification=await _verified(staged, manifest, settings.home, options),
                    store=str(settings.home / sqlite.FILE_NAME),
                )
                await _bring_up_to_date(staged, settings, listing, restored, options)
                trust(settings.home, manifest.keys if not trusted_keys(settings.home) else ())
                if settings.database_url:
                    async with configured_store(settings) as store:
                        await copy_store(staged.database, store.database)
                        restored.store = store.name
                    return restored
            _check_target(settings, options)
            restored.set_aside = _take_over(folder / sqlite.FILE_NAME, settings.home)
            return restored
    except OSError as error:
        raise InputError(f"cannot restore to {settings.home}: {error.strerror}") from None


def _check_list(listing: ErasureList, manifest: archive.Manifest, options: RestoreOptions) -> None:
    if listing.path.exists() and listing.path.stat().st_size >= manifest.erasure_list_bytes:
        return
    if not options.missing_erasures:
        fault = "is shorter than it was at the backup" if listing.path.exists() else "is missing"
        raise InputError(
            f"the erasure list {listing.path} {fault}, so erased words could come back: "
            "put the newest list there, or add --accept-missing-erasures"
        )


@contextmanager
def _staging(home: Path) -> Iterator[Path]:
    """The service's lock keeps it from starting meanwhile, and keeps a second restore out."""
    folder, live = home / _STAGING, home / sqlite.FILE_NAME
    is_new = not live.exists()
    with sqlite.sole_service(home, advice="stop it before the restore"):
        shutil.rmtree(folder, ignore_errors=True)
        try:
            folder.mkdir(mode=0o700)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            # Taking the lock makes an empty file, which would pass for a store.
            if is_new and live.exists() and not live.stat().st_size:
                live.unlink()


def _check_target(settings: Settings, options: RestoreOptions) -> None:
    if settings.database_url:
        if (found := inspect_postgres(settings.database_url.get_secret_value())).channels:
            raise InputError(f"{found.name} already holds a record: create an empty database, and restore to that")
        return
    live = settings.home / sqlite.FILE_NAME
    if sqlite_files.is_open_elsewhere(live):
        raise InputError(f"another program has {live} open: stop it before the restore")
    if not options.replace and not sqlite_files.is_empty(live):
        raise InputError(f"{live} already holds a record: add --replace to set it aside, or use another --home")


def _check_file(path: Path, database: Path) -> None:
    try:
        found = inspect_file(database, seconds=inf)
    except InputError as error:
        raise InputError(str(error).replace(str(database), f"the store in {path}").partition(": restore")[0]) from None
    if found.is_empty:
        raise archive.damaged(path)


async def _verified(staged: Store, manifest: archive.Manifest, home: Path, options: RestoreOptions) -> Verification:
    """Whoever altered a backup could put their own key in it, so its keys count only where there are no others."""
    known = trusted_keys(home)
    result = await verify(staged, known or manifest.keys)
    if result.faults and not options.broken_trail:
        is_foreign = known and not known.issuperset(manifest.keys)
        advice = f"if the key is yours, list it in {home / PUBLIC_FILE}" if is_foreign else "try an earlier backup"
        raise BrokenTrailError(
            f"nothing was restored, since in the backup {result.faults[0]}: {advice}, or add --accept-broken-trail"
        )
    return result


async def _bring_up_to_date(
    staged: Store, settings: Settings, listing: ErasureList, restored: Restored, options: RestoreOptions
) -> None:
    standing: set[str] = set()
    if not settings.database_url and not sqlite_files.is_empty(settings.home / sqlite.FILE_NAME):
        # The old store's last deletions are not listed yet. It may be damaged in any way at all.
        with suppress(Exception):
            async with configured_store(settings, upgrade_record=False) as old:
                standing = {grant.id for grant in await old.tokens.all()}
                await sweep_revisions(old, listing)
    listing.create()
    restored.erasures = await apply_erasures(staged, listing.path)
    if options.missing_erasures or not restored.manifest.lists_revocations:
        tokens = staged.tokens
        doubtful = [grant for grant in await tokens.all() if grant.id not in standing]
        await tokens.revoke(doubtful)
        restored.doubtful_tokens = len(doubtful)
    # Until the platforms and the browsers say so again, no channel is public and nobody is signed in.
    await staged.channels.set_public(await staged.channels.public_keys(), public=False)
    await staged.sessions.close()
    await expire(staged, settings.retention_days, confirmed=True)  # a wrong date costs nothing: the backup stays
    await staged.eraser.scrub(thorough=True)


def _take_over(staged: Path, home: Path) -> Path | None:
    """Returns the folder that the old store went to, if it held anything."""
    live = home / sqlite.FILE_NAME
    aside = None if sqlite_files.is_empty(live) else Path(tempfile.mkdtemp(prefix=f"replaced-{now()[:10]}-", dir=home))
    for file in sqlite_files.files_of(live):
        if aside:
            file.rename(aside / file.name)
        else:
            file.unlink()
    put_in_place(staged, live)
    return aside
