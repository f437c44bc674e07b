"""Making a decision: its words, the question that it answers, and the earlier one that it replaces."""

from collections.abc import Sequence
from dataclasses import replace

from core.acts.base import Span
from core.acts.decisions import DECISIONS, PROPOSALS, Basis, Decide, Fit, Item, Propose
from core.readers.context import Context
from core.readers.rules.decisions.comparing import agree, compare
from core.readers.rules.decisions.facts import WEAK, Fact, facts_of
from core.readers.rules.decisions.items import MOST_TERMS, items_about, source_of
from core.record.decisions import ref_of, successors
from core.record.entries import Filed, Turn
from core.text.periods import DAY
from core.text.subjects import is_akin, terms_of
from core.text.values import Sort

_SUBJECT_WORDS = 4
_LONGEST_QUESTION = 300
_JUST_BEFORE = 4  # how many turns back a question or a decision may be, to be meant with no word in common


def decision(
    span: Span,
    facts: Sequence[Fact],
    context: Context,
    basis: Basis = Basis.SETTLED,
    *,
    changes: bool = False,
    adopts: Filed[Propose] | None = None,
) -> Decide:
    """With `changes`, the words say that something is changed, so the earlier decision needs less in common."""
    main = next((fact for fact in reversed(facts) if fact.values or fact.choice), facts[0] if facts else None)
    main = main if changes else next((fact for fact in facts if fact.values or fact.choice), main)
    terms = [term for fact in facts for term in fact.terms if term not in WEAK]
    act = Decide(span=span, sure=basis is not Basis.INFERRED, basis=basis)
    if adopts:
        act = replace(act, adopts=adopts.turn.id, adopted=adopts.act.span)
    if main is None:
        return act
    subject = main.text_of([term for term in main.terms if term in main.subject][:_SUBJECT_WORDS])
    act = replace(act, subject=subject, value=main.label, date=main.date)
    if basis is not Basis.ANNOUNCED or changes:
        earlier, restates = _earlier(main, terms, context, changes=changes)
        if earlier:
            terms += earlier.act.terms
            act = replace(act, replaces=ref_of(earlier), restates=restates)
            if isinstance(old := earlier.act, Decide):
                act = replace(act, question=old.question, subject=old.subject or subject)
                if old.sure and restates and old.basis is Basis.SETTLED:
                    act = replace(act, sure=True, basis=Basis.SETTLED)
    if not act.question and (question := _question(main, terms, context, adopts)):
        terms += sorted(terms_of(question.message.text) - WEAK)
        act = replace(act, question=question.id)
    return replace(act, terms=tuple(dict.fromkeys(terms))[: 2 * MOST_TERMS])


def _earlier(main: Fact, terms: list[str], context: Context, *, changes: bool) -> tuple[Filed[Item] | None, bool]:
    """The standing decision on the same matter, and whether this one only says it again."""
    lately = context.lately(DECISIONS, Decide)
    just_before = {turn.id for turn in (*context.recent[:_JUST_BEFORE], context.root) if turn}
    best: tuple[float, Filed[Item] | None, bool] = (0, None, False)
    for item in items_about(dict.fromkeys(terms), context, lately[:3]):
        if not isinstance(item.act, Decide):
            continue
        source = source_of(item, context)
        found = compare(main, source, pointed=changes or item.turn.id in just_before)
        pairs = [(value, other) for fact in source.facts for other in fact.values for value in main.values]
        agreements = {agree(value, other) for value, other in pairs if value.sort is other.sort}
        shared = sum(is_akin(term, item.act.terms) for term in set(terms))
        is_left = any(agree(old, other) for old in main.old_values for _, other in pairs)
        is_same_choice = bool(main.choice) and all(term in item.act.terms for term in main.choice)
        if found and found.fit is not Fit.PARTLY and (main.subject or item.turn.id in just_before):
            score, restates = 3 + found.closeness, found.fit is Fit.SAME
        elif item.turn.id in just_before and (agreements == {True} or (is_same_choice and not changes)):
            score, restates = 2, True
        elif changes and main.leans_back and not main.subject and item.turn.id in just_before:
            score, restates = 1, False
        elif changes and (found or is_left or (shared and not main.subject)):
            is_rechosen = bool(main.choice) and any(fact.choice for fact in source.facts)
            is_changed = bool(agreements - {True}) or is_rechosen or main.dropped or main.negated
            score, restates = (shared + is_left) * is_changed, False
        else:
            continue
        if score > best[0]:
            best = (score, item, restates)
    _, earlier, restates = best
    last = [*successors(context.record, earlier)][-1:] if earlier else []
    if last and earlier:  # it was replaced already, so this can only follow what stands
        again = compare(main, source_of(last[0], context), pointed=True)
        return last[0], again.fit is Fit.SAME if again else restates and isinstance(last[0].act, Decide) and last[
            0
        ].act.restates
    return earlier, restates


def _question(main: Fact, terms: list[str], context: Context, adopts: Filed[Propose] | None) -> Turn | None:
    """One that shares a word with it or, if it has no subject of its own, the one just before it."""
    proposed = {filed.turn.id for filed in context.lately(PROPOSALS, Propose)}
    for distance, turn in enumerate(each for each in (*context.recent, context.root) if each):
        text = turn.message.text
        words = turn.message.text.lower().split()
        asks = "?" in text or "or" in words or words[:1] in (["how"], ["what"], ["when"], ["which"], ["where"], ["who"])
        if (
            not (asks or turn.id in proposed)
            or len(text) > _LONGEST_QUESTION
            or context.order[0] - turn.order[0] > 3 * DAY
        ):
            continue
        if adopts and turn.id == adopts.turn.id:
            continue
        theirs = terms_of(text)
        values = (
            [value for fact in facts_of(turn.message, context.names) for value in fact.values] if main.values else []
        )
        is_offered = any(
            agree(value, other) for value in main.values for other in values if value.sort is not Sort.PERSON
        )
        shared = sum(is_akin(term, theirs) for term in set(terms))
        is_bare = not main.subject or (len(main.clause.words) <= 3 and len(main.subject) == 1)
        is_next = (distance < 2 or turn is context.root) and is_bare and not values and turn.id not in proposed
        if (
            is_offered
            or is_next
            or shared >= min(2, len(set(terms)) or 1)
            or any(term in theirs for term in main.choice)
        ):
            return turn
    return None
