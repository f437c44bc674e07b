"""Recollections and plain statements, held to the decisions and tasks on record."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from core.acts.base import Claim
from core.acts.decisions import DECISIONS, Basis, Decide, Fit, Item, Propose, Recalls, Task
from core.readers.context import Context
from core.readers.rules.decisions.comparing import Comparison, agree, compare, compare_values
from core.readers.rules.decisions.facts import Fact
from core.readers.rules.decisions.forms import CHANGES, REVERSALS, REVISES, SHIFTS
from core.readers.rules.decisions.glancing import rough_terms
from core.readers.rules.decisions.items import items_about, source_of
from core.readers.rules.decisions.parsing import facts_of
from core.record.decisions import predecessors, ref_of, successors
from core.record.entries import Filed, Turn, line_key
from core.record.record import acts_in
from core.text.periods import HOUR
from core.text.phrases import Phrases
from core.text.sentences import sentences_of
from core.text.subjects import are_rivals, stems_for, term_of
from core.text.values import Sort
from core.text.words import stems, trigger_words

_CUES = Phrases.of(CHANGES, REVERSALS).cues
_UNITLESS = {(Sort.COUNT, ""), (Sort.VERSION, "")}  # such a figure may be a price, a time or a day
_MOST_LATER = 200  # of the messages since a decision that have one of its words; with more, it may have changed


def recollection(fact: Fact, context: Context, *, explicit: bool, history: bool = False) -> Recalls | None:
    """None where nothing on record is about that."""
    lately = context.lately(DECISIONS, Decide) if explicit else []
    if fact.subject and not fact.choice:
        lately = [x for x in lately if len(fact.subject & rough_terms(x.turn.message.text)) * 3 >= len(fact.subject)]
    items = items_about([term for term in fact.terms if term in fact.subject or term in fact.choice], context, lately)
    compared = [(item, each) for item in items if (each := compare(fact, source_of(item, context), pointed=explicit))]
    if not explicit:
        compared = [(item, each) for item, each in compared if each.fit is not Fit.PARTLY or each.typed]
    if not compared:
        return None
    spared: set[str] = set()
    if history:
        item, found = max(compared, key=lambda pair: (_recalls_old_value(fact, pair[1]), pair[1].closeness))
        found = replace(found, fit=Fit.SAME) if _recalls_old_value(fact, found) else found
    else:
        closest = max(compared, key=lambda pair: (pair[1].fit is not Fit.PARTLY, round(pair[1].closeness)))
        item, found, spared = _standing(fact, *closest, context)
    fit = found.fit
    is_narrower = any(each.text != found.claimed and fact.bound(each) for each in fact.values[:-1])  # "the under 12s"
    is_dated = any(value.sort is Sort.DAY for value in found.theirs.values)
    occasions = ("recurring",) if explicit else ("recurring", "relative")  # "... on Sundays", "... tomorrow"
    is_narrower |= not is_dated and any(value.unit in occasions for value in fact.values)
    if fit is Fit.DIFFERENT and (is_narrower or any(_bears_out(*pair, item, found, context) for pair in compared)):
        fit = Fit.PARTLY
    unsettling = () if history or fit is Fit.PARTLY else _unsettling(fact, item, found, context)
    later = next((turn for turn in unsettling if turn.id not in spared), None)
    return Recalls(
        span=fact.whole.span(),
        claimed=found.claimed or fact.label or None,
        item=ref_of(item),
        is_task=isinstance(item.act, Task),
        fit=fit,
        actual=found.actual,
        explicit=explicit,
        typed=found.typed,
        history=history,
        outlasts=tuple(sorted(spared)),
        unsettled_by=later.id if later else None,
    )


def _recalls_old_value(fact: Fact, found: Comparison) -> bool:
    old = found.theirs.old_values
    return found.fit is Fit.SAME or (bool(fact.values) and all(any(agree(v, o) for o in old) for v in fact.values))


def _standing(
    fact: Fact, item: Filed[Item], found: Comparison, context: Context
) -> tuple[Filed[Item], Comparison, set[str]]:
    """Follow its changes, each about the same matter however few words it has; and name those to its other parts."""
    spared, own = set(), found.theirs.subject | fact.subject
    beside = set().union(*(each.subject for each in found.source.facts if each.label)) - own
    others = {value.sort for each in found.source.facts for value in each.values} - {x.sort for x in fact.values}
    for later in successors(context.record, item) if found.fit is not Fit.PARTLY else ():
        is_anothers = later.turn.message.sender.id != item.turn.message.sender.id
        source = source_of(later, context)
        is_a_change = any(CHANGES.occur_in(each.whole.words) or REVISES(each.whole.text()) for each in source.facts)
        if found.fit is Fit.SAME and is_anothers and not (later.act.sure or is_a_change):
            break  # it may only have been a wrong recollection
        parts = [each for each in source.facts if each.subject & own or not each.subject & beside]
        if change := compare_values(fact, replace(source, facts=parts)):
            item, found = later, replace(change, closeness=found.closeness)
        elif fact.values and source.facts and all(x.label and {v.sort for v in x.values} <= others for x in parts):
            spared.add(later.turn.id)  # a new day, say, where the price is claimed
    return item, found, spared


def _bears_out(other: Filed[Item], rival: Comparison, item: Filed[Item], found: Comparison, context: Context) -> bool:
    """Whether something else on record, which may be what is meant, agrees with the claim."""
    if other.turn.order > item.turn.order and rival.fit is Fit.PARTLY and rival.closeness >= found.closeness - 1:
        return True
    if rival.fit is not Fit.SAME or rival.closeness < found.closeness - 1.5:
        return False
    return all(ref_of(each) != ref_of(other) for each in predecessors(context.record, item))


def _unsettling(fact: Fact, item: Filed[Item], found: Comparison, context: Context) -> Iterator[Turn]:
    """Later messages that may have changed the matter, though no decision was read in them."""
    record, order = context.record, item.turn.order
    subject = found.theirs.subject & fact.terms.keys() or fact.subject & found.source.topic or set(fact.terms)
    subject |= fact.subject - fact.aside - {term_of(value.per) for value in fact.values}
    shared = {*subject, *(found.theirs.subject if found.fit is Fit.SAME else ())}
    claimed = {*fact.choice, *stems(found.claimed or "")}
    later: dict[str, Turn] = {}
    for stem in sorted({stem for term in (*shared, *claimed) for stem in stems_for(term)}):
        turns = list(islice(takewhile(lambda turn: turn.order > order, record.search(stem)), _MOST_LATER))
        yield from turns[_MOST_LATER - 1 :]
        later.update((turn.id, turn) for turn in turns)
    for turn in sorted(later.values(), key=lambda turn: turn.order, reverse=True):
        text = turn.message.text
        if _CUES.occur_in(trigger_words(text)) or turn.acts or not claimed.isdisjoint(stems(text)):
            is_about_it = not subject.isdisjoint(rough_terms(text))
            yield from [turn] if _may_change(turn, fact, item, found, context, is_about_it=is_about_it) else ()
    for turn in (item.turn, *later.values()) if found.fit is Fit.SAME else ():  # with its thread, and what came next
        soon = [*islice(record.turns(since=turn.order, until=(turn.order[0] + HOUR, 0)), _MOST_LATER)][-4:]
        suspects = (turn, *soon, *islice(record.turns(line_key(turn.id), turn.order), _MOST_LATER))
        yield from (each for each in suspects if each.order > order and _differs(each, fact, item, found, context))


def _differs(turn: Turn, fact: Fact, item: Filed[Item], found: Comparison, context: Context) -> bool:
    """Whether it has another value of the same sort or, where there is no value, decides or turns back."""
    decided, theirs, text = [filed.act for filed in acts_in(turn, Decide)], found.theirs, turn.message.text
    is_claim = any(isinstance(act, Claim | Propose) and act.sure for act in turn.acts)
    is_placed = any(act.restates or (act.sure and act.replaces not in (None, ref_of(item))) for act in decided)
    if is_placed or (is_claim and not (decided or REVISES(text))):
        return False
    words, ours = [word for sentence in sentences_of(text) for word in sentence.words], {*theirs.terms, *fact.terms}
    turns_back = REVISES(text) or CHANGES.occur_in(words) or REVERSALS.occur_in(words)
    for other in facts_of(turn.message, context.names):
        foreign, shared = other.subject - ours, other.subject & ours
        # With a subject of its own, it must say that it changes something, or be in the decision's thread.
        is_own = len(foreign) > 1 and decided and not other.subject >= fact.subject if shared else bool(foreign)
        is_apart = is_own and not (turn.message.thread == item.turn.id or (turns_back and (shared or len(foreign) < 3)))
        if is_apart or (not shared and "?" in text) or are_rivals(other.compounds(), theirs.compounds(), foreign):
            continue
        new = [value for value in other.values if not any(agree(value, each) for each in theirs.values)]
        if any({(a.sort, a.unit), (b.sort, b.unit)} & _UNITLESS or a.sort is b.sort for a in new for b in fact.values):
            return True
        is_other = other.negated != fact.negated or not other.terms.keys() >= {*fact.choice, *fact.subject}
        if not fact.values and is_other and shared and (decided or turns_back):
            return True
    return bool(fact.values) and SHIFTS.occur_in(words)


def _may_change(
    turn: Turn, fact: Fact, item: Filed[Item], found: Comparison, context: Context, *, is_about_it: bool
) -> bool:
    if claims := [filed.act for filed in acts_in(turn, Recalls) if filed.act.item == ref_of(item)]:
        is_announcer = turn.message.sender.id == item.turn.message.sender.id
        return is_announcer and any(claim.fit is Fit.DIFFERENT and not claim.explicit for claim in claims)
    decided = [filed.act for filed in acts_in(turn, Decide)]
    if any(act.restates and act.replaces == ref_of(item) for act in decided):
        return False
    words = [word for sentence in sentences_of(turn.message.text) for word in sentence.words]
    is_elsewhere = any(act.basis is not Basis.INFERRED and act.subject for act in decided) and not is_about_it
    if REVERSALS.occur_in(words) and is_about_it:
        return True
    facts, standing = facts_of(turn.message, context.names), found.theirs.values
    if found.fit is Fit.DIFFERENT and not is_elsewhere:
        claimed = [value for value in fact.values if value.text == found.claimed]
        is_owner = any(value.sort is Sort.PERSON for value in claimed)
        for other in facts:
            is_rival = are_rivals(fact.compounds(), other.compounds(), fact.terms.keys() - other.terms.keys())
            if other.negated or is_rival or not (is_about_it or len(other.subject) < (1 if is_owner else 3)):
                continue
            if any(agree(value, each) for value in claimed for each in other.values):
                return True
            if fact.choice and not claimed and other.terms.keys() >= set(fact.choice) and CHANGES.occur_in(words):
                return True
    values = [value for other in facts for value in other.values]
    is_repeated = any(agree(value, each) for value in standing for each in values)
    is_only_proposed = any(filed.act.sure for filed in acts_in(turn, Propose)) and not decided
    about = [other for other in facts if not other.subject.isdisjoint(fact.subject)]
    is_repeated |= bool(about) and all("unchanged" in other.clause.words for other in about)
    # A new day leaves a price, or a count, as it was.
    sorts = [{value.sort for value in each} for each in (fact.values, values)]
    is_only_moved = sorts[0] in ({Sort.MONEY}, {Sort.COUNT}) and sorts[1] == {Sort.DAY} and len(facts) == 1
    return is_about_it and CHANGES.occur_in(words) and not (is_repeated or is_only_proposed or is_only_moved)
