"""Speech that was said and is not on record yet. A reply waits for it, since it may hold the missing ballot."""

import time
from collections.abc import Callable

from core.events import Channel


class Backlog:
    def __init__(self) -> None:
        self._owed: dict[object, tuple[Channel, float]] = {}

    def add(self, channel: Channel) -> Callable[[], object]:
        """Returns what to call once the words, or a gap in their place, are recorded."""
        token = object()
        self._owed[token] = channel, time.time()
        return lambda: self._owed.pop(token, None)

    def reaches_back_to(self, channel: Channel, moment: float) -> bool:
        """Later speech does not count, or a lively meeting would hold every reply to its end."""
        return any(owing == channel and since <= moment for owing, since in self._owed.values())
