"""Making a decision: its words, the question that it answers, and the earlier one that it replaces."""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

from core.acts.base import Span
from core.acts.decisions import DECISIONS, Basis, Decide, Fit, Propose
from core.acts.people import Answer
from core.readers.context import RECENT, Context
from core.readers.rules.decisions.comparing import agree, compare, compare_values
from core.readers.rules.decisions.facts import MOST_IN_A_SUBJECT, WEAK, Fact
from core.readers.rules.decisions.forms import CHANGES, MOVES
from core.readers.rules.decisions.glancing import has_value, rough_terms
from core.readers.rules.decisions.items import MOST_TERMS, items_about, source_of
from core.readers.rules.decisions.parsing import facts_of
from core.record.decisions import ref_of, successors
from core.record.entries import Filed, Turn
from core.record.record import acts_among, acts_in
from core.text.periods import DAY
from core.text.subjects import is_akin, terms_of

ASKS = re.compile(r"\?| or |^(?:how|what|when|which|where|who)\b", re.IGNORECASE).search
_LONGEST_QUESTION = 300
_JUST_BEFORE = 4  # how many turns back a decision may be, to be meant with no word in common


def decision(
    span: Span,
    facts: Sequence[Fact],
    context: Context,
    basis: Basis = Basis.SETTLED,
    adopts: Filed[Propose] | None = None,
    *,
    changes: bool = False,
) -> Decide:
    act = Decide(span=span, sure=basis is not Basis.INFERRED, basis=basis)
    act = replace(act, adopts=adopts.turn.id, adopted=adopts.act.span) if adopts else act
    if not facts:
        return act
    changes = changes or any(CHANGES.occur_in(fact.clause.sentence.words) for fact in facts)
    main = ([fact for fact in facts if fact.values or fact.choice] or facts)[-1 if changes else 0]
    if len(facts[0].subject) == 1 and not facts[0].values and MOVES.occur_in(facts[0].clause.words):
        main = replace(main, terms=facts[0].terms | main.terms)  # "iOS is slipping, the new date is ..."
    terms = [term for fact in facts for term in fact.terms if term not in WEAK]
    subject = main.text_of([term for term in main.terms if term in main.subject][:4])
    act = replace(act, subject=subject, value=main.label, date=main.date)
    may_replace = basis is not Basis.ANNOUNCED and len(main.subject) <= MOST_IN_A_SUBJECT
    if may_replace and (found := _earlier(main, terms, context, changes=changes)):
        old, restates = found[0].act, found[1]
        terms += old.terms
        act = replace(act, replaces=ref_of(found[0]), restates=restates, question=old.question)
        act = replace(act, subject=old.subject or subject)
    if not act.question and (question := _question(main, set(terms), context, act.adopts)):
        terms += sorted(terms_of(question.message.text) - WEAK)
        act = replace(act, question=question.id)
    return replace(act, terms=tuple(dict.fromkeys(terms))[: 2 * MOST_TERMS])


def _earlier(main: Fact, terms: list[str], context: Context, *, changes: bool) -> tuple[Filed[Decide], bool] | None:
    """The standing decision on the same matter, and whether this one only says it again."""
    near = acts_among(context.just_before(_JUST_BEFORE), Decide, DECISIONS.key)
    items = items_about(dict.fromkeys(terms), context, near)
    decisions = [Filed(item.turn, item.act) for item in items if isinstance(item.act, Decide)]
    scored = [(*_likeness(main, set(terms), each, context, changes=changes), each) for each in decisions]
    score, restates, earlier = max(scored, key=itemgetter(0), default=(0, False, None))
    if not score or earlier is None:
        return None
    own, rivals = {*earlier.act.terms}, ({*each.act.terms} for other, _, each in scored if other > score - 0.5)
    if any(own - theirs and theirs - own and set() < main.subject <= own & theirs for theirs in rivals):
        return None  # "the ship date moves" names neither of two things that ship
    for later in successors(context.record, earlier):  # it was replaced already, so this follows what stands
        again = compare_values(main, source_of(later, context))
        earlier, restates = later, again.fit is Fit.SAME if again else restates and later.act.restates
    return earlier, restates


def _likeness(
    main: Fact, terms: set[str], item: Filed[Decide], context: Context, *, changes: bool
) -> tuple[float, bool]:
    """How surely the two are about one matter, and whether they agree. A change needs less in common."""
    source, known = source_of(item, context), {*item.act.terms}
    is_near = any(turn.id == item.turn.id for turn in context.just_before(_JUST_BEFORE))
    kinds = (main.text_of([first]) for first, head in main.compounds() if head in known and first not in known | WEAK)
    if main.values and any(f"the {kind}".lower() in main.clause.text().lower() for kind in kinds):
        return 0, False  # "the design standup" may be another than "standup"
    found = compare(main, source, pointed=changes or is_near)
    if found and found.fit is not Fit.PARTLY and (main.subject or is_near):
        return 3 + max(found.closeness, 0), found.fit is Fit.SAME and (bool(main.label) or not changes)
    theirs = [value for fact in source.facts for value in fact.values]
    agreements = {agree(value, other) for other in theirs for value in main.values if value.sort is other.sort}
    is_repeated = agreements == {True} or (not changes and set() < set(main.choice) <= known)
    own = set().union(*(fact.subject for fact in source.facts))
    if is_near and is_repeated and (not own or main.subject <= known):
        return 2, True
    if is_near and not main.subject and (agreements == {False} or (changes and main.leans_back)):
        return 1, False
    shared = sum(is_akin(term, item.act.terms) for term in terms)
    is_left = any(agree(old, other) for old in main.old_values for other in theirs)  # "from Monday to ..."
    is_rechosen = main.choice and any(fact.choice for fact in source.facts)
    is_changed = changes and (agreements - {True} or is_rechosen or main.dropped or main.negated)
    is_alike = found and not (shared < 2 and main.values and main.subject - known and own - terms)
    return shared + is_left if is_changed and (is_alike or is_left or not main.subject) else 0, False


def _question(main: Fact, terms: set[str], context: Context, adopted: str | None) -> Turn | None:
    """One that has its words or its value or, if it has no subject of its own, the one just before it."""
    is_bare = not main.subject or (len(main.clause.words) <= 3 and len(main.subject) == 1)
    answered = {act.request for act in context.acts if isinstance(act, Answer) and main.values and main.is_fragment}
    for distance, turn in enumerate(context.just_before(RECENT)):
        text, is_proposal = turn.message.text, bool(acts_in(turn, Propose))
        is_stale = len(text) > _LONGEST_QUESTION or context.order[0] - turn.order[0] > 3 * DAY
        if is_stale or turn.id == adopted or not (is_proposal or ASKS(text)):
            continue
        theirs = rough_terms(text)
        is_alike = sum(is_akin(term, theirs) for term in terms) >= min(2, len(terms) or 1)
        if is_alike or turn.id in answered or theirs.intersection(main.choice):
            return turn
        facts = facts_of(turn.message, context.names) if main.values and has_value(text) else []
        values = [value for fact in facts for value in fact.values]
        agreements = {agree(value, other) for value in main.values for other in values}
        is_near = distance < _JUST_BEFORE * (1 + bool(main.choice)) or turn.id == context.message.thread
        # A bare value may answer a question, or be a counter-offer.
        if True in agreements or (is_bare and is_near and (False in agreements or not (values or is_proposal))):
            return turn
    return None
