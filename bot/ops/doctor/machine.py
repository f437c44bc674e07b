"""This machine: the settings' files and their permissions, the data folder, the store and the port."""

import os
import shlex
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

import aiohttp
from dotenv.parser import parse_stream

from adapters.store.database.inspection import Inspection, inspect_file, inspect_postgres
from adapters.store.database.sqlite import FILE_NAME
from bot.config.logs import without_secrets
from bot.config.misspellings import TOML_FILE
from bot.config.settings import ENV_FILE, Settings, misspelt_settings
from bot.ops.doctor.patience import apart
from bot.ops.doctor.results import Diagnoses, Diagnosis, failed, ok, refused, skipped, warning
from bot.surfaces.http.server import bind
from core.chat.lines import counted
from core.errors import InputError

_SEARCH_FOR_DAMAGE = 10  # seconds
_MEGABYTE = 1 << 20
_LITTLE_ROOM, _NO_ROOM = 500 * _MEGABYTE, 10 * _MEGABYTE
_OTHER_FOLDER = "or set ONRECORD_HOME to another folder"
_ON_THIS_MACHINE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


async def check_settings(_: Settings) -> Diagnoses:
    slips = [warning("settings", slip.problem, slip.fix) for slip in misspelt_settings()]
    for result in [*slips, *_unreadable_lines()] or [ok("settings", "every name is known and every value is valid")]:
        yield result


def _unreadable_lines() -> Iterator[Diagnosis]:
    if Path(ENV_FILE).is_file():
        with Path(ENV_FILE).open(encoding="utf-8-sig") as lines:
            for entry in parse_stream(lines):
                if entry.error:
                    text = entry.original.string
                    number = entry.original.line + text[: -len(text.lstrip())].count("\n")
                    yield warning("settings", f"line {number} of {ENV_FILE} is ignored", "write it as NAME=value")


async def check_permissions(settings: Settings) -> Diagnoses:
    if os.name != "posix":
        yield skipped("files", "permissions are not checked on this system")
        return
    for result in [*_exposed(settings)] or [ok("files", "no other user can read the secrets or the data")]:
        yield result


def _exposed(settings: Settings) -> Iterator[Diagnosis]:
    for path in map(Path, (ENV_FILE, TOML_FILE)):
        if not path.is_file():
            continue
        content, mode = path.read_text("utf-8", "replace"), path.stat().st_mode
        fix = f"chmod 600 {shlex.quote(str(path.absolute()))}"
        # A group may be the service's own, with root as the file's owner.
        if mode & stat.S_IROTH and without_secrets(content, settings.secrets) != content:
            yield failed("files", f"{path} holds a secret, and every user can read it", fix)
        elif mode & stat.S_IWOTH:
            yield failed("files", f"every user can change {path}", fix)
    home = settings.home
    if home.is_dir() and os.access(home, os.R_OK | os.X_OK) and home.stat().st_mode & 0o077:
        fix = f"chmod -R go-rwx {shlex.quote(str(home))}"
        if readable := sorted(each.name for each in home.iterdir() if each.is_file() and each.stat().st_mode & 0o077):
            yield failed("files", f"other users can read {readable[0]} in {home}", fix)
        else:
            yield warning("files", f"other users can look into {home}", fix)


async def check_store(settings: Settings) -> Diagnoses:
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


def _folder(home: Path) -> Diagnosis:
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


def _described(store: Inspection) -> Diagnosis:
    if store.is_empty:
        return ok("store.database", f"{store.name} is set up at the first start")
    notes = [
        f"{store.name} holds {counted(store.channels, 'channel')}",
        *["is upgraded at the next start"] * (not store.is_current),
        *[f"showed no damage in {_SEARCH_FOR_DAMAGE} seconds' search"] * store.is_partly_read,
    ]
    return ok("store.database", ", and ".join(notes))


async def check_port(settings: Settings) -> Diagnoses:
    try:
        bind(settings.host, settings.port).close()
        yield ok("http.port", f"port {settings.port} is free on {settings.host}")
    except InputError as error:
        if "is in use" in str(error) and await _is_healthy(settings):
            yield ok("http.port", f"a healthy server is running on port {settings.port}")
        else:
            yield refused("http.port", error)


async def _is_healthy(settings: Settings) -> bool:
    host = _ON_THIS_MACHINE.get(settings.host, settings.host)
    url = f"http://{f'[{host}]' if ':' in host else host}:{settings.port}/healthz"
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(5)) as session,
            session.get(url, allow_redirects=False) as response,
        ):
            return bool(await response.json() == {"status": "ok"})
    except (aiohttp.ClientError, TimeoutError, ValueError):
        return False
