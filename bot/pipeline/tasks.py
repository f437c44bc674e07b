"""Background tasks: one for each channel, repeated ones, taking turns, and stopping."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Hashable
from contextlib import asynccontextmanager, suppress
from typing import Any, Generic, TypeVar

from bot.pipeline.pace import Pace
from core.events import Channel

logger = logging.getLogger(__name__)
T = TypeVar("T", bound=Hashable)
R = TypeVar("R")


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
        """Run the work; if it is running, run it again afterwards."""
        if channel in self._running:
            self._running[channel][1].set()
        elif not self._stopped:
            woken = asyncio.Event()
            self._running[channel] = asyncio.create_task(self._keep_at(channel, woken)), woken

    def start(self, channel: Channel) -> None:
        """Like `wake`, but it does nothing if the work is already running."""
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


class Turns(Generic[T]):
    def __init__(self, at_once: int) -> None:
        self._free = at_once
        self._waiting: dict[T, asyncio.Event] = {}
        self._favoured: dict[T, None] = {}

    def favour(self, taker: T) -> None:
        """For its next turn, whether or not it is waiting yet."""
        self._favoured[taker] = None

    @asynccontextmanager
    async def taken_by(self, taker: T) -> AsyncIterator[None]:
        called = self._waiting[taker] = asyncio.Event()
        try:
            self._call_next()
            await called.wait()
            yield
        finally:
            self._favoured.pop(taker, None)
            if called.is_set():
                self._free += 1
                self._call_next()
            else:
                del self._waiting[taker]

    def _call_next(self) -> None:
        if self._free and self._waiting:
            taker = next((each for each in self._favoured if each in self._waiting), next(iter(self._waiting)))
            self._free -= 1
            self._waiting.pop(taker).set()


def stop_on_signals() -> asyncio.Event:
    """Set on SIGTERM or SIGINT."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def ask_to_stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once
        loop.call_soon_threadsafe(stop.set)

    signal.signal(signal.SIGTERM, ask_to_stop)
    signal.signal(signal.SIGINT, ask_to_stop)
    return stop


@asynccontextmanager
async def in_background(*works: Coroutine[Any, Any, R]) -> AsyncIterator[list[asyncio.Task[R]]]:
    """They run for the length of the block, and are then cancelled and waited for."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        yield tasks
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def until_one_ends(*works: Coroutine[Any, Any, object]) -> None:
    """The rest are cancelled. What the first raised is raised."""
    async with in_background(*works) as tasks:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in done:
        task.result()
