"""The result of a formal vote, and whether one may be acted on."""

from core.acts.approvals import Approve, Harmless
from core.acts.base import Act
from core.acts.votes import YES, Declared
from core.events import Closing
from core.findings import Ruling
from core.judging.voting import all_ballots, who_voted
from core.record.entries import Turn
from core.record.formal import FormalVote
from core.record.record import Record
from core.record.votes import vote_in


def formal_in(record: Record, card_id: str | None) -> FormalVote | None:
    vote = vote_in(record, card_id) if card_id else None
    return vote if isinstance(vote, FormalVote) else None


def result_text(vote: FormalVote, result: Closing, *, labelled: bool = True) -> str:
    """Without labels it holds nobody's words, so it can outlast their erasure."""
    counts, won = result.counts, result.winner
    if result.cancelled_by:
        return f"Cancelled by {result.cancelled_by}."
    if sum(counts) < vote.terms.quorum and not result.early:
        return f"No quorum: {sum(counts)} took part, and it needed {vote.terms.quorum}."
    if vote.is_motion:
        outcome = "Passed" if won is not None else "Did not pass"
        if vote.terms.request:
            outcome = "Approved" if won is not None else "Refused" if result.early else "Timed out"
        return (
            f"{outcome}: {counts[0]} in favour, {counts[1]} against"
            + f", {counts[-1]} abstaining" * any(counts[2:])
            + "."
        )
    if won is None:
        return f"No option won: the most that any had is {max(counts[:-1])} of {sum(counts[:-1])}."
    return f"{vote.choices[won] if labelled else f'Option {won + 1}'} won, with {counts[won]} of {sum(counts[:-1])}."


def check_declared(claim: Declared, turn: Turn, record: Record) -> Ruling:
    """This finding is what puts the result, with its question and every ballot, in the trail."""
    vote, result = formal_in(record, claim.votes[0]), turn.message.closes
    if vote is None or result is None:
        return Ruling.unverifiable("No such vote is on record here.")
    evidence = [vote.question, *(ballot.source for ballot in all_ballots(vote))]
    shown = f"{result_text(vote, result)} {who_voted(vote)}".strip()
    if vote.counts != result.counts:
        return Ruling.disputed(f"{shown} Ballots have been erased or changed since the close.", evidence)
    return Ruling.supported(shown, evidence, actual=None if result.winner is None else vote.choices[result.winner])


def why_no_go_ahead(start: Turn, record: Record) -> str | None:
    """For the gate on words, where what it would rest on is a formal vote or is said in one's thread."""
    vote = formal_in(record, start.id) or formal_in(record, start.message.thread or start.message.reply_to)
    if vote and vote.terms.request:
        return "That was a request, whose approval only its caller can use, and only once: ask with --request."
    if vote and not (vote.result and vote.result.winner is not None and vote.whole):
        return result_text(vote, vote.result) if vote.result else "The vote is still open."
    return None


def doubt_about_approval(vote: FormalVote, record: Record) -> str | None:
    """Why an agent should not act on a request that was approved."""
    card, approvers = vote.turn, {voter.id for voter in vote.terms.voters}
    if not vote.whole:
        return "A ballot has been changed or erased since it was approved."
    if record.gaps(card.order[0]):
        return "The record has a gap since the request."
    if any(person.id in approvers for person in record.unrecorded(card.order[0])):
        return "An approver who may have objected is not recorded here."
    ayes = {ballot.voter.id: ballot.order for ballot in vote.tally(YES).ballots}
    for turn in record.turns(since=card.order):
        message, sender = turn.message, turn.message.sender.id
        is_under = card.id in (message.thread, message.reply_to)
        said = max(turn.order, (message.edited_at or 0, 0))
        if sender in ayes:
            is_heeded = said > ayes[sender]
        elif sender in approvers:
            is_heeded = is_under or said > min(ayes.values())
        else:
            is_heeded = is_under and said > max(ayes.values())
        if is_heeded and not any(_leaves_it_standing(act, card.id) for act in turn.acts):
            return f'{message.sender.name} may have put that in doubt: "{turn.cite().quote}"'
    return None


def _leaves_it_standing(act: Act, card_id: str) -> bool:
    if isinstance(act, Harmless):
        return act.sure and card_id in (act.requests or (card_id,))
    return isinstance(act, Approve) and act.sure and act.request == card_id
