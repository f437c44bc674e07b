"""Writes a meeting down, in the order in which things happened: first in its thread, and then in the record."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.config.logs import describe
from bot.features.meeting_cards import gap_card, transcript_card
from bot.pipeline.meetings.context import SpeechContext
from core.chat.cards import Card
from core.events import Channel, Event, Gap
from core.speech import Call, Posted, Spoken, Utterance

logger = logging.getLogger(__name__)

_POST_PATIENCE = 2.0  # seconds for which words wait for their line, so that evidence can link to it
_LINES_A_POST = 8
_GAP_NOTICES_APART = 30.0


@dataclass(frozen=True, slots=True)
class _Pending:
    utterance: Utterance
    words: asyncio.Future[Spoken | None]
    settle: Callable[[], object]


class TranscriptWriter:
    def __init__(self, context: SpeechContext, channel: Channel, call: Call) -> None:
        self.url: str | None = None  # of the announcement
        self._context = context
        self._channel = channel
        self._call = call
        self._pending: deque[_Pending] = deque()
        self._writing: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[object]] = set()
        self._unsaved: list[Event] = []
        self._gap_told_at = 0.0

    def transcribe(self, utterance: Utterance, names: Sequence[str]) -> None:
        words = self._context.transcriber.submit(utterance, names, source=self)
        self._pending.append(_Pending(utterance, words, self._context.backlog.add(self._channel)))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write())

    def forget(self, person_id: str) -> None:
        """Drop what someone said that is not written down yet."""
        for pending in self._pending:
            if pending.utterance.speaker.id == person_id:
                pending.words.cancel()

    def note(self, *events: Event) -> None:
        if events:
            settle = self._context.backlog.add(self._channel)
            self._start(asyncio.create_task(self._keep(events))).add_done_callback(lambda _: settle())

    def note_gap(self, gap: Gap, *, always_say: bool = False) -> None:
        self.note(gap)
        if always_say or gap.until - self._gap_told_at > _GAP_NOTICES_APART:
            self._gap_told_at = gap.until
            self.say(gap_card(gap))

    def say(self, card: Card) -> asyncio.Task[Posted | None]:
        posting = asyncio.create_task(self._show(card))
        self._start(posting)
        return posting

    async def finish(self, patience: float) -> None:
        """Write down what is waiting. Whatever takes longer than that becomes a gap."""
        if self._writing and (await asyncio.wait([self._writing], timeout=patience))[1]:
            for pending in self._pending:
                if not pending.words.done():
                    pending.words.set_exception(TimeoutError("the meeting ended before all was transcribed"))
            await self._writing
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=patience)

    def _start(self, task: asyncio.Task[object]) -> asyncio.Task[object]:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _write(self) -> None:
        while self._pending:
            await asyncio.wait([self._pending[0].words])
            # What came in while the last post was on its way shares the next, which keeps within the rate limit.
            ready: list[_Pending] = []
            while self._pending and self._pending[0].words.done() and len(ready) < _LINES_A_POST:
                ready.append(self._pending.popleft())
            try:
                await self._write_down([line for pending in ready if (line := self._words_of(pending))])
            finally:
                for pending in ready:
                    pending.settle()

    def _words_of(self, pending: _Pending) -> Spoken | None:
        if pending.words.cancelled():
            return None
        if error := pending.words.exception():
            self.note_gap(Gap(at=pending.utterance.at, until=pending.utterance.until, reason=str(error)))
            return None
        return pending.words.result()

    async def _write_down(self, lines: Sequence[Spoken]) -> None:
        if not lines:
            return
        posting = self.say(transcript_card(lines))
        await asyncio.wait([posting], timeout=_POST_PATIENCE)
        posted = posting.result() if posting.done() else None
        prefix, url = (posted.id, posted.url) if posted else (f"said-{lines[0].at:.3f}", self.url)
        # Words count from when they end. A claim then never comes after a ballot that is still being spoken.
        await self._keep(
            [
                line.as_message(
                    f"{prefix}.{place}", at=line.until, meeting=self._call.meeting, thread=self._call.thread, url=url
                )
                for place, line in enumerate(lines)
            ]
        )

    async def _show(self, card: Card) -> Posted | None:
        try:
            return await self._call.show(card)
        except Exception as error:
            logger.warning("could not post in a meeting's thread in %s (%s)", self._channel.key, describe(error))
            return None

    async def _keep(self, events: Sequence[Event]) -> None:
        events, self._unsaved = [*self._unsaved, *events], []
        try:
            await self._context.keep(self._channel, events)
        except Exception as error:
            logger.warning("could not record part of a meeting in %s yet (%s)", self._channel.key, describe(error))
            self._unsaved += events
