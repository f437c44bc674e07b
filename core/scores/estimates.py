"""What a run of claims that held or failed, oldest first, says of the agent that made them."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from math import comb, sqrt

WEIGHT = 0.1

_Z = 1.959964  # for 95%
# How many recent claims the whole record is worth, in a prediction.
_RECORD_WORTH = 10
_FEWEST_FOR_A_TREND = 10
_MOST_FOR_A_TREND = 40
_BY_CHANCE = 0.05


class Trend(StrEnum):
    IMPROVING = "improving"
    STEADY = "steady"
    DECLINING = "declining"


def interval(held: int, settled: int) -> tuple[float, float]:
    """Wilson's, which stays wide for a few claims even if all of them held."""
    centre = held + _Z**2 / 2
    spread = _Z * sqrt(held * (settled - held) / settled + _Z**2 / 4)
    return max(0.0, (centre - spread) / (settled + _Z**2)), min(1.0, (centre + spread) / (settled + _Z**2))


def moving_averages(run: Sequence[bool]) -> list[float]:
    """After each claim. The weights are scaled to add up to one, so that no starting value has to be made up."""
    return [held / total for held, total in _discounted(run)]


def chance_of_next(run: Sequence[bool]) -> float:
    """Recent claims, drawn towards the whole record, which is drawn towards a half. It is never 0 or 1."""
    *_, (held, total) = _discounted(run)
    record = (sum(run) + 1) / (len(run) + 2)
    return (held + _RECORD_WORTH * record) / (total + _RECORD_WORTH)


def trend(run: Sequence[bool]) -> Trend | None:
    """The newer half of the latest claims against the older, by Fisher's exact test. None for too few to tell."""
    if len(run) < _FEWEST_FOR_A_TREND:
        return None
    half = min(len(run), _MOST_FOR_A_TREND) // 2
    held, newer = sum(run[-2 * half :]), sum(run[-half:])
    chances = [comb(held, k) * comb(2 * half - held, half - k) / comb(2 * half, half) for k in range(half + 1)]
    if sum(chances[newer:]) < _BY_CHANCE:
        return Trend.IMPROVING
    return Trend.DECLINING if sum(chances[: newer + 1]) < _BY_CHANCE else Trend.STEADY


def _discounted(run: Sequence[bool]) -> Iterator[tuple[float, float]]:
    held = total = 0.0
    for outcome in run:
        held, total = held * (1 - WEIGHT) + outcome, total * (1 - WEIGHT) + 1
        yield held, total
