"""The decisions on record: which stand, and what each replaced."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from core.acts.base import Span
from core.acts.decisions import DECISIONS, Basis, Decide, Item, Ref, sequel_key
from core.findings import Evidence
from core.record.entries import LAST_ARRIVAL, Filed, Turn
from core.record.record import Record, acts_in
from core.summary import DecisionSummary

ItemT = TypeVar("ItemT", bound=Item)

_MOST_EARLIER = 20


def ref_of(filed: Filed[Item]) -> Ref:
    return Ref(filed.turn.id, filed.act.part)


def item_at(record: Record, ref: Ref | None, kind: type[ItemT]) -> Filed[ItemT] | None:
    turn = record.turn(ref.message) if ref else None
    return next((each for each in acts_in(turn, kind) if ref_of(each) == ref), None) if turn else None


def successor(record: Record, filed: Filed[ItemT]) -> Filed[ItemT] | None:
    """The latest that replaced it directly."""
    later = record.acts(sequel_key(filed.turn.id), type(filed.act), filed.turn.order)
    return next((each for each in later if each.act.replaces == ref_of(filed)), None)


def successors(record: Record, filed: Filed[ItemT]) -> Iterator[Filed[ItemT]]:
    """Oldest first. The last is the one that stands."""
    later = successor(record, filed)
    while later:
        yield later
        later = successor(record, later)


def predecessors(record: Record, filed: Filed[ItemT]) -> Iterator[Filed[ItemT]]:
    """Newest first."""
    while (earlier := item_at(record, filed.act.replaces, type(filed.act))) and earlier.turn.order < filed.turn.order:
        yield earlier
        filed = earlier


def wording(record: Record, filed: Filed[Item]) -> tuple[Turn, Span]:
    """Where its words are: in the message that it adopts, if there is one."""
    if adopted := record.turn(filed.act.adopts):
        return adopted, filed.act.adopted or (0, len(adopted.message.text))
    return filed.turn, filed.act.span


def text_of(record: Record, filed: Filed[Item]) -> str:
    turn, span = wording(record, filed)
    return filed.act.text or " ".join(turn.words(span).split())


def adopted_evidence(record: Record, filed: Filed[Item]) -> Evidence | None:
    turn, span = wording(record, filed)
    return None if turn.id == filed.turn.id else turn.cite(span=span)


def list_decisions(record: Record, since: float, until: float) -> tuple[DecisionSummary, ...]:
    """Those made in the period that had not been replaced by its end, oldest first."""
    listed = []
    for filed in record.acts(DECISIONS.key, Decide, (since, 0), (until, LAST_ARRIVAL)):
        later = [each.act for each in successors(record, filed) if each.turn.order[0] <= until]
        # A guess does not take a sure decision off the list, but leaves it unconfirmed.
        is_replaced = any(act.basis is not Basis.ANNOUNCED and (act.sure or not filed.act.sure) for act in later)
        if not (is_replaced or filed.act.removed):
            sure = filed.act.sure and all(act.restates for act in later)
            listed.append(replace(_summary(record, filed), sure=sure, earlier=_earlier(record, filed)))
    return tuple(reversed(listed))


def _earlier(record: Record, filed: Filed[Decide]) -> tuple[DecisionSummary, ...]:
    earlier: list[DecisionSummary] = []
    for each in predecessors(record, filed):
        if not filed.act.restates:
            earlier.insert(0, _summary(record, each))
        if len(earlier) == _MOST_EARLIER:
            break
        filed = each
    return tuple(earlier)


def _summary(record: Record, filed: Filed[Decide]) -> DecisionSummary:
    question, text = record.turn(filed.act.question), text_of(record, filed)
    return DecisionSummary(
        text=text,
        source=filed.cite("decision"),
        part=filed.act.part,
        sure=filed.act.sure,
        corrected=filed.act.corrected,
        question=question.cite() if question else None,
        proposal=adopted_evidence(record, filed),
        subject=filed.act.subject,
        value=filed.act.value or text,
    )
