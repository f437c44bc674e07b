"""Whether the configured checks can run, for `onrecord doctor`. None of them is run."""

import re
from collections.abc import AsyncIterator
from functools import partial
from shlex import quote
from typing import NamedTuple

from adapters.checks.git import GitError, without_credentials
from adapters.checks.mirror import Mirror
from adapters.checks.trial import Tree, in_sandbox
from bot.config.settings import Settings
from bot.features.work.ties import sandbox_of
from core.work.checks import Check, Repository

_PROGRAM = re.compile(r"\s*(?:\w+=\S*\s+)*([\w./+-]+)(?:\s|\Z)")
_NO_SANDBOX = "install bubblewrap and allow user namespaces, or set check_user: see docs/work.md"


class Diagnosis(NamedTuple):
    subject: str
    ok: bool
    detail: str
    fix: str = ""


async def diagnose(settings: Settings) -> list[Diagnosis]:
    return [found for each in settings.repositories async for found in _diagnose(settings.repository(each), settings)]


async def _diagnose(repository: Repository, settings: Settings) -> AsyncIterator[Diagnosis]:
    mirror, source = Mirror(repository, settings.home), without_credentials(repository.source)
    try:
        await mirror.fetch()
        tips = await mirror.tips()
    except (GitError, OSError) as error:
        yield Diagnosis(
            "repository", False, f"{source}: {error}", "see that `git ls-remote SOURCE` works for this user"
        )
        return
    if not tips:
        detail = f"{source} has no branch {' or '.join(repository.branches)}"
        yield Diagnosis("repository", False, detail, "correct `branches` in onrecord.toml")
        return
    yield Diagnosis("repository", True, f"{source}: {', '.join(list(tips)[:5])}")

    tree = Tree(copy_to=partial(mirror.check_out, next(iter(tips.values()))))
    programs = {
        check.name: found[1] for check in repository.checks if (found := _PROGRAM.match(check.prepare or check.run))
    }
    looks = (f"command -v {quote(program)} >/dev/null || echo {name}" for name, program in programs.items())
    run = await in_sandbox(Check(name="doctor", run="; ".join(looks) or "true", seconds=60), tree, sandbox_of(settings))
    if not run.passed:
        yield Diagnosis("sandbox", False, run.trouble, _NO_SANDBOX)
        return
    yield Diagnosis("sandbox", True, f"as the user {settings.check_user}" if settings.check_user else "bubblewrap")
    for name, program in programs.items():
        if name in run.output.split():
            fix = "install it, or add the folder that it is installed in to check_paths"
            yield Diagnosis(f"check {name}", False, f"{program} is not found in the sandbox", fix)
        else:
            yield Diagnosis(f"check {name}", True, f"{program} is found in the sandbox")
