"""Put one check to one tree: prepare, run, and run again if it fails."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from adapters.checks.running import Launch, run_command
from adapters.checks.sandbox import Place, Sandbox
from core.witnesses.failure import NotCheckedError
from core.work.checks import Check, Ending, Run


@dataclass(frozen=True, slots=True, kw_only=True)
class Tree:
    copy_to: Callable[[Path], Awaitable[None]]
    seen_at: Path = Path("/checkout")
    borrowed: Sequence[Path] = ()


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
        place = Place(folder=folder, seen_at=tree.seen_at, borrowed=tree.borrowed)
        await tree.copy_to(place.checkout)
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
