"""How far each channel was heard, and the reading of what was missed."""

import asyncio
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from itertools import islice
from operator import attrgetter

from adapters.store.store import Store
from bot.config.logs import describe
from bot.pipeline.admission import without_the_unrecorded
from bot.pipeline.pace import Pace
from bot.pipeline.streams import Streams, as_reported
from bot.pipeline.tasks import ChannelTask, Turns
from bot.pipeline.workers import Workers
from core.chat.platform import Platform
from core.events import NO_TIME, Channel, Event, Gap

logger = logging.getLogger(__name__)

_READ_AT_ONCE = 4
_TRIES = 3
# The newest messages on record, to compare with the history. An older one is checked when a reply would quote it.
_COMPARED = 200
# This many beats missed in a row mean that the machine slept, and the sockets may be dead without our knowing.
_ASLEEP = 4
# More channels than this take turns. An older note only makes the next backfill reach further back.
_NOTED_AT_ONCE = 500


class CatchUp:
    """A channel is caught up once its history has been read, and until an event may have been lost."""

    def __init__(
        self,
        store: Store,
        platforms: Mapping[str, Platform],
        workers: Workers,
        pace: Pace,
        *,
        keep: Callable[[Channel, Sequence[Event]], Awaitable[None]],
        on_caught_up: Callable[[Channel], Awaitable[None]],
    ) -> None:
        self._store = store
        self._platforms = platforms
        self._workers = workers
        self._pace = pace
        self._keep = keep
        self.streams = Streams(store)
        self._on_caught_up = on_caught_up
        self._followed: set[Channel] = set()
        self._connected: set[str] = set()
        self._caught_up: dict[Channel, float] = {}  # when each was read; the longest without a note first
        self._breaks = Counter[Channel]()
        self._readers = defaultdict[str, Turns[Channel]](lambda: Turns(_READ_AT_ONCE))
        self._last_beat = time.time()
        self.backfill = ChannelTask("reading history", self._catch_up, pace)

    def is_caught_up(self, channel: Channel) -> bool:
        return channel in self._caught_up

    def was_read_since(self, channel: Channel, moment: float) -> bool:
        return self._caught_up.get(channel, NO_TIME) >= moment

    def is_connected(self, platform: str) -> bool:
        return platform in self._connected

    def is_followed(self, channel: Channel) -> bool:
        return channel in self._followed

    def follow(self, channel: Channel) -> None:
        if channel not in self._followed:
            self._followed.add(channel)
            self.missed(channel)

    def hurry(self, channel: Channel) -> None:
        """People are talking there, so its history is read before that of the quiet channels."""
        if channel not in self._caught_up and self.is_connected(channel.platform):
            self._readers[channel.platform].favour(channel)

    def drop(self, channel: Channel) -> None:
        self._followed.discard(channel)
        self.missed(channel)

    def set_connected(self, platform: str, connected: bool) -> None:
        self._connected = self._connected | {platform} if connected else self._connected - {platform}
        for channel in self._followed:
            if channel.platform == platform:
                self.missed(channel)

    def missed(self, channel: Channel) -> None:
        """Events may have been lost there."""
        self._caught_up.pop(channel, None)
        self._breaks[channel] += 1
        if self._can_hear(channel):
            self.backfill.wake(channel)

    async def beat(self) -> None:
        before, self._last_beat = self._last_beat, time.time()
        if self._last_beat - before > max(_ASLEEP * self._pace.heartbeat, self._pace.late_delivery / 2):
            for channel in self._followed:
                self.missed(channel)
        noted = list(islice(self._caught_up, _NOTED_AT_ONCE))
        for channel in noted:
            self._caught_up[channel] = self._caught_up.pop(channel)
        await self._store.channels.note_heard([channel.key for channel in noted], self._last_beat)

    def _can_hear(self, channel: Channel) -> bool:
        return channel in self._followed and self.is_connected(channel.platform)

    async def _catch_up(self, channel: Channel) -> None:
        breaks = self._breaks[channel]

        def is_unbroken() -> bool:
            return self._can_hear(channel) and self._breaks[channel] == breaks

        if self.is_caught_up(channel) or not is_unbroken():
            return
        started = time.time()
        # Until the others know that the channel is on, they drop its events.
        await self._workers.until_others_are_heard(channel.platform)
        async with self._readers[channel.platform].taken_by(channel):
            heard = await self._store.channels.heard_until(channel)
            since = None if heard is None else min(heard, started) - self._pace.late_delivery
            known = as_reported(await self._store.recent_events(channel, _COMPARED))
            history = await self._read(channel, since, known, is_unbroken)
        if not is_unbroken():
            return  # whatever broke it wakes us again
        if history is None:
            history = [Gap(at=since or NO_TIME, until=started, reason="the history could not be read")]
        history = sorted(without_the_unrecorded(history, known), key=attrgetter("at"))
        await self._keep(channel, await self.streams.as_recorded(channel, history, live=False))
        await self._store.channels.note_heard([channel.key], started)
        if is_unbroken():
            self._caught_up[channel] = started
            await self._on_caught_up(channel)

    async def _read(
        self, channel: Channel, since: float | None, known: list[Event], is_wanted: Callable[[], bool]
    ) -> list[Event] | None:
        for failures in range(_TRIES):
            if failures:
                await asyncio.sleep(self._pace.retry_after(failures))
            if not is_wanted():
                break
            try:
                async with asyncio.timeout(self._pace.history_patience):
                    return await self._platforms[channel.platform].read_history(channel, since=since, known=known)
            except Exception as error:
                logger.warning("could not read the history of %s (%s)", channel.key, describe(error))
        return None
