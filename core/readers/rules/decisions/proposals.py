"""Proposals, and the agreement or the vote that turns one into a decision."""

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
from core.readers.rules.decisions.facts import WEAK, whole
from core.readers.rules.decisions.glancing import has_value
from core.readers.rules.decisions.items import MOST_TERMS
from core.readers.rules.decisions.parsing import facts_of
from core.record.decisions import ref_of
from core.record.entries import Filed
from core.record.record import acts_in
from core.record.votes import vote_in
from core.text.mood import lead_in
from core.text.periods import DAY
from core.text.phrases import Phrases, words_in
from core.text.sentences import Sentence, sentences_of
from core.text.subjects import terms_of

_FIRM = Phrases.of(forms.FIRM_ASSENT, forms.SEALS)
_AGREEING = Phrases.of(_FIRM, forms.ASSENT)
CUES = Phrases.of(_AGREEING, Phrases("|".join(forms.BARE_YES))).cues
_PROCEDURE = words_in("vote see talk discuss begin wrap hope hear look check")  # "let's see" proposes nothing
_RESULT_WITHIN = 7 * DAY  # later than that, to give a result is only to recall it
_LONGEST_ASIDE = 40
_PATIENCE = 4  # how many turns may come between a proposal and its acceptance


def proposed(sentence: Sentence, _context: Context) -> Iterator[Act]:
    words = sentence.words
    for start in (clause.offset + lead_in(clause) for clause in sentence.clauses):
        end = start + forms.PROPOSING.length_at(words, start)
        if start < end < len(words) and _PROCEDURE.isdisjoint(words[end : end + 2]):
            is_meant = not (_AGREEING.length_at(words, start) or sentence.tokens[start].quoted)
            yield from [Propose(span=whole(sentence))] if is_meant else ()
            return


def accepted(context: Context) -> Iterator[Act]:
    """A firm yes settles it, as do two people's. One person's "sounds good" leaves it unconfirmed."""
    proposal = _open_proposal(context)
    words = [word for sentence in sentences_of(context.text)[:2] for word in sentence.words] if proposal else []
    if not proposal or not words or not forms.RESERVATIONS.isdisjoint(words[forms.ASSENT.length_at(words, 0) :]):
        return
    yeses = next((at for at, word in enumerate(words) if word not in forms.BARE_YES and word not in ",.!"), len(words))
    length, sender = _AGREEING.length_at(words, yeses), context.message.sender.id
    if not (length or yeses == len(words) or has_value(context.text)):
        return
    theirs = facts_of(proposal.turn.message, context.names, proposal.act.span)
    ours = [value for fact in facts_of(context.message, context.names) for value in fact.values]
    agreements = {agree(one, other) for one in ours for fact in theirs for other in fact.values} - {None}
    is_next = context.just_before(1)[0].id == proposal.turn.id
    length *= is_next or words[0].isalpha() or words[0] == "+1"  # a thumb answers the message before it
    if agreements == {False} or not (length or (yeses and is_next and (yeses == len(words) or agreements))):
        return
    is_firm = _FIRM.occur_in(words[: yeses + length + 5])
    accepts = (each for each in context.lately(PROPOSALS, Accept) if each.act.proposal == proposal.turn.id)
    is_seconded = any(each.turn.message.sender.id != sender for each in accepts)
    if sender == proposal.turn.message.sender.id and not (is_firm and is_seconded):
        return
    span, is_sure, is_valued = (0, len(context.text)), is_firm or is_seconded, any(fact.label for fact in theirs)
    yield Accept(span=span, proposal=proposal.turn.id)
    made = [each for each in context.lately(DECISIONS, Decide) if proposal.turn.id in (each.act.adopts, each.turn.id)]
    if made and is_sure and not made[0].act.sure:
        sealed = replace(
            made[0].act, span=span, sure=True, basis=Basis.SETTLED, replaces=ref_of(made[0]), restates=True
        )
        yield replace(sealed, adopts=proposal.turn.id, adopted=proposal.act.span)
    elif theirs and not made and (length or is_valued):
        is_concrete = proposal.act.sure and (is_valued or any(len(fact.subject) > 1 for fact in theirs))
        yield decision(span, theirs, context, Basis.SETTLED if is_sure and is_concrete else Basis.INFERRED, proposal)


def _open_proposal(context: Context) -> Filed[Propose] | None:
    """The latest, if nothing but agreement has come since. A motion that is put to a vote is settled by its ballots."""
    for turn in context.just_before(_PATIENCE):
        if any(not filed.act.informal for filed in acts_in(turn, OpenVote)):
            return None
        if found := acts_in(turn, Propose):
            return found[0]
        moves_on = any(isinstance(act, Request | Item) for act in turn.acts) or len(turn.message.text) > _LONGEST_ASIDE
        if moves_on and not acts_in(turn, Accept):
            return None
    return None


def carried(context: Context) -> Decide | None:
    """Where a vote is closed or its result first given: the motion or the option that its ballots chose."""
    closed = [act.vote for act in context.acts if isinstance(act, CloseVote) and act.sure]
    told = [act.votes for act in context.acts if isinstance(act, Outcome) and act.result is not Result.AHEAD]
    vote = next((vote_in(context.record, each) for votes in (closed, *told) for each in votes), None)
    if vote is None or vote.call.any_person or (not closed and context.order[0] - vote.turn.order[0] > _RESULT_WITHIN):
        return None
    span, matter = (0, len(context.text)), terms_of(vote.question.quote) - WEAK
    since = context.record.acts(DECISIONS.key, Decide, vote.turn.order)
    if any(filed.act.sure and matter.intersection(filed.act.terms) for filed in since):
        return None
    if vote.has_passed:
        moved = context.record.turn(vote.call.proposal)
        motion = Filed(moved or vote.turn, Propose(span=(0, len(moved.message.text)) if moved else vote.call.span))
        return decision(span, facts_of(motion.turn.message, context.names, motion.act.span), context, adopts=motion)
    ranking = [] if vote.is_motion else vote.ranking()
    label = vote.labels.get(ranking[0][0], "") if ranking else ""
    if set() < terms_of(label) <= terms_of(context.text) and all(
        ranking[0][1].certain > n.most for _, n in ranking[1:]
    ):
        act = decision(span, facts_of(replace(context.message, text=label), context.names), context)
        return replace(act, subject="", value=label, question=vote.id, terms=(*act.terms, *sorted(matter))[:MOST_TERMS])
    return None
