"""The data folder and the store."""

import os
import shutil
from pathlib import Path

from adapters.store.database.inspection import Inspection, inspect_file, inspect_postgres
from adapters.store.database.sqlite import FILE_NAME
from bot.config.settings import Settings
from bot.ops.doctor.patience import apart
from bot.ops.doctor.results import Result, Results, failed, ok, refused, warning
from core.chat.lines import counted
from core.errors import InputError

_SEARCH_FOR_DAMAGE = 10  # seconds
_MEGABYTE = 1 << 20
_LITTLE_ROOM, _NO_ROOM = 500 * _MEGABYTE, 10 * _MEGABYTE
_OTHER_FOLDER = "or set ONRECORD_HOME to another folder"


async def check_store(settings: Settings) -> Results:
    path = settings.home / FILE_NAME
    yield (folder := await apart(lambda: _folder(settings.home)))
    try:
        if url := settings.database_url:
            yield _described(await apart(lambda: inspect_postgres(url.get_secret_value())))
        elif not os.access(path, os.F_OK):
            if not folder.fix:
                yield _described(Inspection(name=str(path), is_empty=True))
        elif not os.access(path, os.R_OK | os.W_OK):
            yield failed("store.database", f"this user cannot write {path}", f"chown it, {_OTHER_FOLDER}")
        else:
            yield _described(await apart(lambda: inspect_file(path, seconds=_SEARCH_FOR_DAMAGE)))
    except InputError as error:
        yield refused("store.database", error)


def _folder(home: Path) -> Result:
    nearest = next(each for each in (home.absolute(), *home.absolute().parents) if os.access(each, os.F_OK))
    if not nearest.is_dir():
        return failed("store.folder", f"{nearest} is not a folder", f"move it away, {_OTHER_FOLDER}")
    if not os.access(nearest, os.W_OK | os.X_OK):
        return failed("store.folder", f"this user cannot write in {nearest}", f"chown it, {_OTHER_FOLDER}")
    free, path = shutil.disk_usage(nearest).free, home / FILE_NAME
    found = f"{home} has {free // _MEGABYTE:,} MB free"
    if free < _NO_ROOM:
        return failed("store.folder", found, f"free some space, {_OTHER_FOLDER}")
    # An erasure rewrites the file, by way of a copy and the write-ahead log.
    if free < max(_LITTLE_ROOM, 2 * path.stat().st_size if path.is_file() else 0):
        return warning("store.folder", found, "keep 500 MB free, and twice the store's size")
    return ok("store.folder", found)


def _described(store: Inspection) -> Result:
    if store.is_empty:
        return ok("store.database", f"{store.name} is set up at the first start")
    notes = [
        f"{store.name} holds {counted(store.channels, 'channel')}",
        *["is upgraded at the next start"] * (not store.is_current),
        *[f"showed no damage in {_SEARCH_FOR_DAMAGE} seconds' search"] * store.is_partly_read,
    ]
    return ok("store.database", ", and ".join(notes))
