"""What each process tells the others at every beat."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from adapters.store.state.processes import Entry


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    losses: dict[str, int] = field(default_factory=dict)  # for each platform that it hears, how often events got lost
    unrecorded: float = 0  # seconds for which it has held events that are not committed yet
    revision: int = 0  # of its roster
    leading: list[str] = field(default_factory=list)  # the platforms that it leads and is connected to
    wanted: list[str] = field(default_factory=list)  # those to which it would connect if it led
    jobs: list[str] = field(default_factory=list)  # the names of those that it takes

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def standings(entries: Iterable[Entry]) -> dict[int, Standing]:
    known = Standing.__dataclass_fields__
    return {it.id: Standing(**{name: it.standing[name] for name in it.standing.keys() & known}) for it in entries}
