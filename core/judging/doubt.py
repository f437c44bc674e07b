"""Doubt is a range: one ruling from the rulings on each way of reading a claim."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from core.acts.base import Who
from core.findings import Ruling, Severity, Verdict


def under_every_reading(rulings: Iterable[Ruling]) -> Ruling:
    """Red or green only if every reading is. The likeliest reading comes first, and gives the words."""
    first, *others = rulings
    dissent = next((other for other in others if other.verdict is not first.verdict), None)
    if dissent is None or first.verdict in (Verdict.DISPUTED, Verdict.UNVERIFIABLE):
        return first
    explanation = f"That depends on the reading. {first.explanation} But: {dissent.explanation}"
    return Ruling.disputed(explanation, (*first.evidence, *dissent.evidence))


def of_all_parts(rulings: Iterable[Ruling]) -> Ruling:
    """A claim about several things is as false as its falsest part."""
    order = (Verdict.CONTRADICTED, Verdict.DISPUTED, Verdict.UNVERIFIABLE, Verdict.SUPPORTED)
    return min(rulings, key=lambda ruling: order.index(ruling.verdict))


def for_each_person(people: Iterable[Who], check: Callable[[str], Ruling]) -> Ruling:
    """A claim about each of several people, each of whom may be any of several who share a name."""
    return of_all_parts(under_every_reading(map(check, who)) for who in people)


def at_most_disputed(ruling: Ruling, why: str) -> Ruling:
    """No red."""
    return in_doubt(ruling, why) if ruling.verdict is Verdict.CONTRADICTED else ruling


def in_doubt(ruling: Ruling, why: str) -> Ruling:
    """Neither red nor green."""
    if ruling.verdict not in (Verdict.CONTRADICTED, Verdict.SUPPORTED):
        return ruling
    explanation = f"{ruling.explanation} {why}"
    return replace(ruling, verdict=Verdict.DISPUTED, severity=Severity.INFO, explanation=explanation, hint=None)
