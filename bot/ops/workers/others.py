"""What each process tells the others at every heartbeat, and what they conclude from it."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from math import inf
from typing import Any

from adapters.store.state.processes import Entry
from bot.pipeline.pace import Pace


@dataclass(frozen=True, slots=True, kw_only=True)
class Heartbeat:
    losses: dict[str, int] = field(default_factory=dict)  # for each platform that it hears, how often events got lost
    unrecorded: float = 0  # seconds for which it has held events that are not committed yet
    revision: int = 0  # of its roster
    leading: list[str] = field(default_factory=list)  # the platforms that it leads and is connected to
    wanted: list[str] = field(default_factory=list)  # those to which it would connect if it led
    jobs: list[str] = field(default_factory=list)  # the names of those that it takes

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def standings(entries: Iterable[Entry]) -> dict[int, Heartbeat]:
    known = Heartbeat.__dataclass_fields__
    return {it.id: Heartbeat(**{name: it.standing[name] for name in it.standing.keys() & known}) for it in entries}


class Others:
    def __init__(self, pace: Pace) -> None:
        self._pace = pace
        self.alive: dict[int, Heartbeat] = {}
        self._heard: dict[int, float] = {}  # up to when each has recorded what it was given
        self._hanging: set[int] = set()
        self._doubts: dict[str, float] = {}  # until when each platform may give events to a process that has gone
        self._hung_on: set[str] = set()

    @property
    def workers(self) -> dict[int, list[str]]:
        return {id_: other.jobs for id_, other in self.alive.items() if other.jobs}

    def lead(self, platform: str) -> bool:
        return any(platform in other.leading for other in self.alive.values())

    def want(self, platform: str) -> bool:
        return any(platform in other.wanted for other in self.alive.values())

    def are_heard(self, platform: str, moment: float) -> bool:
        return all(self._heard[id_] >= moment for id_, other in self.alive.items() if platform in other.losses)

    def leave_doubt(self, platform: str) -> bool:
        return platform in self._doubts

    def take_stock(self, entries: Sequence[Entry], *, asked_at: float, revision: int) -> set[str]:
        """Returns the platforms on which one of them may have lost events, by a fault or by going away."""
        before, self.alive = self.alive, standings(entries)
        self._heard = {it.id: self._heard.get(it.id, -inf) for it in entries}
        for id_, silence, _ in entries:
            # With an older roster, it drops the events of a channel that was just switched on.
            if self.alive[id_].revision >= revision:
                self._heard[id_] = asked_at - silence - self.alive[id_].unrecorded
        faulty = {
            name
            for id_, other in self.alive.items()
            for name, losses in other.losses.items()
            if losses != before.get(id_, Heartbeat()).losses.get(name, 0)
        }
        deserted = self._note_departures({id_: other for id_, other in before.items() if id_ not in self.alive})
        self._hanging = {it.id for it in entries if it.silence > self._pace.absence / 2}
        return faulty | deserted | self._end_doubts()

    def _note_departures(self, departed: dict[int, Heartbeat]) -> set[str]:
        deserted = {name for other in departed.values() for name in other.losses}
        # A socket may outlive its process, and swallow events until the platform notices.
        self._doubts |= dict.fromkeys(deserted, time.monotonic() + self._pace.late_delivery)
        self._hung_on |= {name for id_ in departed.keys() & self._hanging for name in departed[id_].losses}
        return deserted

    def _end_doubts(self) -> set[str]:
        """Returns the platforms on which a process that hung may have swallowed events meanwhile."""
        ended = {name for name, until in self._doubts.items() if until < time.monotonic()}
        for name in ended:
            del self._doubts[name]
        swallowed, self._hung_on = ended & self._hung_on, self._hung_on - ended
        return swallowed
