"""Finding the decisions and tasks on record that some words are about."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice

from core.acts.base import Span
from core.acts.decisions import Decide, Item, Task, term_key
from core.acts.votes import CloseVote, Outcome
from core.readers.context import Context
from core.readers.rules.decisions.comparing import ONE_TOPIC, Source, agree
from core.readers.rules.decisions.facts import Fact
from core.readers.rules.decisions.glancing import rough_terms
from core.readers.rules.decisions.parsing import facts_of
from core.record.decisions import ref_of, successors, wording
from core.record.entries import Filed
from core.text.subjects import term_of
from core.text.values import Sort, Value

MOST_TERMS = 12
_FEW, _MOST_LOOKUPS = 5, 6
_EACH_TERM = 6  # the newest, so that what is left out can only have been overtaken


def items_about(terms: Collection[str], context: Context, also: Iterable[Filed[Item]] = ()) -> list[Filed[Item]]:
    """Newest first. Of many terms, one in common is chance."""
    keys = map(term_key, islice(terms, _MOST_LOOKUPS))
    found = (filed for key in keys for filed in islice(context.record.acts(key, Item), _EACH_TERM))
    close = (each for each in found if len(terms) <= _FEW or len({*terms} & {*each.act.terms}) > 1)
    unique = {(ref_of(each), type(each.act)): each for each in (*close, *also) if not each.act.removed}
    return sorted(unique.values(), key=lambda filed: (filed.turn.order, filed.act.part), reverse=True)


def source_of(item: Filed[Item], context: Context) -> Source:
    """Its own words and those that it adopts, or else a person's correction of them."""
    act, message, names = item.act, item.turn.message, context.names
    turn, span = wording(context.record, item)
    is_result = any(isinstance(each, CloseVote | Outcome) for each in item.turn.acts)
    if isinstance(act, Decide) and act.value and is_result and not act.adopts:
        facts = [replace(fact, choice=list(fact.terms)) for fact in facts_of(replace(message, text=act.value), names)]
    elif act.text:
        facts = facts_of(replace(message, text=act.text), names)
    else:
        facts = facts_of(turn.message, names, span)
        if turn.id != item.turn.id:
            own = facts_of(message, names, act.span)
            values = [value for fact in own for value in fact.values]
            is_amended = any(agree(one, other) is False for fact in facts for one in fact.values for other in values)
            facts = [*(_without(fact, {value.sort for value in values if is_amended}) for fact in facts), *own]
    if isinstance(act, Task):
        facts = [_as_assigned(fact, act, item, context) for fact in facts]
    topic = {*act.terms, *(terms_around(message.text, act.span) if isinstance(act, Decide) else ())}
    later = (each.act for each in successors(context.record, item))
    is_replaced = any(isinstance(each, Decide) and not each.restates for each in later)
    return Source(item.turn, facts, topic, context.record, is_replaced)


def terms_around(text: str, span: Span) -> frozenset[str]:
    """Of a short message, all its terms. A long one may be about many things."""
    return rough_terms(text if len(text) <= ONE_TOPIC else text[max(0, span[0] - ONE_TOPIC // 4) : span[1]])


def _without(fact: Fact, sorts: set[Sort]) -> Fact:
    return replace(fact, values=[value for value in fact.values if value.sort not in sorts])


def _as_assigned(fact: Fact, task: Task, item: Filed[Item], context: Context) -> Fact:
    """With the task's owner and day as the record has them, and without the owner's name among its terms."""
    names = [context.record.person(person_id).name for person_id in task.owner]
    owner = Value(sort=Sort.PERSON, start=0, end=0, readings=frozenset(task.owner), text=" or ".join(names))
    due = facts_of(replace(item.turn.message, text=task.due), context.names)
    values = [*(replace(value, start=0) for each in due for value in each.values), *([owner] if task.owner else ())]
    fact = _without(fact, {Sort.PERSON, *(value.sort for value in values)})
    terms = {term: token for term, token in fact.terms.items() if not context.names.is_part(token.word)}
    terms |= {term_of("due"): fact.clause.tokens[-1]} if task.due else {}
    return replace(fact, values=[*fact.values, *values], terms=terms)
