"""The work checks' repositories and sandbox. Each check is run on the newest branch."""

from adapters.checks.git import GitError, without_credentials
from adapters.checks.mirror import Mirror
from bot.config.settings import Settings
from bot.features.work.repositories import run_on
from bot.ops.doctor.results import Diagnoses, failed, ok, skipped
from core.work.checks import Check, Repository

_LACKING = "if it passes outside, give the sandbox what it needs with check_paths, prepare or network"
_NO_SANDBOX = "install bubblewrap and allow user namespaces, or set check_user: see docs/agents.md"


async def check_repositories(settings: Settings) -> Diagnoses:
    if not settings.repositories:
        yield skipped("work", "no repository is configured")
    for each in settings.repositories:
        async for result in _diagnose(settings.repository(each), settings):
            yield result


async def _diagnose(repository: Repository, settings: Settings) -> Diagnoses:
    mirror, source = Mirror(repository, settings.home), without_credentials(repository.source)
    try:
        await mirror.fetch()
        tips = await mirror.tips()
    except (GitError, OSError) as error:
        yield failed("work.repository", f"{source}: {error}", "see that `git ls-remote SOURCE` works for this user")
        return
    if not tips:
        detail = f"{source} has no branch {' or '.join(repository.branches)}"
        yield failed("work.repository", detail, "correct `branches` in onrecord.toml")
        return
    yield ok("work.repository", f"{source}: {', '.join(list(tips)[:5])}")

    branch, commit = next(iter(tips.items()))
    run = await run_on(Check(name="doctor", run="true", seconds=60), commit, repository, settings)
    if not run.passed:
        yield failed("work.sandbox", run.trouble, _NO_SANDBOX)
        return
    yield ok("work.sandbox", f"as the user {settings.check_user}" if settings.check_user else "bubblewrap")
    for check in repository.checks:
        run = await run_on(check, commit, repository, settings)
        if run.passed:
            yield ok("work.check", f"{check.name}: passes on {branch} in the sandbox")
        else:
            why = ": ".join(
                filter(None, (run.trouble or f"exit status {run.exit_status}", *run.output.splitlines()[-1:]))
            )
            yield failed("work.check", f"{check.name}: does not pass on {branch} in the sandbox ({why})", _LACKING)
