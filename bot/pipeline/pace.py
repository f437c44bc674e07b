"""How long the service waits for things, in seconds."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Pace:
    hold: float = 0.1  # platforms deliver out of order, so a reply waits for stragglers
    gathering: float = 1.5  # messages gather for this long before a model reads them
    model_rest: float = 60  # after an outage or a spent budget
    glance: float = 0.2  # between looks at what other processes have done
    absence: float = 10  # a process that is silent this long is taken for dead
    heartbeat: float = 15
    rounds: float = 5  # between looks for digests that are due, and for erasures that were cut short
    late_delivery: float = 120  # a connection can be dead this long before anyone knows
    first_retry: float = 1
    longest_retry: float = 300
    send_patience: float = 60
    history_patience: float = 900
    second_looks: tuple[float, ...] = (3, 15, 120)  # for a post that lands after we gave it up

    def retry_after(self, failures: int) -> float:
        return min(self.longest_retry, self.first_retry * 2.0 ** min(failures - 1, 30))
