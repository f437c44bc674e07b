"""Hold claims of work to the operator's checks."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from hashlib import blake2s
from weakref import WeakKeyDictionary

from adapters.checks.mirror import Mirror
from adapters.checks.trial import Tree, in_sandbox
from adapters.store.state.work_runs import WorkRuns
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.features.work.aiming import aimed, refusal, unaimed
from bot.features.work.ties import repository_of, sandbox_of
from core.events import Channel, Message, WorkCheck
from core.findings import Finding, Ruling
from core.judging.remarks import witnessed
from core.witnesses.failure import NotCheckedError
from core.work.checks import Check, Repository, Run
from core.work.claims import WorkClaim, work_claims
from core.work.rulings import Trial, rule_on

logger = logging.getLogger(__name__)

_PUSH_POLL = 5.0
_PARTIAL = "My checkout has no submodules or Git LFS files, which may be why."
# One check at a time in a process, whoever asks.
_TURNS: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


def claims_work(settings: Settings, channel: Channel, text: str) -> bool:
    repository = repository_of(settings, channel)
    return bool(repository and work_claims(text, repository))


class Inspector:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._settings = settings
        self._runs = WorkRuns(store.database)

    async def check(self, channel: Channel, message: Message) -> list[Finding]:
        """For whoever asks, on the branches as they are now: nothing is logged, and no push is waited for."""
        repository = repository_of(self._settings, channel)
        if repository is None:
            return []
        repository, now = replace(repository, push_seconds=0), replace(message, at=time.time(), edited_at=None)
        events = await self.aim(repository, [(now, claim) for claim in work_claims(message.text, repository)])
        outcomes = [await self.settle(repository, event) if event.pending else event for event in events]
        return list(witnessed(channel, message, outcomes))

    async def aim(self, repository: Repository, claims: Sequence[tuple[Message, WorkClaim]]) -> list[WorkCheck]:
        mirror = Mirror(repository, self._settings.home)
        refused = [refusal(*pair, repository) for pair in claims]
        try:
            if not all(refused):
                await mirror.fetch()
            return [no or await aimed(*pair, repository, mirror) for no, pair in zip(refused, claims, strict=True)]
        except (NotCheckedError, OSError) as error:
            reason = _unreadable(error)
            return [no or replace(unaimed(*pair), reason=reason) for no, pair in zip(refused, claims, strict=True)]

    async def settle(self, repository: Repository, event: WorkCheck) -> WorkCheck:
        try:
            outcome = await self._outcome(repository, event)
        except (NotCheckedError, OSError) as error:
            outcome = _unreadable(error)
        done = replace(event, pending=False)
        return replace(done, reason=outcome) if isinstance(outcome, str) else replace(done, ruling=outcome)

    async def _outcome(self, repository: Repository, event: WorkCheck) -> Ruling | str:
        check = next((each for each in repository.checks if each.name == event.check), None)
        if check is None:
            return f"The {event.check} check is no longer configured."
        mirror = Mirror(repository, self._settings.home)
        deadline = min(event.edited_at or event.at, time.time()) + repository.push_seconds
        meant: dict[str, str] = {}
        for start, branch in zip(event.commits, event.branches, strict=True):
            if not (commit := await _pushed(mirror, start, deadline)):
                return f"That commit is not on {', '.join(repository.branches)}. It may not be pushed yet."
            meant[commit] = branch
        trial = partial(self._trial, repository, check, mirror)
        trials = [await trial(commit, branch) for commit, branch in meant.items()]
        if all(each.run.failed for each in trials):
            trials += [await trial(*pair) for pair in await _pushed_just_after(mirror, meant, deadline)]
        is_partial = trials[0].run.failed and await mirror.is_partial(trials[0].commit)
        return rule_on(check.name, trials, event.doubt or _PARTIAL * is_partial)

    async def _trial(self, repository: Repository, check: Check, mirror: Mirror, commit: str, branch: str) -> Trial:
        sandbox = sandbox_of(self._settings)

        async def attempt() -> Run:
            async with _TURNS.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
                run = await in_sandbox(check, Tree(copy_to=partial(mirror.check_out, commit)), sandbox)
            logger.info("ran the %s check on %s: %s", check.name, commit, f"{run.ending} {run.trouble}".strip())
            return run

        # A change to how a check runs makes it another check.
        how = (check.run, check.prepare, float(check.seconds), check.network, sandbox.user, *map(str, sandbox.paths))
        key = blake2s(ascii((repository.source, commit, how)).encode()).hexdigest()
        return Trial(commit, branch, await self._runs.once(key, attempt))


async def _pushed(mirror: Mirror, start: str, deadline: float) -> str | None:
    """It is fetched at least once more, since another machine may have read the claim."""
    commit = await mirror.commit_starting(start) if mirror.exists else None
    while commit is None:
        left = deadline - time.time()
        await mirror.fetch()
        commit = await mirror.commit_starting(start)
        if commit or left <= 0:
            break
        await asyncio.sleep(min(left, _PUSH_POLL))
    return commit


async def _pushed_just_after(mirror: Mirror, meant: dict[str, str], deadline: float) -> list[tuple[str, str]]:
    """People say "tests pass" and then push."""
    if not any(meant.values()):
        return []
    await asyncio.sleep(max(0, deadline - time.time()))
    await mirror.fetch()
    tips = (await mirror.tips()).items()
    now = [(await mirror.as_of(tip, deadline), branch) for branch, tip in tips if branch in meant.values()]
    return [(commit, branch) for commit, branch in now if commit not in meant]


def _unreadable(error: Exception) -> str:
    """The cause may name the server's paths and hosts, so it is for the operator alone."""
    logger.warning("a repository could not be read: %s", error)
    return "The repository could not be read: `onrecord doctor` says why."
