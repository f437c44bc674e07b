"""`onrecord run` among others on PostgreSQL: all take events in, one leads each platform, and workers do the jobs."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from adapters.store.state.processes import Register
from bot.ops.workers.dispatch import Dispatch
from bot.ops.workers.membership import stay_a_member
from bot.ops.workers.others import Heartbeat, Others
from bot.pipeline.pace import Pace
from bot.pipeline.tasks import until_one_ends
from bot.pipeline.workers import Job, Participant, Workers
from core.chat.platform import Listener, Platform
from core.events import Channel

logger = logging.getLogger(__name__)

# Discord gives every event and command to every connection, so a second one would only do everything twice.
_ONE_CONNECTION = ("discord",)


class SharedWorkers(Workers):
    is_shared = True

    def __init__(self, url: str, platforms: Sequence[str], pace: Pace) -> None:
        self._url = url
        self._pace = pace
        self._spread = [name for name in platforms if name not in _ONE_CONNECTION]
        self._dispatch = Dispatch()
        self._connected: set[str] = set()
        self._wanted: set[str] = set()
        self._held: set[str] = set()
        self._refused: set[str] = set()
        self._sure_until = 0.0  # by then the server may have taken this process for dead
        self._beaten_at = 0.0
        self._losses = Counter[str]()
        self._unrecorded: dict[object, float] = {}  # since when, oldest first
        self._others = Others(pace)
        self._has_beaten = asyncio.Event()

    def leads(self, platform: str) -> bool:
        return platform in self._held and time.monotonic() < self._sure_until

    def is_covered(self, platform: str) -> bool:
        stands_by = platform in _ONE_CONNECTION and platform in self._wanted
        return stands_by and self._others.lead(platform)

    def others_are_heard(self, platform: str, moment: float) -> bool:
        return self._others.are_heard(platform, moment)

    def is_in_doubt(self, platform: str) -> bool:
        return self._others.leave_doubt(platform)

    async def until_others_are_heard(self, platform: str) -> None:
        now = time.time()
        await self._until(lambda: self.others_are_heard(platform, now))

    async def have_done(self, job: Job, channel: Channel) -> float | None:
        return await self._dispatch.have_done(job, channel)

    async def run(self, platform: Platform, listener: Listener) -> None:
        name = platform.name
        if name not in _ONE_CONNECTION:
            # The others must know of this process before the platform gives it events.
            await self._until(lambda: time.monotonic() < self._sure_until)
            return await until_one_ends(platform.run(listener), self._until_written_off())
        self._wanted.add(name)
        try:
            await self._until(lambda: self.leads(name))
            await until_one_ends(platform.run(listener), self._until_better_led(name))
        finally:
            self._wanted.discard(name)

    @contextmanager
    def receiving(self, platform: str) -> Iterator[None]:
        self._unrecorded[token := object()] = time.monotonic()
        try:
            yield
        except Exception:
            self._losses[platform] += 1
            raise
        finally:
            del self._unrecorded[token]

    def note_connection(self, platform: str, *, connected: bool) -> None:
        if connected:
            self._connected.add(platform)
        else:
            self._connected.discard(platform)
            self._losses[platform] += 1

    async def keep_in_step(self, member: Participant) -> None:
        async def keep_beating(register: Register) -> None:
            while True:
                async with asyncio.timeout(self._pace.absence):
                    await self._beat(register, member)
                await asyncio.sleep(self._pace.glance)

        async def take_part(register: Register) -> None:
            try:
                await until_one_ends(keep_beating(register), self._dispatch.keep_sending(register))
            finally:
                held, self._held, self._sure_until = self._held, set(), 0
                self._losses.update(self._spread)
                self._dispatch.abandon()
                for platform in held:
                    member.start_over(platform)

        await stay_a_member(self._url, self._pace, take_part)

    async def _beat(self, register: Register, member: Participant) -> None:
        asked_at, began, revision = time.time(), time.monotonic(), member.roster_revision
        own = Heartbeat(
            losses={name: self._losses[name] for name in self._spread},
            unrecorded=began - next(iter(self._unrecorded.values()), began),
            revision=revision,
            wanted=sorted(self._wanted),
            leading=sorted(self._held & self._connected),
        )
        entries = await register.beat(own.as_json())
        self._beaten_at = began
        had_lapsed, self._sure_until = time.monotonic() > self._sure_until, began + 0.8 * self._pace.absence
        holed = self._others.take_stock(entries, asked_at=asked_at, revision=revision)
        for platform in self._held if had_lapsed else self._held & holed:
            member.start_over(platform)
        await self._dispatch.follow_up(register, self._others.workers)
        await self._settle_leads(register, member)
        self._has_beaten.set()
        self._has_beaten = asyncio.Event()

    async def _settle_leads(self, register: Register, member: Participant) -> None:
        wanted = self._wanted | self._connected.intersection(self._spread)
        for platform in self._held - wanted:
            self._held.remove(platform)
            await register.give_up_lead(platform)
        for platform in wanted - self._held:
            # Whoever leads says so at each beat, which spares asking.
            if not self._others.lead(platform) and await register.take_lead(platform):
                logger.info("leading on %s", platform)
                self._held.add(platform)
                self._refused.discard(platform)
                member.start_over(platform)
            elif platform not in self._refused:
                logger.info("another process leads on %s", platform)
                self._refused.add(platform)

    async def _until_written_off(self) -> None:
        """A process that cannot record must not go on taking a share of the events from those that can."""
        while time.monotonic() < self._beaten_at + 2 * self._pace.absence:  # noqa: ASYNC110
            await asyncio.sleep(self._pace.absence / 10)

    async def _until_better_led(self, platform: str) -> None:
        """Losing touch with the database is not enough: it may be away for everyone, and a meeting need not end."""
        connected_at = time.monotonic()
        while platform not in self._refused:
            if platform in self._connected:
                connected_at = time.monotonic()
            is_cut_off = time.monotonic() - connected_at > self._pace.late_delivery
            if is_cut_off and self._others.want(platform):
                logger.warning("cannot reach %s, and leaves it to another process", platform)
                return
            await self._has_beaten.wait()

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            await self._has_beaten.wait()
