"""Which claims of work are still to be taken up, worked out from a channel's judge. Nothing here changes it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from core.events import Message, WorkCheck
from core.judge import Judge
from core.readers.rules.work.claims import may_claim_work
from core.record.entries import Turn, last_wording
from core.record.work import has_unpushed_edits
from core.work.checks import Repository
from core.work.claims import WorkClaim, work_claims

# What was said this shortly before may be what a claim answers.
_LEAD_UP_MESSAGES = 3
_LEAD_UP_SECONDS = 600
_NEWEST = 200  # a claim that has fallen further back is not taken up any more


class Errand(NamedTuple):
    message: Message
    claim: WorkClaim
    earlier: WorkCheck | None = None  # on the same claim, before an edit to the rest of the message


def errands(judge: Judge, repository: Repository, is_wanted: Callable[[Message], bool]) -> list[Errand]:
    """`is_wanted` is asked once for each wording that has no check yet."""
    return [errand for turn in judge.record.newest(_NEWEST) for errand in _in(turn, judge, repository, is_wanted)]


def _in(turn: Turn, judge: Judge, repository: Repository, is_wanted: Callable[[Message], bool]) -> Iterator[Errand]:
    message = turn.message
    checks = [event for event in judge.events_about(turn.id) if isinstance(event, WorkCheck)]
    if (
        all(each.edited_at != message.edited_at for each in checks)
        and is_wanted(message)
        and may_claim_work(message.text)
    ):
        is_local = has_unpushed_edits(message.sender.id, judge.context(message).record)
        for claim in work_claims(message, repository, after=_lead_up(message, judge), is_local=is_local):
            yield Errand(message, claim, _before_the_edit(checks, claim, judge, repository))


def _lead_up(message: Message, judge: Judge) -> list[str]:
    context = judge.context(message)
    near = context.recent
    if not message.thread:
        near = [other for other in near if message.at - other.message.at < _LEAD_UP_SECONDS][:_LEAD_UP_MESSAGES]
    return [turn.message.text for turn in (*near[::-1], context.root, context.record.turn(message.reply_to)) if turn]


def _before_the_edit(
    checks: list[WorkCheck], claim: WorkClaim, judge: Judge, repository: Repository
) -> WorkCheck | None:
    """The branch may have moved since, and mending a typo must not move the claim along with it."""
    for event in reversed([each for each in checks if each.check == claim.check and each.commits]):
        events = judge.storage.about(event.message_id)
        then = last_wording(each for each in events if each[0][0] <= (event.edited_at or event.at))
        if then and any(old.target == claim.target for old in work_claims(then.message, repository)):
            return event
    return None
