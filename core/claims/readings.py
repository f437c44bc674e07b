"""Doubt is a range: one ruling from the rulings on each way of reading a claim."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product

from core.claims.actors import Party
from core.events import Person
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


def for_each_person(party: Party, check: Callable[[Person], Ruling]) -> Ruling:
    return of_all_parts(under_every_reading(map(check, people)) for people in party.members)


def for_each_pair(
    one: Party | None, other: Party | None, check: Callable[[Person | None, Person | None], Ruling]
) -> Ruling:
    """The same over two parties, where a missing or empty one means anyone."""
    sides = [party.members if party and party.members else ((None,),) for party in (one, other)]
    return of_all_parts(
        under_every_reading(check(*pair) for pair in product(first, second)) for first, second in product(*sides)
    )


def at_most_disputed(ruling: Ruling, why: str) -> Ruling:
    if ruling.verdict is not Verdict.CONTRADICTED:
        return ruling
    explanation = f"{ruling.explanation} {why}"
    return replace(ruling, verdict=Verdict.DISPUTED, severity=Severity.INFO, explanation=explanation, hint=None)
