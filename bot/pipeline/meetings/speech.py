"""Speech, as the service sees it: calls, and voice messages. Nothing heavy is loaded until someone speaks."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace

from adapters.speech.transcripts import Transcript
from bot.config.logs import describe
from bot.pipeline.meetings.context import SpeechContext
from bot.pipeline.meetings.requests import MeetingRequests
from bot.pipeline.meetings.vocabulary import RECENT, Vocabulary
from core.errors import InputError
from core.events import Channel, Event, Gap
from core.speech import ClipSource, VoiceMessage

logger = logging.getLogger(__name__)

LONGEST_CLIP = 20 * 60  # seconds, which is Discord's own limit
LARGEST_CLIP = 50 << 20  # bytes
MOST_WAITING = 50
_MOST_TRIES = 3  # it may be the clip that brings the process down
_DOWNLOAD_PATIENCE = 60
_UNHEARD = "a voice message was not transcribed"


class Clips:
    """Voice messages, recorded as their sender's words. One that cannot be transcribed leaves a gap."""

    def __init__(self, context: SpeechContext) -> None:
        self._context = context
        self.waiting = context.store.recordings
        self._turn = asyncio.Lock()

    async def take(self, channel: Channel, clip: VoiceMessage) -> list[Event]:
        """What to record at once, which is nothing where its words will follow."""
        if await self._context.store.has(channel, clip):
            return []
        if self._context.settings.voice_messages and await self.waiting.add(channel, clip, most=MOST_WAITING):
            return []
        return _unheard(clip)

    async def transcribe(self, channel: Channel) -> None:
        """Record all that wait there. What is cut short is taken up again, by whichever process is there to do it."""
        while True:
            async with self._turn:
                if (attempt := await self.waiting.attempt(channel)) is None:
                    return
                clip, tries = attempt
                if self._context.roster.records(channel, clip.sender) and tries <= _MOST_TRIES:
                    events = await self._heard(channel, clip)
                else:
                    events = _unheard(clip)
                await self._context.keep(channel, events)
                await self.waiting.drop(channel, clip)

    async def _heard(self, channel: Channel, clip: VoiceMessage) -> list[Event]:
        if await self._context.store.has(channel, clip):
            return []
        try:
            return await self._transcribed(channel, clip)
        except Exception as error:
            cause = error if isinstance(error, InputError) else describe(error)
            logger.warning("could not transcribe the voice message %s in %s: %s", clip.id, channel.key, cause)
            return _unheard(clip)

    async def _transcribed(self, channel: Channel, clip: VoiceMessage) -> list[Event]:
        platform, transcriber = self._context.platforms[channel.platform], self._context.transcriber
        assert isinstance(platform, ClipSource)
        async with asyncio.timeout(_DOWNLOAD_PATIENCE):
            content = await platform.download(clip, most_bytes=LARGEST_CLIP)
        names = Vocabulary(await self._context.store.recent_events(channel, RECENT)).expected([clip.sender])
        heard = Transcript.of("", (), await transcriber.hear_file(content, clip.sender, names, longest=LONGEST_CLIP))
        text = "\n".join(filter(None, [clip.text, " ".join(line.text for line in heard.lines)]))
        message = replace(clip.plain(), text=text, spoken=True, unsure=any(line.unsure for line in heard.lines))
        if not heard.gaps:
            return [message]
        reason = heard.gaps[0].reason
        logger.warning("part of the voice message %s in %s was left out: %s", clip.id, channel.key, reason)
        return [replace(message, unsure=True, unread=reason), _gap_at(clip)]


def _unheard(clip: VoiceMessage) -> list[Event]:
    return [clip.plain(), _gap_at(clip)]


def _gap_at(clip: VoiceMessage) -> Gap:
    return Gap(at=clip.at, until=clip.at, reason=_UNHEARD, thread=clip.thread)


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
