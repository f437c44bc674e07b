"""Act on messages that call a vote, remind people of one or close it."""

from dataclasses import replace

from core.language.periods import HOUR
from core.language.sentences import opening, opening_words
from core.language.subjects import terms_of
from core.ledger.said import Said
from core.ledger.votes import calls
from core.ledger.votes.floor import CURT_ANSWERS, Floor
from core.ledger.votes.marks import is_voted_on_by_reactions
from core.ledger.votes.vote import Origin, Vote
from core.ledger.votes.wording import CASTING


def take_procedure(floor: Floor, position: int) -> bool:
    """Say whether that is all that the message does."""
    said = floor.view.history[position]
    reach = floor.within_reach(said)
    if reach and calls.closes(said):
        closed = max(reach, key=lambda vote: len(vote.subject & terms_of(said.text)))
        closed.closed_by = closed.closed_by or said
        floor.hear(closed, position)
    called = calls.called_votes(said)
    if len(called) == 1 and not called[0].is_listed and _is_a_ballot_instead(said, reach):
        return False
    for call in called:
        if vote := next((vote for vote in reach if _continues(call, vote, is_latest=vote is reach[0])), None):
            vote.options = vote.options or call.options
            vote.is_listed |= call.is_listed
            vote.subject |= set() if vote.ballots else call.subject
            vote.origin = Origin.CALLED
            floor.hear(vote, position)
        else:
            _borrow_question(call, floor.view.history[max(0, position - 1) : position])
            floor.add(call, position)
    return bool(called) and not CASTING.occur_in(opening_words(said.text))


def take_question(floor: Floor, position: int) -> None:
    """A question that offers a choice, or that gets thumbs both ways, may be treated as a vote."""
    said = floor.view.history[position]
    if any(vote.origin is Origin.CALLED and floor.is_near(vote, position) for vote in floor.open[:1]):
        return
    if calls.may_offer_a_choice(said) and (vote := calls.asked_vote(said)):
        floor.add(vote, position)
    elif floor.view.is_annotated(said.id) and is_voted_on_by_reactions(said, floor.view):
        floor.add(replace(calls.raised_vote(said), origin=Origin.ASKED), position)


def _is_a_ballot_instead(said: Said, reach: list[Vote]) -> bool:
    """ "Vote: Redis" is a ballot where Redis is on offer, and so is "Vote: yes"."""
    tokens = [token for sentence in opening(said.text) for token in sentence.tokens][:5]
    is_answer = any(token.word in CURT_ANSWERS | {"+1", "-1"} for token in tokens[1:3])
    return any(is_answer or (len(vote.namings(tokens)) == 1 and not vote.closed_by) for vote in reach)


def _continues(call: Vote, vote: Vote, *, is_latest: bool) -> bool:
    """Whether a call is only the rest of an open vote's call, or a reminder of it."""
    is_idle_question = vote.origin is Origin.ASKED and not call.options and all(b.doubt for b in vote.ballots)
    if call.is_rerun or vote.closed_by or vote.call is call.call or is_idle_question:
        return False
    is_fresh = is_latest and not vote.ballots and call.call.at - vote.latest.at < HOUR / 4
    if is_fresh and not vote.is_listed and call.call.sender.id == vote.call.sender.id:
        return bool(call.options) or not (call.subject and vote.subject)
    known = vote.subject.union(*(option.terms for option in vote.options))
    if not all(option.terms & known for option in call.options) or call.ticket not in (None, vote.ticket):
        return False
    is_reminder = calls.is_reminder(call.call) and (call.subject & known or not call.is_listed)
    return call.subject <= known or bool(is_reminder)


def _borrow_question(call: Vote, earlier: list[Said]) -> None:
    """ "Please vote" on its own is about what was just said."""
    for previous in earlier:
        if not call.subject and not call.options and call.call.at - previous.at < HOUR / 4:
            call.subject = set(terms_of(previous.text)) - calls.PROCEDURE_TERMS
            if not call.is_listed and (asked := calls.asked_vote(previous)):
                call.options, call.is_listed = asked.options, True
