"""People's own word on a message's decisions and tasks, which outranks every reader."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeVar

from core.acts.base import Act, Who
from core.acts.decisions import Basis, Decide, Item, Recalls, Task
from core.acts.people import Request
from core.events import Amendment, Reaction
from core.readers.context import Context
from core.readers.rules.decisions.tasks import PROMISING, task
from core.record.entries import puts_on_record
from core.text.subjects import terms_of

ItemT = TypeVar("ItemT", bound=Item)


def amended(acts: Sequence[Act], context: Context) -> tuple[Act, ...]:
    """Number the decisions and tasks, and apply the amendments in the order in which they were made."""
    amendments = [*_by_emoji(acts, context), *(event for _, event in context.events if isinstance(event, Amendment))]
    if not amendments and not any(isinstance(act, Item) for act in acts):
        return tuple(acts)
    decisions, tasks = _numbered(acts, Decide), _numbered(acts, Task)
    others = [act for act in acts if not isinstance(act, Item)]
    for amendment in amendments:
        is_task, part = amendment.item == "task", amendment.part
        if amendment.action == "record":
            # Words that are put on record no longer recall the old value: they replace it.
            recalled = [act for act in others if isinstance(act, Recalls) and act.is_task == is_task]
            others = [act for act in others if act not in recalled]
            span, terms = (0, len(context.text)), tuple(sorted(terms_of(context.text)))
            old = next((claim.item for claim in recalled if claim.item), None)
            if is_task:
                new = task(span, _owner(acts, context), context)
                tasks.setdefault(part, replace(new, part=part, replaces=old or new.replaces))
            else:
                decisions.setdefault(part, Decide(span=span, terms=terms, part=part, replaces=old))
        if is_task and part in tasks:
            tasks[part] = _amended_task(tasks[part], amendment)
        elif not is_task and part in decisions:
            decisions[part] = _amended_decision(decisions[part], amendment, context)
    # To remove a change brings back what it replaced. To remove a restatement removes what it restated too.
    kept = (decision for decision in decisions.values() if not decision.removed or decision.restates)
    return (*others, *kept, *tasks.values())


def _by_emoji(acts: Sequence[Act], context: Context) -> list[Amendment]:
    """It confirms what was read. Where nothing was, a request or a promise is a task, and all else a decision."""
    marks = {e.person.id: e for _, e in context.events if isinstance(e, Reaction) and puts_on_record(e)}
    mark = next((each for each in marks.values() if each.added), None)
    if mark is None:
        return []
    asks = any(isinstance(act, Request) for act in acts) or any(
        PROMISING.occur_in(s.words) for s in context.sentences()
    )
    is_task = next((isinstance(act, Task) for act in acts if isinstance(act, Item)), asks)
    item: Literal["task", "decision"] = "task" if is_task else "decision"
    return [Amendment(at=mark.at, message_id=mark.message_id, person=mark.person, item=item, action="record")]


def _owner(acts: Sequence[Act], context: Context) -> Who:
    """Whoever is asked, or else the speaker."""
    asked = (who for act in acts if isinstance(act, Request) for who in act.asked)
    return next(asked, (context.message.sender.id,))


def _numbered(acts: Sequence[Act], kind: type[ItemT]) -> dict[int, ItemT]:
    items = (act for act in acts if isinstance(act, kind))
    return {part: item if item.part == part else replace(item, part=part) for part, item in enumerate(items)}


def _amended(item: ItemT, amendment: Amendment) -> ItemT:
    action = amendment.action
    item = replace(item, sure=True, removed=action == "remove", corrected=item.corrected or action == "correct")
    if amendment.text:
        item = replace(item, text=amendment.text, terms=tuple(sorted({*item.terms, *terms_of(amendment.text)})))
    return item


def _amended_decision(decision: Decide, amendment: Amendment, context: Context) -> Decide:
    if decision.basis is Basis.ANNOUNCED:
        decision = replace(decision, span=(0, len(context.text)))
    if amendment.text:
        decision = replace(decision, subject="", value="", date=None)
    return replace(_amended(decision, amendment), basis=Basis.SETTLED)


def _amended_task(act: Task, amendment: Amendment) -> Task:
    if amendment.owner:
        act = replace(act, owner=(amendment.owner.id,))
    if amendment.due is not None:
        act = replace(act, due=amendment.due, date=amendment.due or None)
    # To confirm one that was marked done opens it again.
    done = amendment.action == "done" or (act.done and amendment.action != "confirm")
    return replace(_amended(act, amendment), done=done)
