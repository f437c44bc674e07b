"""Hold claims of work to the operator's checks. The commit is fixed as soon as a claim is read: branches move on."""

import asyncio
import logging
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from adapters.checks.mirror import Mirror
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.features.work.repositories import key_of, repository_of, run_on, sandbox_of
from core.acts.work import PUSH
from core.events import Channel, Message, WorkCheck
from core.findings import Finding, Ruling
from core.judging.remarks import witnessed
from core.witnesses.failure import NotCheckedError
from core.work.checks import Check, Repository, Run
from core.work.claims import WorkClaim, work_claims
from core.work.rulings import Trial, rule_on, rule_on_push

_MOST_BRANCHES = 3
# Git does not record when a commit was pushed, so a later look cannot tell where the branch stood. In seconds.
_PROMPT = 60

_ELSEWHERE = "That may be about code that is not on a branch which I check, or about some of the tests only."
_UNNAMED = "The claim names no branch or commit, so it may be about another."
_PIPELINE = "The claim is about CI, which may run other checks."
_LATE = "The branch may have moved since the claim was made."
_MISHEARD = "The claim may have been misheard."
logger = logging.getLogger(__name__)

_PUSH_POLL = 5.0
_PARTIAL = "My checkout has no submodules or Git LFS files, which may be why."
_WANTING = "It seems to need something that my sandbox lacks."
_UNPROVEN = "It has never passed in my sandbox, which may lack something that it needs."
_WANTS_SOMETHING = re.compile(
    r"(?i)No module named|Cannot find (?:module|package)|Connection refused|ECONNREFUSED|EAI_AGAIN|ENOTFOUND|EROFS"
    r"|Network is unreachable|name resolution|Could not (?:resolve|connect)|Read-only file system|Docker daemon"
)
# One check at a time in a process, whoever asks.
_TURNS: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


def unaimed(message: Message, claim: WorkClaim) -> WorkCheck:
    return WorkCheck(
        at=message.at,
        message_id=message.id,
        edited_at=message.edited_at,
        person=message.sender,
        span=claim.span,
        check=claim.check,
    )


def refusal(message: Message, claim: WorkClaim, repository: Repository) -> WorkCheck | None:
    """The outcome, for a claim on which nothing is to be run."""
    if claim.is_elsewhere:
        return replace(unaimed(message, claim), ruling=Ruling.unverifiable(_ELSEWHERE))
    if claim.branch and not repository.allows(claim.branch):
        return replace(unaimed(message, claim), reason=f"I run checks only on {', '.join(repository.branches)}.")
    return None


async def aimed(message: Message, claim: WorkClaim, repository: Repository, mirror: Mirror) -> WorkCheck:
    """Pending, unless there is no such branch. The mirror must just have been fetched."""
    said_at, event = message.edited_at or message.at, unaimed(message, claim)
    doubts = {_PIPELINE: claim.is_pipeline, _MISHEARD: message.unsure}
    branch = claim.branch or repository.sole_branch
    tips = {name: tip for name, tip in (await mirror.tips()).items() if branch in (None, name)}
    if claim.commit:
        meant = {claim.commit: branch if claim.check == PUSH and branch else ""}
    elif not tips:
        return replace(event, reason="The repository has no such branch.")
    else:
        # "Pushed abc1234. Tests pass" means that commit, and "Reverted abc1234. Tests pass" does not.
        meant = {claim.mentioned: ""} if claim.mentioned else {}
        for name, tip in list(tips.items())[:_MOST_BRANCHES]:
            meant |= {await mirror.as_of(tip, said_at): name, tip: name}
        doubts |= {_UNNAMED: branch is None, _LATE: time.time() - said_at > _PROMPT}
    return replace(
        event,
        pending=True,
        commits=tuple(meant),
        branches=tuple(meant.values()),
        doubt=next((doubt for doubt, applies in doubts.items() if applies), ""),
    )


def claims_work(settings: Settings, channel: Channel, message: Message) -> bool:
    repository = repository_of(settings, channel)
    return bool(repository and work_claims(message, repository))


class Inspector:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._settings = settings
        self._runs = store.work_runs

    async def check(self, channel: Channel, message: Message) -> list[Finding]:
        """For whoever asks, on the branches as they are now: nothing is logged, and no push is waited for."""
        repository = repository_of(self._settings, channel)
        if repository is None:
            return []
        repository, now = replace(repository, push_seconds=0), replace(message, at=time.time(), edited_at=None)
        events = await self.aim(repository, [(now, claim) for claim in work_claims(message, repository)])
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
        mirror = Mirror(repository, self._settings.home)
        deadline = min(event.edited_at or event.at, time.time()) + repository.push_seconds
        if event.check == PUSH and check is None:
            is_there = await _pushed(mirror, event.commits[0], deadline, event.branches[0])
            if event.branches[0] not in await mirror.tips():
                return "The repository has no such branch."
            return rule_on_push(event.commits[0], event.branches[0], is_there, event.doubt)
        if check is None:
            return f"The {event.check} check is no longer configured."
        meant: dict[str, str] = {}
        for start, branch in zip(event.commits, event.branches, strict=True):
            if not (commit := await _pushed(mirror, start, deadline)):
                return f"That commit is not on {', '.join(repository.branches)}. It may not be pushed yet."
            meant[commit] = branch
        trial = partial(self._trial, repository, check)
        trials = [await trial(commit, branch) for commit, branch in meant.items()]
        if all(each.run.failed for each in trials):
            trials += [await trial(*pair) for pair in await _pushed_just_after(mirror, meant, deadline)]
        doubt = event.doubt
        if not doubt and all(each.run.failed for each in trials):
            doubt = await self._why_the_sandbox_may_be_at_fault(repository, check, trials[0])
        return rule_on(check.name, trials, doubt)

    async def _why_the_sandbox_may_be_at_fault(self, repository: Repository, check: Check, failed: Trial) -> str:
        mirror = Mirror(repository, self._settings.home)
        if await mirror.is_partial(failed.commit):
            return _PARTIAL
        if _WANTS_SOMETHING.search(failed.run.output):
            return _WANTING
        if mirror.proof(key_of(check, sandbox_of(self._settings))).exists():
            return ""
        for commit in await mirror.ancestors(failed.commit):
            if (await self._trial(repository, check, commit, "")).run.passed:
                return ""
        return _UNPROVEN

    async def _trial(self, repository: Repository, check: Check, commit: str, branch: str) -> Trial:
        async def attempt() -> Run:
            async with _TURNS.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
                run = await run_on(check, commit, repository, self._settings)
            logger.info("ran the %s check on %s: %s", check.name, commit, f"{run.ending} {run.trouble}".strip())
            return run

        key = key_of(check, sandbox_of(self._settings), repository.source, commit)
        return Trial(commit, branch, await self._runs.once(key, attempt))


async def _pushed(mirror: Mirror, start: str, deadline: float, branch: str = "") -> str | None:
    """It is fetched at least once more, since another machine may have read the claim."""
    commit = await mirror.commit_starting(start, branch) if mirror.exists else None
    while commit is None:
        left = deadline - time.time()
        await mirror.fetch()
        commit = await mirror.commit_starting(start, branch)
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
