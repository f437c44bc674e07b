"""Git outside the sandbox, where nothing that a repository holds or configures may run."""

import asyncio
import os
import re
import signal
from asyncio.subprocess import PIPE
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from core.witnesses.failure import NotCheckedError

_SECONDS = 300
_INERT = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "submodule.recurse=false",
    "commit.gpgSign=false",
    "protocol.ext.allow=never",
    "gc.autoDetach=false",
)
# A hook is given these, and they would turn every command on the hook's own repository.
_OF_A_HOOK = frozenset(
    f"GIT_{name}" for name in ("DIR", "WORK_TREE", "INDEX_FILE", "PREFIX", "COMMON_DIR", "OBJECT_DIRECTORY")
)
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")

# The operator's own settings may name filters, which a repository's .gitattributes would set off.
UNCONFIGURED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class GitError(NotCheckedError):
    pass


def outside_hooks() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}


async def git(folder: Path, *arguments: str | Path, feed: str = "", env: Mapping[str, str] | None = None) -> str:
    options = [part for setting in _INERT for part in ("-c", setting)]
    quiet = {"GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
    try:
        process = await asyncio.create_subprocess_exec(
            *("git", "-C", folder, *options, *arguments),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env={**outside_hooks(), **quiet, **(env or {})},
            start_new_session=True,
        )
    except FileNotFoundError:
        raise GitError("git is not installed") from None
    try:
        async with asyncio.timeout(_SECONDS):
            printed, complaint = await process.communicate(os.fsencode(feed))
    except TimeoutError:
        raise GitError(f"git {arguments[0]} took over {_SECONDS} s") from None
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()
    if process.returncode:
        cause = complaint.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
        raise GitError(f"git {arguments[0]} failed: {without_credentials(cause)[:200]}")
    return os.fsdecode(printed).removesuffix("\n")


async def git_list(folder: Path, command: str, *arguments: str, feed: str = "") -> list[str]:
    """The names that a command prints with -z."""
    return (await git(folder, command, "-z", *arguments, feed=feed)).split("\0")[:-1]


async def clone(source: Path, folder: Path) -> None:
    # Through a hard link, a check could change the source's objects.
    await git(folder.parent, "clone", "-q", "--no-checkout", "--no-hardlinks", "--template=", source, folder)


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)
