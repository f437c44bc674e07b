"""Voice messages, recorded as their sender's words. One that cannot be transcribed leaves a gap."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace

from adapters.speech.transcriber import UnheardError
from bot.logs import describe
from bot.meetings.context import Context
from bot.meetings.vocabulary import RECENT, Vocabulary
from core.errors import InputError
from core.events import Channel, Event, Gap, Message
from core.speech import ClipSource, VoiceMessage

logger = logging.getLogger(__name__)

LONGEST_CLIP = 20 * 60  # seconds, which is Discord's own limit
LARGEST_CLIP = 50 << 20  # bytes
MOST_WAITING = 50
_DOWNLOAD_PATIENCE = 60
_UNHEARD = "a voice message was not transcribed"


class Clips:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._waiting: dict[tuple[Channel, str], asyncio.Task[None]] = {}
        self._turn = asyncio.Lock()

    async def take(self, channel: Channel, clip: VoiceMessage) -> list[Event]:
        """What to record at once, which is nothing where its words will follow."""
        key = channel, clip.id
        if await self._context.store.has(channel, clip) or key in self._waiting:
            return []
        if not self._context.settings.voice_messages or len(self._waiting) >= MOST_WAITING:
            return _unheard(clip)
        self._waiting[key] = asyncio.create_task(self._record(channel, clip, self._context.backlog.add(channel)))
        return []

    async def close(self) -> None:
        tasks = list(self._waiting.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _record(self, channel: Channel, clip: VoiceMessage, settle: Callable[[], object]) -> None:
        events = _unheard(clip)
        try:
            async with self._turn:
                events = [await self._transcribed(channel, clip)]
        except Exception as error:
            cause = error if isinstance(error, InputError | UnheardError) else describe(error)
            logger.warning("could not transcribe the voice message %s in %s: %s", clip.id, channel.key, cause)
        finally:
            # Also when the bot is stopping: the history that it reads at its next start may not reach back to here.
            try:
                await self._context.keep(channel, events)
            except Exception:
                logger.exception("could not record the voice message %s in %s", clip.id, channel.key)
            settle()
            del self._waiting[channel, clip.id]

    async def _transcribed(self, channel: Channel, clip: VoiceMessage) -> Message:
        platform, transcriber = self._context.platforms[channel.platform], self._context.transcriber
        assert isinstance(platform, ClipSource)
        async with asyncio.timeout(_DOWNLOAD_PATIENCE):
            content = await platform.download(clip, most_bytes=LARGEST_CLIP)
        utterances = await transcriber.cut(content, clip.sender, longest=LONGEST_CLIP)
        names = Vocabulary(await self._context.store.recent_events(channel, RECENT)).expected([clip.sender])
        # One at a time, so that a long message does not keep a live meeting waiting.
        lines = [line for each in utterances if (line := await transcriber.submit(each, names, source=clip))]
        text = "\n".join(filter(None, [clip.text, " ".join(line.text for line in lines)]))
        return replace(clip.plain(), text=text, spoken=True, unsure=any(line.unsure for line in lines))


def _unheard(clip: VoiceMessage) -> list[Event]:
    return [clip.plain(), Gap(at=clip.at, until=clip.at, reason=_UNHEARD, thread=clip.thread)]
