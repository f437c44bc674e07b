"""Whether the configured checks can run, for `onrecord doctor`. Each is run on the newest branch."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from adapters.checks.git import GitError, without_credentials
from adapters.checks.mirror import Mirror
from bot.config.settings import Settings
from bot.features.work.repositories import run_on
from core.work.checks import Check, Repository

_LACKING = "if it passes outside, give the sandbox what it needs with check_paths, prepare or network"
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

    branch, commit = next(iter(tips.items()))
    run = await run_on(Check(name="doctor", run="true", seconds=60), commit, repository, settings)
    if not run.passed:
        yield Diagnosis("sandbox", False, run.trouble, _NO_SANDBOX)
        return
    yield Diagnosis("sandbox", True, f"as the user {settings.check_user}" if settings.check_user else "bubblewrap")
    for check in repository.checks:
        run = await run_on(check, commit, repository, settings)
        if run.passed:
            yield Diagnosis(f"check {check.name}", True, f"passes on {branch} in the sandbox")
        else:
            why = ": ".join(
                filter(None, (run.trouble or f"exit status {run.exit_status}", *run.output.splitlines()[-1:]))
            )
            yield Diagnosis(f"check {check.name}", False, f"does not pass on {branch} in the sandbox ({why})", _LACKING)
