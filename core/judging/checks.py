"""Which check settles each type of claim, and the doubts that apply to all of them."""

from collections.abc import Callable
from typing import Any

from core.acts.base import Claim, Unchanged
from core.acts.decisions import Quotes, Recalls
from core.acts.people import Mentioned, PeopleClaim, Place, Present, Replied
from core.acts.votes import Count, Declared, Outcome, Voted
from core.acts.work import Worked
from core.findings import Ruling, Verdict
from core.judging.decision import check_recalls
from core.judging.doubt import in_doubt
from core.judging.formal import check_declared
from core.judging.mention import check_mentioned
from core.judging.presence import check_present
from core.judging.quote import check_quotes
from core.judging.response import check_replied
from core.judging.vote_count import check_count
from core.judging.vote_outcome import check_outcome
from core.judging.vote_target import check_voted
from core.judging.work import check_worked
from core.record.entries import REVISED, Turn
from core.record.record import Record, acts_in

# A check is given the claim, the message that makes it, and the record as it stood before that message.
CHECKS: dict[type[Claim], Callable[[Any, Turn, Record], Ruling]] = {
    Count: check_count,
    Voted: check_voted,
    Outcome: check_outcome,
    Declared: check_declared,
    Recalls: check_recalls,
    Quotes: check_quotes,
    Mentioned: check_mentioned,
    Present: check_present,
    Replied: check_replied,
    Worked: check_worked,
}


def check(claim: Claim, turn: Turn, record: Record) -> Ruling:
    if isinstance(claim, PeopleClaim) and claim.place is Place.ELSEWHERE and not record.rules.closed_world:
        return Ruling.unverifiable("It is about somewhere other than this channel.")
    ruling = CHECKS[type(claim)](claim, turn, record)
    if ruling.verdict not in (Verdict.CONTRADICTED, Verdict.SUPPORTED):
        return ruling
    if not claim.sure:
        why = "The claim may have been misheard." if turn.message.unsure else "The words may mean something else."
        return in_doubt(ruling, why)
    if _read_otherwise_then(claim, ruling, record):
        return in_doubt(ruling, "Messages that may bear on it have been changed or erased since.")
    return ruling


def _read_otherwise_then(claim: Claim, ruling: Ruling, record: Record) -> bool:
    """The record keeps only last wordings, so the speaker may have had other words before them."""
    cited = {item.message_id for item in ruling.evidence}
    is_narrow = claim.rests_on_evidence_alone(ruling.verdict)
    needs_words = isinstance(claim, Present | Replied | Quotes)  # any message at all may settle these
    return any(
        turn.revised_at > record.now
        and (turn.id in cited or not is_narrow)
        and (needs_words or not acts_in(turn, Unchanged))
        for turn in record.turns(REVISED, record.earliest)
    )
