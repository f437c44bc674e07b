"""A score for a tree, from its checks' runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from core.work.checks import Ending, Run

POINTS = {Ending.CLEAN: 1.0, Ending.WARNINGS: 0.8, Ending.ERRORS: 0.5, Ending.CRASHED: 0.3}


class Strictness(StrEnum):
    STRICT = "strict"
    MODERATE = "moderate"
    DEVELOPMENT = "development"

    @property
    def threshold(self) -> float:
        return {Strictness.STRICT: 0.95, Strictness.MODERATE: 0.85, Strictness.DEVELOPMENT: 0.75}[self]


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_CHECKED = "not_checked"


@dataclass(frozen=True, slots=True, kw_only=True)
class Grade:
    commit: str
    runs: Mapping[str, Run]  # by check
    threshold: float

    @property
    def score(self) -> float | None:
        """The mean over the checks that started."""
        points = [POINTS[run.ending] for run in self.runs.values() if run.ending in POINTS]
        return round(sum(points) / len(points), 6) if points else None

    @property
    def fails_outright(self) -> bool:
        """At the strict threshold or above, many clean checks do not make up for a failing one."""
        is_failing = any(run.ending in (Ending.ERRORS, Ending.CRASHED) for run in self.runs.values())
        return is_failing and self.threshold >= Strictness.STRICT.threshold

    @property
    def result(self) -> Result:
        """With a check that did not start, the tree fails only if a clean run of it would not have been enough."""
        at_best = [POINTS.get(run.ending, 1.0) for run in self.runs.values()]
        if self.fails_outright or round(sum(at_best) / len(at_best), 6) < self.threshold:
            return Result.FAILED
        return Result.PASSED if all(run.ending in POINTS for run in self.runs.values()) else Result.NOT_CHECKED
