"""The bot, as the platforms see it."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager

from adapters.store.store import Store
from bot.commands.answer import Context, DeclinedError
from bot.commands.desk import Desk
from bot.dashboard.live_settings import apply_changes
from bot.meetings.speech import Speech
from bot.service.admission import admitted
from bot.service.chores import Chore, repeat
from bot.service.courier import Courier
from bot.service.hearing import Hearing
from bot.service.objections import STRIKE, Objections
from bot.service.pace import Pace
from bot.service.restraint import Restraint
from bot.service.roster import Roster
from bot.service.wording import NOT_RIGHT
from bot.settings import Settings
from bot.witnesses.background import Background
from bot.witnesses.models import Models
from bot.witnesses.world import World
from core.chat.cards import Card
from core.chat.platform import Platform
from core.chat.requests import Command, CommandSpec, Press
from core.events import Channel, Event

logger = logging.getLogger(__name__)


@asynccontextmanager
async def open_service(
    store: Store, platforms: Sequence[Platform], settings: Settings, pace: Pace | None = None
) -> AsyncIterator["Service"]:
    """The service with its background work under way. The caller runs the platforms."""
    service = Service(store, platforms, settings, pace or Pace())
    await service.roster.load()
    await service.roster.apply_defaults()
    routines = [asyncio.create_task(routine) for routine in service.routines()]
    try:
        yield service
    finally:
        for routine in routines:
            routine.cancel()
        await asyncio.gather(*routines, return_exceptions=True)
        await service.speech.close()
        for chore in service.chores:
            await chore.stop()
        await service.models.close()


class Service:
    """Implements `core.chat.platform.Listener`."""

    def __init__(self, store: Store, platforms: Sequence[Platform], settings: Settings, pace: Pace) -> None:
        self.store = store
        self.settings = settings
        self.platforms = {platform.name: platform for platform in platforms}
        self._pace = pace
        self._have_listed: set[str] = set()
        self._hearing = Hearing(store, self.platforms, pace, keep=self._keep, on_caught_up=self._resume)
        self.roster = Roster(store, settings, is_caught_up=self._hearing.is_caught_up, on_change=self._follow)
        restraint = Restraint(store, self.roster, settings)
        self.speech = Speech(store, self.roster, settings, self.platforms, keep=self._keep)
        courier = Courier(
            store,
            self.roster,
            restraint,
            self.platforms,
            pace,
            may_speak=self._may_speak,
            awaits_speech=self.speech.backlog.reaches_back_to,
            reader=lambda: settings.cheap_model if settings.read_with_model else None,
        )
        self._judging = Chore("checking", self._judge, pace)
        self._delivering = Chore("replying", courier.deliver, pace)
        self.models = Models(settings, store.account)
        world = World(self.models, store.web_cache)
        self._background = Background(store, world, pace, keep=self._keep, records=self.roster.records)
        self.chores = self._hearing.backfill, self._judging, self._delivering, *self._background.chores

        objections = Objections(store, self.platforms, self.apply)
        self.desk = Desk(
            Context(
                store=store,
                settings=settings,
                roster=self.roster,
                platforms=self.platforms,
                world=world,
                apply=self.apply,
                is_ready=self._is_ready,
            )
        )
        self.commands: Sequence[CommandSpec] = self.desk.specs
        self.actions: dict[str, Callable[[Press], Awaitable[Card | None]]] = {
            NOT_RIGHT: objections.not_right,
            STRIKE: objections.strike,
            **self.desk.actions,
            **self.speech.actions,
        }

    def is_recording(self, channel: Channel) -> bool:
        return self.roster.is_recording(channel)

    def is_connected(self, platform: str) -> bool:
        return self._hearing.is_connected(platform)

    def leads(self, platform: str) -> bool:
        """Whether this is the one process that speaks unasked on that platform now."""
        return self._hearing.is_connected(platform)

    async def record(self, channel: Channel, events: Sequence[Event]) -> None:
        if not self.is_recording(channel):
            return
        self._hearing.follow(channel)
        try:
            await self._keep(channel, events)
        except Exception:
            # Not every platform delivers again what was not acknowledged.
            self._hearing.missed(channel)
            raise

    async def discovered(self, channel: Channel, *, switch_on: bool, parent: Channel | None = None) -> None:
        self._have_listed.add(channel.platform)
        await self.roster.discovered(channel, switch_on=switch_on, parent=parent)
        self._follow(channel)

    async def removed(self, channel: Channel) -> None:
        await self.roster.removed(channel)

    async def connected(self, platform: str) -> None:
        logger.info("connected to %s", platform)
        self._hearing.set_connected(platform, True)
        # A platform that has named no channel may be unable to list them, and a reply may be owed in one.
        if platform not in self._have_listed:
            for channel in self.roster.channels:
                if channel.platform == platform:
                    self._follow(channel)

    async def disconnected(self, platform: str) -> None:
        self._hearing.set_connected(platform, False)

    async def answer(self, request: Command | Press) -> Card | None:
        try:
            if isinstance(request, Command):
                return await self.desk.answer(request)
            if action := self.actions.get(request.action):
                return await action(request)
            return Card.saying("That button no longer works.")
        except DeclinedError as declined:
            return declined.card
        except Exception:
            logger.exception("a request failed in %s", request.channel.key)
            return Card.saying("That did not work. Please try again; the cause is in OnRecord's log.")

    async def apply(self, channel: Channel, events: Sequence[Event]) -> None:
        """Record and judge events of the bot's own making, whatever the modes, and see to the replies they change."""
        await self.store.record(channel, events)
        await self.store.advance(self.roster.named(channel))
        self._delivering.wake(channel)

    async def settled(self) -> None:
        """Return once there is nothing left to read, check or send."""
        while tasks := [task for chore in self.chores for task in chore.tasks]:
            await asyncio.wait(tasks)

    async def follow_settings(self) -> None:
        """Take up what was saved in the dashboard."""
        await apply_changes(self.store, self.settings)
        await self.roster.apply_defaults()

    def routines(self) -> list[Coroutine[None, None, None]]:
        """Each runs apart, so that a long digest does not make the heartbeat late."""
        return [
            repeat("the heartbeat", self._beat, self._pace.heartbeat),
            repeat("the rounds", lambda: self.desk.do_rounds(time.time()), self._pace.rounds),
            repeat("following the roster", self.roster.refresh, self._pace.glance),
        ]

    async def _beat(self) -> None:
        await self._hearing.beat()
        await self.follow_settings()
        # Another process, or a command, may have left work that nothing here was woken for.
        for channel in filter(None, map(self.roster.find, await self.store.channels.behind())):
            self._judging.wake(channel)
        for channel in filter(None, map(self.roster.find, await self.store.outbox.channels_waiting())):
            self._delivering.wake(channel)

    def _is_ready(self, platform: str, channels: Sequence[Channel]) -> bool:
        # A channel that the bot lost while it was stopped is never followed, and must not be waited for.
        followed = filter(self._hearing.is_followed, channels)
        return self._hearing.is_connected(platform) and all(map(self._hearing.is_caught_up, followed))

    def _may_speak(self, channel: Channel) -> bool:
        if self.is_recording(channel):
            return self._hearing.is_caught_up(channel)
        # Nothing new is said where the bot is off, but a reply that is called wrong must still be taken back.
        return self.roster.is_readable(channel) and self._hearing.is_connected(channel.platform)

    def _follow(self, channel: Channel) -> None:
        if self.is_recording(channel):
            self._hearing.follow(channel)
        else:
            self._hearing.drop(channel)

    async def _keep(self, channel: Channel, events: Sequence[Event]) -> None:
        events = await self.speech.sift(channel, await admitted(self.store, self.roster, channel, events))
        if events and self.is_recording(channel) and await self.store.record(channel, events):
            self._judging.wake(channel)

    async def _resume(self, channel: Channel) -> None:
        self._judging.wake(channel)
        self._delivering.wake(channel)
        await self.roster.note_returns(channel)

    async def _judge(self, channel: Channel) -> None:
        # Until the backfill is in, a claim would be judged against a record with a hole in it.
        if self._hearing.is_caught_up(channel):
            # A model's chore may have judged these events first, in consulting the record.
            if await self.store.advance(self.roster.named(channel)) or self._background.chores:
                self._delivering.wake(channel)
            self._background.wake(self.roster.named(channel))
