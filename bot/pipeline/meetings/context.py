"""What meetings and voice messages need of the service."""

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from adapters.speech.transcriber import Transcriber
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.pipeline.roster import Roster
from core.chat.platform import Platform
from core.events import Channel, Event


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


@dataclass(frozen=True, slots=True)
class SpeechContext:
    store: Store
    roster: Roster
    settings: Settings
    platforms: Mapping[str, Platform]
    keep: Callable[[Channel, Sequence[Event]], Awaitable[None]]  # records as if a platform had delivered them
    transcriber: Transcriber
    backlog: Backlog
