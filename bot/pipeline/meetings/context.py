"""What meetings and voice messages need of the service."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from adapters.speech.transcriber import Transcriber
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.pipeline.meetings.backlog import Backlog
from bot.pipeline.roster import Roster
from core.chat.platform import Platform
from core.events import Channel, Event


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    store: Store
    roster: Roster
    settings: Settings
    platforms: Mapping[str, Platform]
    keep: Callable[[Channel, Sequence[Event]], Awaitable[None]]  # records as if a platform had delivered them
    transcriber: Transcriber
    backlog: Backlog
