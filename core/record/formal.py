"""A formal vote: its card has the rules, only presses and sure ballots in its thread count, and its close is final."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Self

from core.acts.approvals import Approve, Refuse
from core.acts.votes import ABSTAIN, NO, YES, Ballot, Doubt, OpenVote, vote_key
from core.events import NO_TIME, Closing, Person, Terms
from core.record.ballots import OUT, Cast, worded
from core.record.entries import LAST_ARRIVAL, Filed, Turn, line_key
from core.record.record import Record, acts_in
from core.record.tally import COUNTLESS, Vote


@dataclass(frozen=True, kw_only=True)
class FormalVote(Vote):
    terms: Terms
    choices: tuple[str, ...]  # the card's buttons; a press of the position after them withdraws a ballot

    @property
    def result(self) -> Closing | None:
        return self.closing.message.closes if self.closing else None

    @property
    def counts(self) -> tuple[int, ...]:
        return tuple(self.tally(choice).certain for choice in self.choices)

    @property
    def awaited(self) -> list[Person]:
        return [voter for voter in self.terms.voters if self.standing_of(voter).chosen == {OUT}]

    @property
    def is_settled(self) -> bool:
        """Whether those who have not voted can no longer change the result."""
        left, counts = len(self.awaited) if self.terms.voters else COUNTLESS, self.counts
        all_for_one = ([*counts[:at], counts[at] + left, *counts[at + 1 :]] for at in range(len(counts)))
        return all(self.winner(each) == self.winner(counts) for each in all_for_one)

    def winner(self, counts: Sequence[int]) -> int | None:
        """The position of the choice that wins with these counts. In a motion, only yes can."""
        terms = self.terms
        votes = [count for choice, count in zip(self.choices, counts, strict=True) if choice != ABSTAIN]
        best = 0 if self.is_motion else votes.index(max(votes))
        own, others = votes[best], [*votes[:best], *votes[best + 1 :]]
        is_enough = {
            "most": True,
            "majority": own > sum(others),
            "two_thirds": own >= 2 * sum(others),
            "unanimous": not any(others) and own >= len(terms.voters),
        }[terms.threshold]
        is_short = sum(counts) < terms.quorum or own < terms.needed or (terms.veto and any(others))
        return best if own > max(others) and is_enough and not is_short else None

    def could_win(self, option: str) -> tuple[bool, bool]:
        """Whether it may be said to have won, and whether it may be said not to have."""
        winner = self.result.winner if self.result else self.winner(self.counts)
        wins = winner is not None and self.choices[winner] == option
        return wins, not (wins and self.result)

    def could_pass(self) -> tuple[bool, bool]:
        return self.could_win(YES)

    def in_favour_of(self, speaker: Person, now: float) -> Self:
        return super().in_favour_of(speaker, NO_TIME if self.closing else now)


def formal_vote(opened: Filed[OpenVote], terms: Terms, record: Record) -> FormalVote:
    card, call = opened.turn, opened.act
    choices = card.message.poll.options if card.message.poll else ()
    near = (turn for key in (vote_key(card.id), line_key(card.id)) for turn in record.turns(key, card.order))
    turns = sorted({turn.id: turn for turn in near}.values(), key=attrgetter("order"))
    closing = next((turn for turn in turns if turn.message.closes), None)
    end = min((terms.deadline, LAST_ARRIVAL), closing.order) if closing else (terms.deadline, LAST_ARRIVAL)
    voters = {voter.id for voter in terms.voters}

    def under_terms(cast: Cast) -> Cast:
        why = cast.doubt or (None if cast.binding else "it is not binding")
        if cast.order > end or (cast.changed_at or NO_TIME) > end[0]:
            why = "it came after the vote had closed"
        elif voters and cast.voter.id not in voters:
            why = why or "they are not among the voters"
        return replace(cast, doubt=why, binding=why is None, changed_at=None)

    read = _answers if terms.request else _in_words
    casts = [*_pressed(card, choices, record), *(cast for turn in turns for cast in read(turn, card, choices, record))]
    vote = FormalVote(
        turn=card,
        call=call,
        question=opened.cite(),
        rules=call.rules,
        labels={option: option for option in call.options},
        casts=tuple(sorted(map(under_terms, casts), key=attrgetter("order"))),
        closing=closing,
        unrecorded=(),
        whole=bool(closing) or record.is_whole(card.order[0], card.id),
        terms=terms,
        choices=choices,
    )
    # A ballot that was erased, edited or delivered late since the close.
    return replace(vote, whole=False) if vote.result and vote.result.counts != vote.counts else vote


def _pressed(card: Turn, choices: Sequence[str], record: Record) -> Iterator[Cast]:
    for mark in record.marks(card.id):
        if isinstance(mark.choice, int):
            option, voter = (*choices, OUT)[mark.choice], mark.person
            told = f"chose {option or 'to withdraw'}"
            source = replace(card.cite("ballot"), sender=voter.name, sender_id=voter.id, quote=told, at=mark.order[0])
            yield Cast(voter=voter, options=frozenset((option,)), order=mark.order, source=source)


def _in_words(turn: Turn, card: Turn, choices: Sequence[str], record: Record) -> Iterator[Cast]:
    for filed in acts_in(turn, Ballot, vote_key(card.id))[::-1]:
        if filed.act.sure or filed.act.doubt is not Doubt.REMARK:
            cast = next(worded(filed, record))
            if not _is_under(turn, card):
                cast = replace(cast, doubt="it is not in the vote's thread")
            elif filed.act.voter or len(cast.options) > 1 or not cast.options <= {*choices, OUT}:
                cast = replace(cast, doubt=cast.doubt or "it is not their own choice of one option")
            yield cast


def _answers(turn: Turn, card: Turn, _: Sequence[str], __: Record) -> Iterator[Cast]:
    """To approve in words takes a whole, unedited message that says nothing else."""
    for act in turn.acts if _is_under(turn, card) and not turn.message.edited_at else ():
        if isinstance(act, Approve | Refuse) and act.sure and act.request == card.id:
            options = frozenset((YES if isinstance(act, Approve) else NO,))
            yield Cast(voter=turn.message.sender, options=options, order=turn.order, source=turn.cite("ballot"))


def _is_under(turn: Turn, card: Turn) -> bool:
    return card.id in (turn.message.thread, turn.message.reply_to)
