"""Act on messages that call a vote, remind people of one or close it."""

from dataclasses import replace

from core.ledger.said import Said
from core.ledger.topics import OFFERING
from core.ledger.votes import calls
from core.ledger.votes.floor import CURT_ANSWERS, Floor
from core.ledger.votes.marks import is_voted_on_by_reactions
from core.ledger.votes.vote import Origin, Vote
from core.ledger.votes.wording import CASTING, SITTING_OUT
from core.text.periods import HOUR
from core.text.sentences import opening, opening_words
from core.text.subjects import terms_of
from core.text.words import trigger_words

_CALLED_AGAIN = 12 * HOUR


def take_procedure(floor: Floor, position: int) -> bool:
    """Say whether that is all that the message does."""
    said = floor.view.history[position]
    reach = floor.within_reach(said)
    if reach and calls.closes(said):
        closed = max(reach, key=lambda vote: len(vote.subject & terms_of(said.text)))
        closed.closed_by = closed.closed_by or said
        floor.hear(closed, position)
    called = calls.called_votes(said)
    is_withdrawal = reach and SITTING_OUT.occur_in(opening_words(said.text)[:6])
    if len(called) == 1 and not called[0].is_listed and (is_withdrawal or _is_a_ballot_instead(said, reach)):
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
            _carry_over(call, reach)
            floor.add(call, position)
    return bool(called) and not CASTING.occur_in(opening_words(said.text))


def take_question(floor: Floor, position: int) -> None:
    """A question that offers a choice, or that gets thumbs both ways, may be treated as a vote."""
    said = floor.view.history[position]
    is_called = any(vote.origin is Origin.CALLED and floor.is_near(vote, position) for vote in floor.open)
    # Under a call to vote on each ticket, one thumb is enough.
    ticket = calls.ticket_in(said.text[:12]) if is_called else None
    if is_called and not ticket:
        return
    if said.topics & OFFERING and (vote := calls.asked_vote(said)):
        floor.add(vote, position)
    elif floor.view.is_annotated(said.id) and is_voted_on_by_reactions(said, floor.view, both_ways=not ticket):
        floor.add(replace(calls.raised_vote(said, ticket), origin=Origin.ASKED), position)


def take_answer(floor: Floor, position: int) -> None:
    """A bare "yes" or "aye", where no vote is open, may make one of the question or the proposal before it."""
    history = floor.view.history
    said = history[position]
    if len(said.text) > 80 or CURT_ANSWERS.isdisjoint(trigger_words(said.text)[:1]):
        return
    if any(setting.is_home for setting in floor.settings(position)):
        return
    for at in range(position - 1, max(-1, position - 4), -1):
        other = history[at]
        if (
            other.sender.id != said.sender.id
            and said.thread in (other.thread, other.id)
            and said.at - other.at < 4 * HOUR
        ):
            words = opening_words(other.text)
            is_vote = not calls.VOTE_NOUNS.isdisjoint(words)
            if is_vote or ("we" in words and calls.is_put_to_the_room(other)):
                floor.add(replace(calls.raised_vote(other), origin=Origin.CALLED if is_vote else Origin.ASKED), at)
                return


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
    is_again = call.is_listed and bool(vote.ballots) and call.call.at - vote.latest.at > _CALLED_AGAIN
    return (call.subject <= known and not is_again) or bool(is_reminder)


def _carry_over(call: Vote, reach: list[Vote]) -> None:
    """The same question, put again after a long while, may be a new vote or the old one still."""
    for vote in reach:
        same = {old: new for old in vote.choices for new in call.choices if old.label.lower() == new.label.lower()}
        if len(same) == len(call.choices) and call.subject <= vote.subject and not (call.is_rerun or vote.closed_by):
            doubt = "it was cast before the vote was called again"
            sure = (ballot for ballot in vote.ballots if not ballot.doubt and ballot.mark is None)
            call.ballots += [
                replace(ballot, option=same[ballot.option], doubt=doubt) for ballot in sure if ballot.option in same
            ]
            return


def _borrow_question(call: Vote, earlier: list[Said]) -> None:
    """ "Please vote" on its own is about what was just said."""
    for previous in earlier:
        if not call.subject and not call.options and call.call.at - previous.at < HOUR / 4:
            call.subject = set(terms_of(previous.text)) - calls.PROCEDURE_TERMS
            if not call.is_listed and (asked := calls.asked_vote(previous)):
                call.options, call.is_listed = asked.options, True
