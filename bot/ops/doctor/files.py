"""The settings' files, and who can read what is secret."""

import os
import shlex
import stat
from collections.abc import Iterator
from pathlib import Path

from dotenv.parser import parse_stream

from bot.config.logs import without_secrets
from bot.config.misspellings import TOML_FILE
from bot.config.settings import ENV_FILE, Settings, misspelt_settings
from bot.ops.doctor.results import Result, Results, failed, ok, skipped, warning


async def check_settings(_: Settings) -> Results:
    slips = [warning("settings", slip.problem, slip.fix) for slip in misspelt_settings()]
    for result in [*slips, *_unreadable_lines()] or [ok("settings", "every name is known and every value is valid")]:
        yield result


def _unreadable_lines() -> Iterator[Result]:
    if Path(ENV_FILE).is_file():
        with Path(ENV_FILE).open(encoding="utf-8-sig") as lines:
            for entry in parse_stream(lines):
                if entry.error:
                    text = entry.original.string
                    number = entry.original.line + text[: -len(text.lstrip())].count("\n")
                    yield warning("settings", f"line {number} of {ENV_FILE} is ignored", "write it as NAME=value")


async def check_permissions(settings: Settings) -> Results:
    if os.name != "posix":
        yield skipped("files", "permissions are not checked on this system")
        return
    for result in [*_exposed(settings)] or [ok("files", "no other user can read the secrets or the data")]:
        yield result


def _exposed(settings: Settings) -> Iterator[Result]:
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
