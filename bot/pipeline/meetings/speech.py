"""Speech, as the service sees it. Nothing heavy is loaded until someone speaks."""

from collections.abc import Sequence

from bot.pipeline.meetings.clips import Clips
from bot.pipeline.meetings.context import SpeechContext
from bot.pipeline.meetings.requests import MeetingRequests
from core.events import Channel, Event
from core.speech import VoiceMessage


class Speech:
    def __init__(self, context: SpeechContext) -> None:
        self.backlog, self.transcriber = context.backlog, context.transcriber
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
