"""Each agent's score, whom to trust with what, and what to check more."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from typing import Self, TypeVar

from core.scores import estimates
from core.scores.estimates import Trend
from core.scores.outcomes import Outcome

T = TypeVar("T")

MOST_POINTS = 200
# An agent is trusted with what it gets right this often, once its interval rules out a toss-up.
_RELIABLE = 0.8
_TOSS_UP = 0.5


@dataclass(frozen=True, slots=True)
class Point:
    """Where an agent stood after one claim."""

    at: float
    score: float
    average: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    settled: int
    held: int
    predicted: float  # the chance that the next claim holds

    @property
    def failed(self) -> int:
        return self.settled - self.held

    @property
    def score(self) -> float:
        return self.held / self.settled

    @property
    def interval(self) -> tuple[float, float]:
        return estimates.interval(self.held, self.settled)


@dataclass(frozen=True, slots=True, kw_only=True)
class KindScore(Record):
    """One agent's claims of one kind or, for work, on one check."""

    agent: str
    name: str
    kind: str
    check: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class AgentScore(Record):
    agent: str  # PLATFORM:WORKSPACE:ID
    sender_id: str
    name: str
    average: float
    trend: Trend | None
    kinds: tuple[KindScore, ...]  # those that fail most first
    history: tuple[Point, ...]  # oldest first, thinned to MOST_POINTS

    def is_called(self, name: str) -> bool:
        return name in (self.agent, self.sender_id) or name.removeprefix("@").casefold() == self.name.casefold()


@dataclass(frozen=True, slots=True)
class Scoreboard:
    agents: tuple[AgentScore, ...]  # by the low end of the interval, so that a lucky start does not lead

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> Self:
        runs = _grouped(sorted(outcomes, key=attrgetter("at")), attrgetter("agent"))
        return cls(tuple(sorted(map(_agent_score, runs), key=lambda score: (-score.interval[0], score.agent))))

    def only(self, name: str) -> "Scoreboard":
        return Scoreboard(tuple(score for score in self.agents if score.is_called(name)))

    @property
    def trust(self) -> list[KindScore]:
        """For each kind, the agent with the surest record, if any has earned it."""
        earned = (each for each in self._kinds if each.interval[0] > _TOSS_UP and _is_reliable(each))
        rivals = _grouped(earned, attrgetter("kind", "check"))
        best = (max(scores, key=lambda score: score.interval[0]) for scores in rivals)
        return sorted(best, key=lambda score: (score.kind, score.check or ""))

    @property
    def check_more(self) -> list[KindScore]:
        """What has failed and is likely to again, the likeliest first."""
        doubtful = (each for each in self._kinds if each.failed and not _is_reliable(each))
        return sorted(doubtful, key=attrgetter("predicted"))

    @property
    def _kinds(self) -> list[KindScore]:
        return [each for score in self.agents for each in score.kinds]


def _is_reliable(record: Record) -> bool:
    return record.predicted >= _RELIABLE


def _agent_score(outcomes: Sequence[Outcome]) -> AgentScore:
    run, latest = [outcome.held for outcome in outcomes], outcomes[-1]
    averages, held = estimates.moving_averages(run), list(accumulate(map(int, run)))
    shown = range(len(run) - 1, -1, -((len(run) - 1) // MOST_POINTS + 1))
    kinds = (_kind_score(each, latest.name) for each in _grouped(outcomes, attrgetter("kind", "check")))
    return AgentScore(
        agent=latest.agent,
        sender_id=latest.sender_id,
        name=latest.name,
        settled=len(run),
        held=held[-1],
        predicted=estimates.chance_of_next(run),
        average=averages[-1],
        trend=estimates.trend(run),
        kinds=tuple(sorted(kinds, key=lambda score: (-score.failed, score.score, score.kind))),
        history=tuple(Point(outcomes[at].at, held[at] / (at + 1), averages[at]) for at in reversed(shown)),
    )


def _kind_score(outcomes: Sequence[Outcome], name: str) -> KindScore:
    run, first = [outcome.held for outcome in outcomes], outcomes[0]
    return KindScore(
        agent=first.agent,
        name=name,
        kind=first.kind,
        check=first.check,
        settled=len(run),
        held=sum(run),
        predicted=estimates.chance_of_next(run),
    )


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: defaultdict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())
