"""Put one check to one tree: prepare, run, and run again if it fails."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from adapters.checks.mirror import Mirror
from adapters.checks.running import Launch, run_command
from adapters.checks.sandbox import Place, Sandbox
from core.witnesses.failure import NotCheckedError
from core.work.checks import Check, Ending, Run

_INSTALLED = (".venv", "venv", "node_modules", "*/node_modules", "*/*/node_modules")


@dataclass(frozen=True, slots=True, kw_only=True)
class Tree:
    copy_to: Callable[[Path], Awaitable[None]]
    seen_at: Path = Path("/checkout")
    borrowed: Sequence[Path] = ()

    @classmethod
    async def of_commit(cls, mirror: Mirror, commit: str, near: Sequence[Path]) -> Self:
        """It takes the place of any working tree at or above a path in `near`, and borrows what is installed there.

        A package that is installed for editing points at that working tree, whose changes must not be what is tested.
        """
        copy_to = partial(mirror.check_out, commit)
        for folder in dict.fromkeys(each for path in near for each in (path, *path.parents)):
            if await mirror.is_cloned_at(folder):
                return cls(copy_to=copy_to, seen_at=folder, borrowed=installed_in(folder))
        return cls(copy_to=copy_to)


def installed_in(root: Path) -> list[Path]:
    """A workspace's packages have `node_modules` of their own."""
    found = (path for pattern in _INSTALLED for path in root.glob(pattern) if path.is_dir() and not path.is_symlink())
    return [path for path in found if "node_modules" not in path.parent.relative_to(root).parts]


async def in_sandbox(check: Check, tree: Tree, sandbox: Sandbox) -> Run:
    """Each run has a checkout of its own."""
    return await _twice_if_it_fails(lambda: _in_a_copy(check, tree, sandbox))


async def in_place(check: Check, launch: Launch) -> Run:
    return await _twice_if_it_fails(lambda: _prepared_and_run(check, launch, launch))


async def _twice_if_it_fails(attempt: Callable[[], Awaitable[Run]]) -> Run:
    first = await attempt()
    if not first.failed:
        return first
    second = await attempt()
    return replace(first, ending=Ending.WARNINGS, flaky=True) if second.passed else second


async def _in_a_copy(check: Check, tree: Tree, sandbox: Sandbox) -> Run:
    folder = None
    try:
        folder = Path(tempfile.mkdtemp(prefix="onrecord-check-"))
        place = Place(folder=folder, seen_at=tree.seen_at, installs_itself=bool(check.prepare))
        await tree.copy_to(place.checkout)
        place = replace(place, borrowed=[path for path in tree.borrowed if place.lacks(path)])
        await sandbox.hand_over(place)
        preparing, running = sandbox.launch(place, network=True), sandbox.launch(place, network=check.network)
        return await _prepared_and_run(check, preparing, running)
    except (NotCheckedError, OSError) as error:
        return Run(ending=Ending.NOT_CHECKED, trouble=str(error))
    finally:
        if folder:
            await asyncio.to_thread(_remove, folder)


async def _prepared_and_run(check: Check, preparing: Launch, running: Launch) -> Run:
    if check.prepare:
        prepared = await run_command(check.prepare, preparing, check.seconds)
        if not prepared.passed:
            why = prepared.trouble or f"exit status {prepared.exit_status}"
            return replace(prepared, ending=Ending.NOT_CHECKED, trouble=f"its prepare command failed ({why})")
    return await run_command(check.run, running, check.seconds)


def _remove(folder: Path) -> None:
    """A check may leave folders that even their owner cannot write to, as Go's module cache does."""
    with suppress(RecursionError):
        for parent, folders, _ in os.walk(folder) if os.geteuid() else ():
            for path in (Path(parent, name) for name in folders):
                with suppress(OSError):
                    if not path.is_symlink():
                        path.chmod(0o700)
        shutil.rmtree(folder, ignore_errors=True)
