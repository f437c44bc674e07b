"""Which claims of work are still to be taken up, worked out from a channel's judge. Nothing here changes it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from core.events import Message, WorkCheck
from core.judge import REOPENED, Judge
from core.ledger.ledger import END, Ledger
from core.ledger.said import Said
from core.work.checks import Repository
from core.work.claims import WorkClaim, may_claim_work, work_claims

# What was said this shortly before may be what a claim answers.
_LEAD_UP_MESSAGES = 3
_LEAD_UP_SECONDS = 600
_THREAD_MESSAGES = 20


class Errand(NamedTuple):
    message: Message
    claim: WorkClaim
    earlier: WorkCheck | None = None  # on the same claim, before an edit to the rest of the message


def errands(judge: Judge, repository: Repository, is_wanted: Callable[[Message], bool]) -> list[Errand]:
    """`is_wanted` is asked once for each wording that has no check yet."""
    return [
        errand
        for said in judge.ledger.messages[-REOPENED:]
        for errand in _in(said, judge.ledger, repository, is_wanted)
    ]


def _in(first: Said, ledger: Ledger, repository: Repository, is_wanted: Callable[[Message], bool]) -> Iterator[Errand]:
    said = ledger.wording(first, END)
    if said is None or any(isinstance(each, WorkCheck) for each in ledger.remarks_on(said.message)):
        return
    message = said.message
    if is_wanted(message) and may_claim_work(message.text):
        for claim in work_claims(message.text, repository, after=_lead_up(first, ledger)):
            yield Errand(message, claim, _before_the_edit(first, message, claim, ledger, repository))


def _lead_up(said: Said, ledger: Ledger) -> list[str]:
    earlier = ledger.messages[: ledger.position(said.order)][-REOPENED:]
    if said.thread:
        near = [other for other in earlier if other.thread == said.thread][-_THREAD_MESSAGES:]
    else:
        near = [other for other in earlier if not other.thread and said.at - other.at < _LEAD_UP_SECONDS]
        near = near[-_LEAD_UP_MESSAGES:]
    near += filter(None, (ledger.get(each) for each in (said.thread, said.message.reply_to) if each))
    return [now.message.text for other in near if (now := ledger.wording(other, END))]


def _before_the_edit(
    first: Said, message: Message, claim: WorkClaim, ledger: Ledger, repository: Repository
) -> WorkCheck | None:
    """The branch may have moved since, and mending a typo must not move the claim along with it."""
    checks = (each for each in ledger.remarks.get(message.id, ()) if isinstance(each, WorkCheck))
    for event in reversed([each for each in checks if each.check == claim.check and each.commits]):
        then = ledger.wording(first, (event.edited_at or event.at, 2**63))
        for old in work_claims(then.message.text, repository) if then else ():
            if old.target == claim.target:
                return event
    return None
