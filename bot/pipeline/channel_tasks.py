"""Background work that is done apart for each channel, so that one channel's trouble is no other's."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.pipeline.pace import Pace
from core.events import Channel

logger = logging.getLogger(__name__)


class ChannelTask:
    """`work` returns how long to wait until its next call, or None when it is done. If it raises it is retried."""

    def __init__(self, name: str, work: Callable[[Channel], Awaitable[float | None]], pace: Pace) -> None:
        self.name = name
        self.work = work
        self._pace = pace
        self._running: dict[Channel, tuple[asyncio.Task[None], asyncio.Event]] = {}
        self._stopped = False

    @property
    def tasks(self) -> list[asyncio.Task[None]]:
        return [task for task, _ in self._running.values()]

    def wake(self, channel: Channel) -> None:
        """Have the work start once more after this call."""
        if channel in self._running:
            self._running[channel][1].set()
        elif not self._stopped:
            woken = asyncio.Event()
            self._running[channel] = asyncio.create_task(self._keep_at(channel, woken)), woken

    def start(self, channel: Channel) -> None:
        """Like `wake`, for work that was seen to be due and may be the very work that is under way."""
        if channel not in self._running:
            self.wake(channel)

    async def stop(self) -> None:
        self._stopped = True
        tasks = self.tasks
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _keep_at(self, channel: Channel, woken: asyncio.Event) -> None:
        failures = 0
        while True:
            woken.clear()
            try:
                wait, failures = await self.work(channel), 0
            except Exception:
                failures += 1
                pause = self._pace.retry_after(failures)
                logger.exception("%s failed in %s; trying again in %g s", self.name, channel.key, pause)
                await asyncio.sleep(pause)
                continue
            if wait is None and not woken.is_set():
                del self._running[channel]
                return
            if wait:
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait):
                        await woken.wait()


async def repeat(name: str, work: Callable[[], Awaitable[object]], every: float) -> None:
    """Run until cancelled. A run of failures is logged once."""
    is_failing = False
    while True:
        await asyncio.sleep(every)
        try:
            await work()
        except Exception:
            if not is_failing:
                logger.exception("%s failed, and will be tried again", name)
            is_failing = True
        else:
            is_failing = False
