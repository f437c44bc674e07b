"""What several models' opinions add up to, and what kind of disagreement is left."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import fmean

from core.errors import InputError

CAVEAT = "Agreement among models is not evidence."
QUORUM = 2

# Only reasoning that opens with one of these rests on it; later in the text it may be named in order to reject it.
_FALLACIES = {
    "appeal to popularity": r"(?:everyone|everybody) (?:knows|agrees|says)|most people (?:believe|think|say)",
    "appeal to ignorance": r"(?:nobody|no one) has (?:ever )?(?:disproved|disproven|proved it (?:false|wrong))",
    "circular reasoning": r"it is (?:true|false) because it is (?:true|false)",
}


class Stance(StrEnum):
    TRUE = "true"
    FALSE = "false"
    UNSURE = "unsure"  # it needs data or a person
    VALUES = "values"  # no fact would settle it
    ABSTAIN = "abstain"  # the validator failed


class Outcome(StrEnum):
    PASSED = "passed"
    LOGICAL_ERROR = "logical_error"
    MYSTERY = "mystery"
    GAP = "gap"


@dataclass(frozen=True, slots=True)
class Opinion:
    """One validator's answer. The stance may be given as its name, and the confidence is from 0 to 1."""

    validator: str
    stance: Stance
    confidence: float = 0.0
    reasoning: str = ""
    fallacy: str | None = None  # the fallacy that its reasoning shows, if any

    def __post_init__(self) -> None:
        try:
            object.__setattr__(self, "stance", Stance(str(self.stance).lower()))
        except ValueError:
            raise InputError(f"a stance is one of {', '.join(Stance)}, not {self.stance!r}") from None
        if not (isinstance(self.confidence, int | float) and 0 <= self.confidence <= 1):
            raise InputError(f"a confidence is a number from 0 to 1, not {self.confidence!r}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Panel:
    outcome: Outcome
    consensus: bool | None  # whether the claim is true, where those who are counted agree
    confidence: float  # their mean; 0 without a consensus
    explanation: str
    opinions: tuple[Opinion, ...]  # every one, counted or not


def convene(opinions: Iterable[Opinion]) -> Panel:
    given = tuple(replace(opinion, fallacy=opinion.fallacy or _fallacy_in(opinion.reasoning)) for opinion in opinions)
    if len({opinion.validator for opinion in given}) < len(given):
        raise InputError("each validator gives one opinion, under a name of its own")
    answered = [opinion for opinion in given if opinion.stance is not Stance.ABSTAIN]
    counted = [opinion for opinion in answered if not opinion.fallacy]
    stances = {opinion.stance for opinion in counted}
    agree = len(counted) >= QUORUM and stances in ({Stance.TRUE}, {Stance.FALSE})

    if len(counted) < QUORUM:
        outcome, summary = (
            Outcome.GAP,
            f"No consensus: {len(counted)} of {len(given)} can be counted, which is too few.",
        )
    elif agree:
        outcome, summary = Outcome.PASSED, f"{len(counted)} validators agree that it is {counted[0].stance}."
    elif 2 * sum(opinion.stance is Stance.VALUES for opinion in counted) >= len(counted):
        outcome, summary = Outcome.MYSTERY, "It is a matter of values, so every position is kept."
    else:
        outcome, summary = Outcome.GAP, "No consensus: it needs data or a person."
    if set_aside := [f"{opinion.validator} ({opinion.fallacy})" for opinion in answered if opinion.fallacy]:
        outcome, summary = Outcome.LOGICAL_ERROR, f"Set aside: {', '.join(set_aside)}. {summary}"
    return Panel(
        outcome=outcome,
        consensus=counted[0].stance is Stance.TRUE if agree else None,
        confidence=round(fmean(opinion.confidence for opinion in counted), 4) if agree else 0.0,
        explanation=f"{summary} {CAVEAT}",
        opinions=given,
    )


def _fallacy_in(reasoning: str) -> str | None:
    opening = reasoning.strip().lower()
    return next((name for name, pattern in _FALLACIES.items() if re.match(pattern, opening)), None)
