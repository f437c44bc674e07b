"""Discord's time, for the events that come without one."""

import time
from collections import deque

from discord.utils import DISCORD_EPOCH

INSTANT = 1e-6
_DELIVERY = 1.0  # seconds by which an event may be older than its arrival suggests
_UNNOTICED = 60.0  # seconds for which a dead connection can look alive


def time_of(snowflake: int) -> float:
    return ((snowflake >> 22) + DISCORD_EPOCH) / 1000


class Clock:
    """Keeps a reaction between the messages that came before and after it, however wrong this machine's clock is."""

    def __init__(self) -> None:
        self._leads: deque[float] = deque(maxlen=20)
        self._latest = 0.0
        self._lost_at: float | None = None

    def now(self) -> float:
        # The message that reached us fastest says the most about Discord's clock.
        return max(self._latest, time.time() + max(self._leads, default=0.0))

    def saw(self, at: float) -> None:
        """A message of that time has just arrived."""
        self.passed(at)
        if self._lost_at is None:
            self._leads.append(at - time.time())

    def passed(self, at: float) -> None:
        self._latest = max(self._latest, at)

    def stamp(self) -> float:
        """The time of an event that has just arrived. It errs early, so as never to pass the next message."""
        earliest = self.now() - _DELIVERY if self._lost_at is None else self._lost_at - _UNNOTICED
        self._latest = max(self._latest + INSTANT, earliest)
        return self._latest

    def lost(self) -> None:
        """What arrives from now until `caught_up` is a replay."""
        if self._lost_at is None:
            self._lost_at = self.now()

    def caught_up(self) -> None:
        self._lost_at = None
