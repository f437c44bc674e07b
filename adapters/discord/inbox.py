"""Keeps each channel's events in order on their way to the bot, without one channel's commit holding up another."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any, TypeAlias

from adapters.discord.clock import Clock
from core.chat.platform import Listener
from core.events import Channel, Event, Gap

log = logging.getLogger(__name__)

Translation: TypeAlias = Callable[[], Awaitable[Sequence[Event]]]

_RETRY_PAUSES = (0.2, 1.0, 5.0)


class Inbox:
    def __init__(self, listener: Listener, clock: Clock) -> None:
        self._listener = listener
        self._clock = clock
        self._steps: asyncio.Queue[Callable[[], Awaitable[None] | None]] = asyncio.Queue()
        self._waiting: dict[Channel, list[Translation]] = {}
        self._last_batch: dict[Channel, asyncio.Task[None]] = {}
        self._unrecorded_since: dict[Channel, float] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.spawn(self._take_steps())

    def in_turn(self, step: Callable[[], Awaitable[None] | None]) -> None:
        """Run a step, which may be a coroutine function, after all those queued before it."""
        self._steps.put_nowait(step)

    def deliver(self, channel: Channel, events: Sequence[Event]) -> None:
        async def ready() -> Sequence[Event]:
            return events

        self.translate(channel, ready)

    def translate(self, channel: Channel, translation: Translation) -> None:
        """Record what the translation returns. It may wait on Discord, and holds up only this channel."""
        if channel not in self._waiting:
            self._waiting[channel] = []
            batch = self._record_batch(channel, self._last_batch.get(channel), self._clock.stamp())
            self._last_batch[channel] = self.spawn(batch)
        self._waiting[channel].append(translation)

    async def recorded(self, channel: Channel | None = None) -> None:
        """Wait for the events handed over so far, of one channel or of all."""
        if batches := [batch for each, batch in self._last_batch.items() if channel in (None, each)]:
            await asyncio.wait(batches)

    async def reached(self) -> None:
        """Wait for the steps taken in so far."""
        passed = asyncio.Event()
        self.in_turn(passed.set)
        await passed.wait()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            log.error("Could not finish work for Discord", exc_info=task.exception())

    async def _take_steps(self) -> None:
        while True:
            step = await self._steps.get()
            try:
                if pending := step():
                    await pending
            except Exception:
                log.exception("Could not handle an event from Discord")

    async def _record_batch(self, channel: Channel, previous: asyncio.Task[None] | None, since: float) -> None:
        if previous:
            await asyncio.wait([previous])
        events: list[Event] = []
        for translation in self._waiting.pop(channel):
            try:
                events += await translation()
            except Exception:
                log.exception("Could not read an event in #%s", channel.label)
                self._unrecorded_since.setdefault(channel, since)
        # Discord never sends an event again, so one that was lost here must leave a gap.
        if channel in self._unrecorded_since:
            since = self._unrecorded_since.pop(channel)
            events.append(Gap(at=since, until=self._clock.now(), reason="some events could not be recorded"))
        if events and not await self._record(channel, events):
            self._unrecorded_since[channel] = min(since, events[0].at)

    async def _record(self, channel: Channel, events: Sequence[Event]) -> bool:
        for pause in (*_RETRY_PAUSES, 0.0):
            try:
                await self._listener.record(channel, events)
            except Exception as error:
                # Its message may quote what someone wrote.
                log.warning("Could not record %d events of #%s (%s)", len(events), channel.label, type(error).__name__)
                await asyncio.sleep(pause)
            else:
                return True
        return False
