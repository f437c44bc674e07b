"""Proposals, and the agreement that turns one into a decision."""

from collections.abc import Iterator
from dataclasses import replace

from core.acts.base import Act
from core.acts.decisions import DECISIONS, PROPOSALS, Accept, Basis, Decide, Item, Propose
from core.acts.people import Request
from core.acts.votes import CloseVote, OpenVote, Outcome, Result
from core.readers.context import Context
from core.readers.rules.decisions import forms
from core.readers.rules.decisions.comparing import agree
from core.readers.rules.decisions.deciding import decision
from core.readers.rules.decisions.facts import WEAK, facts_of
from core.readers.rules.decisions.items import MOST_TERMS
from core.readers.rules.decisions.statements import whole
from core.record.decisions import ref_of
from core.record.entries import Filed
from core.record.record import acts_in
from core.record.tally import Vote
from core.record.votes import vote_in
from core.text.mood import lead_in
from core.text.periods import DAY
from core.text.phrases import Phrases, words_in
from core.text.sentences import Sentence, sentences_of
from core.text.subjects import terms_of

_AGREEING = Phrases.of(forms.FIRM_ASSENT, forms.ASSENT, forms.SEALS)
CUES = Phrases.of(_AGREEING, Phrases("|".join(forms.BARE_YES))).cues
_PROCEDURE = words_in("vote see talk discuss begin wrap hope hear look check")  # "let's see" proposes nothing
_RESULT_WITHIN = 7 * DAY  # later than that, to give a result is only to recall it
_LONGEST_ASIDE = 40
_PATIENCE = 4  # how many turns may come between a proposal and its acceptance


def proposed(sentence: Sentence) -> Propose | None:
    for clause in sentence.clauses:
        start = clause.offset + lead_in(clause)
        length = forms.PROPOSING.length_at(sentence.words, start)
        is_procedure = not _PROCEDURE.isdisjoint(sentence.words[start + length : start + length + 2])
        if (
            length
            and not is_procedure
            and not _AGREEING.length_at(sentence.words, start)
            and not sentence.tokens[start].quoted
        ):
            span = whole(sentence)
            return Propose(span=span) if len(sentence.words) > start + length else None
    return None


def accepted(context: Context) -> Iterator[Act]:
    """A firm yes settles it, as do two people's. One person's "sounds good" leaves it unconfirmed."""
    proposal = _open_proposal(context)
    words = [word for sentence in sentences_of(context.text)[:2] for word in sentence.words] if proposal else []
    if not proposal or not words or not forms.RESERVATIONS.isdisjoint(words[forms.ASSENT.length_at(words, 0) :]):
        return
    opening = next(
        (at for at, word in enumerate(words) if word not in forms.BARE_YES and word not in ",.!"), len(words)
    )
    length = _AGREEING.length_at(words, opening)
    is_next = proposal.turn is (context.recent[0] if context.recent else context.root)
    theirs, ours = (
        facts_of(proposal.turn.message, context.names, proposal.act.span),
        facts_of(context.message, context.names),
    )
    agreements = {agree(one, other) for a in ours for one in a.values for b in theirs for other in b.values}
    is_bare = opening and is_next and (opening == len(words) or True in agreements)
    if not (length or is_bare) or (False in agreements and True not in agreements):
        return
    span, sender = (0, len(context.text)), context.message.sender.id
    is_firm = forms.FIRM_ASSENT.occur_in(words[: opening + length + 5]) or bool(forms.SEALS.length_at(words, opening))
    is_own = sender == proposal.turn.message.sender.id
    others = [each for each in context.lately(PROPOSALS, Accept) if each.act.proposal == proposal.turn.id]
    if is_own and not (is_firm and others):
        return
    yield Accept(span=span, proposal=proposal.turn.id)
    is_sure = is_firm or any(each.turn.message.sender.id != sender for each in others)
    made = next(
        (each for each in context.lately(DECISIONS, Decide) if proposal.turn.id in (each.act.adopts, each.turn.id)),
        None,
    )
    if made and is_sure and not made.act.sure:
        sealed = replace(made.act, span=span, sure=True, basis=Basis.SETTLED, replaces=ref_of(made), restates=True)
        yield replace(sealed, adopts=proposal.turn.id, adopted=proposal.act.span)
    elif not made and not acts_in(proposal.turn, Decide) and any(fact.terms or fact.values for fact in theirs):
        is_concrete = proposal.act.sure and any(fact.values or fact.choice or len(fact.subject) > 1 for fact in theirs)
        changes = any(forms.CHANGES.occur_in(fact.clause.words) for fact in theirs)
        basis = Basis.SETTLED if is_sure and is_concrete else Basis.INFERRED
        if length or any(fact.values or fact.choice for fact in theirs):
            yield decision(span, theirs, context, basis, changes=changes, adopts=proposal)


def concluded(context: Context) -> Vote | None:
    """The vote that the message closes or first gives the result of."""
    closed = [act.vote for act in context.acts if isinstance(act, CloseVote) and act.sure]
    told = [
        act.votes[0]
        for act in context.acts
        if isinstance(act, Outcome) and act.votes and act.result is not Result.AHEAD
    ]
    vote = vote_in(context.record, [*closed, *told][0]) if closed or told else None
    if vote is None or vote.call.any_person or (not closed and context.order[0] - vote.turn.order[0] > _RESULT_WITHIN):
        return None
    matter = terms_of(vote.question.quote) - WEAK
    since = context.record.acts(DECISIONS.key, Decide, vote.turn.order)
    return None if any(filed.act.sure and not matter.isdisjoint(filed.act.terms) for filed in since) else vote


def carried(vote: Vote, context: Context) -> Iterator[Decide]:
    """A motion that its ballots passed; or the option that they chose, where the message names it."""
    span = (0, len(context.text))
    if vote.has_passed:
        moved = context.record.turn(vote.call.proposal)
        motion = Filed(moved or vote.turn, Propose(span=(0, len(moved.message.text)) if moved else vote.call.span))
        facts = facts_of(motion.turn.message, context.names, motion.act.span)
        changes = any(forms.CHANGES.occur_in(fact.clause.words) for fact in facts)
        yield decision(span, facts, context, changes=changes, adopts=motion)
    elif not vote.is_motion and (ranking := vote.ranking()):
        (winner, lead), *others = ranking
        label = vote.labels.get(winner, winner)
        if all(lead.certain > tally.most for _, tally in others) and set() < terms_of(label) <= terms_of(context.text):
            act = decision(span, facts_of(replace(context.message, text=label), context.names), context)
            terms = dict.fromkeys([*act.terms, *sorted(terms_of(vote.turn.words(vote.call.span)))])
            yield replace(act, subject="", value=label, question=vote.id, terms=tuple(terms)[:MOST_TERMS])


def _open_proposal(context: Context) -> Filed[Propose] | None:
    """The latest, if nothing but agreement has come since. A motion that is put to a vote is settled by its ballots."""
    turns = [*context.recent[:_PATIENCE], *filter(None, [context.root])]
    for turn in sorted(turns, key=lambda turn: turn.id != context.message.reply_to):
        if any(not filed.act.informal for filed in acts_in(turn, OpenVote)):
            return None
        if found := acts_in(turn, Propose):
            return found[0]
        moves_on = any(isinstance(act, Request | Item) for act in turn.acts) or len(turn.message.text) > _LONGEST_ASIDE
        if moves_on and not acts_in(turn, Accept):
            return None
    return None
