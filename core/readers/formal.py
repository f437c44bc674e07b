"""The acts of a formal vote's card and of its result. They come from the message's fields, never from its words."""

from collections.abc import Iterator
from dataclasses import replace

from core.acts.approvals import AskApproval, Harmless
from core.acts.base import Act
from core.acts.votes import ABSTAIN, NO, YES, CloseVote, Declared, OpenVote, VoteRules
from core.readers.context import Context
from core.readers.rules.decisions.deciding import decision
from core.readers.rules.decisions.parsing import facts_of


def read(context: Context) -> Iterator[Act]:
    message, span = context.message, (0, len(context.text))
    if message.poll and (terms := message.terms):
        options = tuple(option for option in message.poll.options if option != ABSTAIN)
        voters = tuple((voter.id,) for voter in terms.voters)
        rules = VoteRules(voters=voters, quorum=terms.quorum or None, deadline=terms.deadline)
        yield OpenVote(span=span, options=options, rules=rules)
        if options == (YES, NO):
            yield AskApproval(span=span)
    elif message.closes and (card := context.root) and card.message.poll and card.message.terms:
        yield CloseVote(span=span, vote=card.id)
        yield Declared(span=span, votes=(card.id,))
        yield Harmless(span=span)
        question, options, winner = card.message.text, card.message.poll.options, message.closes.winner
        if winner is None or card.message.terms.request:
            return
        value = "" if options[:2] == (YES, NO) and options[2:] == (ABSTAIN,) else options[winner]
        # Its facts are the question's and the winner's: the figures in the result are only counts.
        text = f"{question} {value}".strip()
        act = decision(span, facts_of(replace(card.message, text=text), context.names), context)
        yield replace(
            act, text=text, adopts=card.id, subject=question.rstrip("?") * bool(value), value=value, question=None
        )
