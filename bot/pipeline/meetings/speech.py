"""Speech, as the service sees it. Nothing heavy is loaded until someone speaks."""

from collections.abc import Awaitable, Callable, Mapping, Sequence

from adapters.speech.transcriber import Transcriber
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.pipeline.meetings.clips import Clips
from bot.pipeline.meetings.context import Backlog, SpeechContext
from bot.pipeline.meetings.requests import MeetingRequests
from bot.pipeline.roster import Roster
from core.chat.platform import Platform
from core.events import Channel, Event
from core.speech import VoiceMessage


class Speech:
    def __init__(
        self,
        store: Store,
        roster: Roster,
        settings: Settings,
        platforms: Mapping[str, Platform],
        *,
        keep: Callable[[Channel, Sequence[Event]], Awaitable[None]],
    ) -> None:
        self.backlog = Backlog()
        self.transcriber = Transcriber(settings.speech)
        context = SpeechContext(
            store=store,
            roster=roster,
            settings=settings,
            platforms=platforms,
            keep=keep,
            transcriber=self.transcriber,
            backlog=self.backlog,
        )
        self.clips = Clips(context)
        self._requests = MeetingRequests(context)
        self.actions = self._requests.actions

    async def sift(self, channel: Channel, events: Sequence[Event]) -> list[Event]:
        """The events to record now. Voice messages are taken out, and come back as text."""
        self._requests.overhear(channel, events)
        kept: list[Event] = []
        for event in events:
            kept += await self.clips.take(channel, event) if isinstance(event, VoiceMessage) else [event]
        return kept

    async def is_owed(self, channel: Channel, moment: float) -> bool:
        """Whether something that was said there by that moment is not on record yet."""
        return self.backlog.reaches_back_to(channel, moment) or await self.clips.waiting.reach_back_to(channel, moment)

    async def close(self) -> None:
        await self._requests.close()
        await self.transcriber.close()
