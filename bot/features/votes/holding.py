"""A formal vote from its card on: presses of its buttons, and its close."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from adapters.store.state.formal_votes import RESULT, result_key
from adapters.store.store import Store
from core.acts.votes import ABSTAIN, YES
from core.chat.cards import Card, Code, Strong
from core.chat.platform import Platform
from core.chat.requests import Press
from core.events import Channel, Closing, Message, Person, PollVote, RequestStep
from core.judge import Judge
from core.judging.formal import formal_in, result_text
from core.record.ballots import OUT
from core.record.entries import ALL, LAST_ARRIVAL, line_key
from core.record.formal import FormalVote
from core.summary import TELLER

BALLOT, CANCEL, REVOKE = "ballot", "cancel_vote", "revoke"

_INSTANT = 1e-3
_NEWEST = 200
_CLOSED = Card.saying("That vote has closed.")


class LoadedVote(NamedTuple):
    vote: FormalVote
    seen: int  # how many of the card's events it was folded from
    unread: list[Message]  # the possible ballots that a model has yet to read


async def load_vote(store: Store, channel: Channel, card_id: str | None) -> LoadedVote | None:
    def ask(judge: Judge) -> LoadedVote | None:
        vote = formal_in(judge.record, card_id)
        return LoadedVote(vote, len(judge.events_about(vote.id)), _unread(judge, vote)) if vote else None

    return await store.consult(channel, ask)


def _unread(judge: Judge, vote: FormalVote) -> list[Message]:
    if vote.closing or not judge.rules.model_patience:
        return []
    # A reply to the card may be outside its thread.
    period = vote.turn.order, (vote.terms.deadline, LAST_ARRIVAL)
    newest = (turn for key in (line_key(vote.id), ALL) for turn in islice(judge.record.turns(key, *period), _NEWEST))
    under = (turn.message for turn in newest if vote.id in (turn.message.thread, turn.message.reply_to))
    return list(filter(judge.lacks_reading, under))


def expiry_of(vote: FormalVote) -> float:
    """An approval's time runs from its last ballot, however late the vote was closed."""
    return max((ballot.order[0] for ballot in vote.tally(YES).ballots), default=0) + vote.terms.valid_for


async def close_if_due(
    store: Store,
    channel: Channel,
    card_id: str,
    *,
    cancelled_by: str = "",
    waits_for: Callable[[Sequence[Message]], bool] = bool,
) -> FormalVote | None:
    """Returns the vote, closed or not. If several processes try, one closes it, counting every logged press."""
    while found := await load_vote(store, channel, card_id):
        vote, terms, now = found.vote, found.vote.terms, time.time()
        winner, waits = vote.winner(vote.counts), waits_for(found.unread)
        # A request does not wait for a veto that may yet come, since an approval can be revoked.
        is_certain = not waits and (vote.is_settled or bool(terms.request and winner == 0))
        early = now < terms.deadline and terms.early and is_certain
        if vote.closing or not (early or cancelled_by or (now >= terms.deadline and not waits)):
            return vote
        closes = Closing(counts=vote.counts, winner=winner, early=early)
        if cancelled_by and not early and now < terms.deadline:
            closes = replace(closes, winner=None, cancelled_by=cancelled_by)
        # The platform's clock may be ahead of ours.
        at = max(now, vote.turn.order[0], *(cast.order[0] for cast in vote.casts)) + _INSTANT
        text = result_text(vote, closes, labelled=False)
        result = Message(
            id=RESULT + terms.id, at=at, sender=TELLER, text=text, thread=card_id, url=vote.question.url, closes=closes
        )
        await store.votes.close(channel, terms.id, result, seen=found.seen, announce=not terms.request)
    return None


class VoteButtons:
    def __init__(
        self, store: Store, platforms: Mapping[str, Platform], records: Callable[[Channel, Person], bool]
    ) -> None:
        self._store = store
        self._platforms = platforms
        self._records = records
        self.actions = dict.fromkeys((BALLOT, CANCEL, REVOKE), self._answer)

    async def _answer(self, press: Press) -> Card:
        vote_id, _, position = press.value.partition(":")
        called = await self._store.votes.posted(press.channel, vote_id)
        if not (found := await load_vote(self._store, press.channel, called.card_id)):
            return Card.saying("That vote is not on record.")
        vote = found.vote
        is_voter = not vote.terms.voters or any(voter.id == press.person.id for voter in vote.terms.voters)
        if vote.terms.request and not is_voter:
            return Card.saying("Only the approvers named on this request can answer it.")
        if press.action == REVOKE:
            return await self._revoke(press, vote)
        if vote.closing or time.time() >= vote.terms.deadline:
            return _CLOSED
        if press.action == CANCEL:
            return await self._cancel(press, vote)
        return await self._cast(press, vote, position, is_voter)

    async def _cast(self, press: Press, vote: FormalVote, position: str, is_voter: bool) -> Card:
        if position not in map(str, range(len(vote.choices) + 1)):
            return Card.saying("That button no longer works.")
        if not self._records(press.channel, press.person):
            why = "That was not counted, since I am off here or you have opted out. To come back: "
            return Card.saying(why, Code("/audit me on"))
        own = [cast for cast in vote.casts if cast.voter.id == press.person.id]
        at = max(time.time(), max(vote.turn.order[0], *(cast.order[0] for cast in own), 0) + _INSTANT)
        ballot = PollVote(at=at, message_id=vote.id, person=press.person, option=int(position))
        earlier = (at for at, choice in enumerate((*vote.choices, OUT)) if any(choice in cast.options for cast in own))
        events = *(replace(ballot, option=option, added=False) for option in {*earlier, ballot.option}), ballot
        closed = [result_key(vote.terms.id)]
        if at > vote.terms.deadline or not await self._store.votes.add(
            press.channel, vote.terms.id, events, unless=closed
        ):
            return _CLOSED
        if ballot.option == len(vote.choices):
            return Card.saying("You have no ballot in this vote now.")
        note = "" if is_voter else " It is shown as non-binding, since you are not among the voters."
        if vote.choices[ballot.option] == ABSTAIN:
            return Card.saying(f"You abstained.{note}")
        return Card.saying("You voted ", Strong(vote.choices[ballot.option]), f".{note}")

    async def _cancel(self, press: Press, vote: FormalVote) -> Card:
        is_theirs = press.person.id == vote.turn.message.sender.id
        if not (
            is_theirs or await self._platforms[press.channel.platform].is_moderator(press.channel, press.person.id)
        ):
            return Card.saying("Only whoever opened the vote, or a moderator, can cancel it.")
        closed = await close_if_due(self._store, press.channel, vote.id, cancelled_by=press.person.name)
        return Card.saying("Cancelled.") if closed and closed.result and closed.result.cancelled_by else _CLOSED

    async def _revoke(self, press: Press, vote: FormalVote) -> Card:
        step = RequestStep(at=time.time(), message_id=vote.terms.id, action="revoked", by=press.person.name)
        await self._store.votes.add(press.channel, vote.terms.id, [step], unless=[replace(step, action="used").key])
        steps = (await self._store.votes.called(press.channel, vote.terms.id)).steps
        return Card.saying("Revoked." if "revoked" in steps else "Too late: the approval has been used.")
