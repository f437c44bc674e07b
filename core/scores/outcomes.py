"""Which claims count towards a score. Nothing here needs a claim's words, which may have been erased."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from core.findings import Finding, Status, Verdict, Withdrawal

_BY_ITS_AUTHOR = (Withdrawal.CLAIM_EDITED, Withdrawal.CLAIM_DELETED)
# A finding that changes later than this after an edit changed for another reason. In seconds.
_JUDGED_WITHIN = 30
_HELD: dict[Verdict | None, bool] = {Verdict.SUPPORTED: True, Verdict.CONTRADICTED: False}


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """A settled claim of an agent's."""

    agent: str  # PLATFORM:WORKSPACE:ID
    sender_id: str
    name: str
    at: float
    kind: str
    check: str | None = None
    held: bool


class Revision(NamedTuple):
    seq: int  # its place in the channel's log
    logged_at: float
    finding: Finding


class Change(NamedTuple):
    """An agent's own edit, deletion or objection."""

    seq: int
    logged_at: float
    is_objection: bool


def own_messages(revisions: Sequence[Revision]) -> set[str]:
    """Those by which its author may have ended a contradiction: the claim, and what was cited of theirs."""
    reds = [finding for *_, finding in revisions[:-1] if finding.is_contradiction]
    cited = (item.message_id for red in reds for item in red.evidence if item.sender_id == red.sender_id)
    return {*(red.message_id for red in reds), *filter(None, cited)}


def whether_it_held(revisions: Sequence[Revision], changes: Sequence[Change]) -> bool | None:
    """None for a claim that was never settled, or whose finding was withdrawn as wrong."""
    first = revisions[0].finding
    held = _HELD.get(first.verdict) if first.withdrawal in (None, *_BY_ITS_AUTHOR) else None
    for earlier, later in pairwise(revisions):
        before, after = earlier.finding, later.finding
        if held is False and any(_ended_it(change, later) for change in changes if change.seq > earlier.seq):
            return False
        # A check that was under way when its claim was taken back settles it all the same.
        is_late = after.withdrawal in _BY_ITS_AUTHOR and before.verdict is None
        if after.status is not Status.WITHDRAWN or is_late:
            held = _HELD.get(after.verdict)
        elif after.withdrawal not in _BY_ITS_AUTHOR:
            held = None
    return held


def _ended_it(change: Change, revision: Revision) -> bool:
    finding = revision.finding
    if finding.is_contradiction or change.is_objection != (finding.withdrawal is Withdrawal.NOT_RIGHT):
        return False
    return change.seq < revision.seq and revision.logged_at - change.logged_at <= _JUDGED_WITHIN
