"""Which commits a claim may mean. They are fixed as soon as it is read, since the branch moves on."""

import time
from dataclasses import replace

from adapters.checks.mirror import Mirror
from core.acts.work import PUSH
from core.events import Message, WorkCheck
from core.findings import Ruling
from core.work.checks import Repository
from core.work.claims import WorkClaim

_MOST_BRANCHES = 3
# Git does not record when a commit was pushed, so a later look cannot tell where the branch stood. In seconds.
_PROMPT = 60

_ELSEWHERE = "That may be about code that is not on a branch which I check, or about some of the tests only."
_UNNAMED = "The claim names no branch or commit, so it may be about another."
_PIPELINE = "The claim is about CI, which may run other checks."
_LATE = "The branch may have moved since the claim was made."
_MISHEARD = "The claim may have been misheard."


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
