"""The bot, as the platforms see it. Events come in through `record`, and commands and buttons through `answer`."""

import logging
import time
from collections.abc import Callable, Coroutine, Sequence
from secrets import token_hex
from typing import Protocol

from adapters.store.store import Store
from bot.config.live_settings import apply_changes
from bot.config.logs import describe
from bot.config.settings import Settings
from bot.features.check.world import WorldChecker
from bot.features.models import Models
from bot.features.privacy.visibility import Visibility
from bot.pipeline import counters
from bot.pipeline.pace import Pace
from bot.pipeline.pipeline import Pipeline
from bot.pipeline.tasks import repeat
from bot.pipeline.workers import Workers
from core.chat.cards import Card
from core.chat.platform import Destination, Platform
from core.chat.requests import Command, CommandSpec, Press
from core.events import Channel, Event

logger = logging.getLogger(__name__)


class ChatRouter(Protocol):
    """The chat's commands and buttons. `bot.surfaces.chat` has them."""

    @property
    def specs(self) -> Sequence[CommandSpec]: ...

    async def answer(self, request: Command | Press) -> Card | None: ...

    async def do_rounds(self, now: float) -> None: ...


class Service:
    """Implements `core.chat.platform.Listener`."""

    def __init__(
        self,
        store: Store,
        platforms: Sequence[Platform],
        settings: Settings,
        pace: Pace,
        workers: Workers,
        router_for: "Callable[[Service], ChatRouter]",
    ) -> None:
        self.store = store
        self.settings = settings
        self.platforms = {platform.name: platform for platform in platforms}
        self._pace = pace
        self._workers = workers
        self._connected: set[str] = set()
        self._have_listed: set[str] = set()
        self.visibility = Visibility(store, self.platforms)
        self.models = Models(settings, store.account)
        self.world = WorldChecker(self.models, store.web_cache)
        self._pipeline = Pipeline(store, self.platforms, settings, self.world, workers, pace)
        self._catch_up = self._pipeline.catch_up
        self.roster, self.speech = self._pipeline.roster, self._pipeline.speech
        self.end_speech = self._pipeline.end_speech

        self.router = router_for(self)
        self.commands = self.router.specs

    def is_recording(self, channel: Channel) -> bool:
        return self.roster.is_recording(channel)

    def is_connected(self, platform: str) -> bool:
        """Also while this process stands by for another that is."""
        return platform in self._connected or self._workers.is_covered(platform)

    def leads(self, platform: str) -> bool:
        """Whether this is the one process that speaks unasked on that platform now."""
        return platform in self._connected and self._workers.leads(platform)

    async def record(self, channel: Channel, events: Sequence[Event]) -> None:
        if not self.is_recording(channel):
            return
        self._catch_up.follow(channel)
        self._catch_up.hurry(channel)
        try:
            with self._workers.receiving(channel.platform):
                await self.visibility.update([channel])  # before anything that was said in private is stored
                await self._pipeline.keep(channel, await self._catch_up.streams.as_recorded(channel, events))
        except Exception:
            # Not every platform delivers again what was not acknowledged.
            self._catch_up.missed(channel)
            raise

    async def discovered(self, channel: Channel, *, switch_on: bool, parent: Channel | None = None) -> None:
        self._have_listed.add(channel.platform)
        await self.roster.discovered(channel, switch_on=switch_on, parent=parent)
        await self.visibility.update([channel])
        self._pipeline.follow(channel)

    async def shared(self, channel: Channel) -> bool:
        return await self.roster.shared(channel)

    async def removed(self, channel: Channel) -> None:
        await self.roster.removed(channel)

    async def connected(self, platform: str) -> None:
        logger.info("connected to %s", platform)
        self._connected.add(platform)
        self._note_connection(platform)
        # A platform that has named no channel may be unable to list them, and a reply may be owed in one.
        if platform not in self._have_listed:
            for channel in self.roster.channels:
                if channel.platform == platform:
                    self._pipeline.follow(channel)

    async def disconnected(self, platform: str) -> None:
        self._connected.discard(platform)
        self._note_connection(platform)

    @property
    def roster_revision(self) -> int:
        return self.roster.revision

    def start_over(self, platform: str) -> None:
        self._catch_up.set_connected(platform, self.leads(platform))

    async def answer(self, request: Command | Press) -> Card | None:
        return await self.router.answer(request)

    async def apply(self, channel: Channel, events: Sequence[Event]) -> None:
        """Record and judge events of the bot's own making, whatever the modes, and see to the replies they change."""
        await self._pipeline.apply(channel, events)

    async def announce(self, channel: Channel, card: Card) -> bool:
        """Tell a channel that what is recorded there has changed. Returns whether the post went through."""
        try:
            await self.platforms[channel.platform].post(Destination(channel=channel), card, tag="mode-" + token_hex(8))
        except Exception as error:
            logger.warning("could not announce a change of mode in %s (%s)", channel.key, describe(error))
            return False
        return True

    async def settled(self) -> None:
        """Return once there is nothing left to read, check or send."""
        await self._pipeline.until_idle()
        # A model or a work check may have made a reply due without waking the sender.
        await self._pipeline.pick_up(unjudged=False)
        await self._pipeline.until_idle()

    async def follow_settings(self) -> None:
        """Take up what was saved in the dashboard."""
        await apply_changes(self.store, self.settings)
        await self.roster.apply_defaults()

    def duties(self) -> list[Coroutine[None, None, None]]:
        """Each runs apart, so that a long digest does not make the heartbeat late."""
        return [
            self._workers.keep_in_step(self),
            repeat("the heartbeat", self._beat, self._pace.heartbeat),
            repeat("the rounds", self._do_rounds, self._pace.rounds),
            repeat("looking for work", self._glance, self._pace.glance),
        ]

    async def close(self) -> None:
        await self._pipeline.close()
        await self.models.close()

    def _note_connection(self, platform: str) -> None:
        counters.note_connection(platform, connected=platform in self._connected)
        self._workers.note_connection(platform, connected=platform in self._connected)
        self.start_over(platform)

    async def _beat(self) -> None:
        await self._catch_up.beat()
        await self.follow_settings()
        await self._pipeline.pick_up(unjudged=True)
        await self.visibility.load()
        await self.visibility.update(each for each in self.roster.channels if each.platform in self._connected)

    async def _glance(self) -> None:
        await self._pipeline.pick_up(unjudged=self._workers.is_shared and any(map(self.leads, self.platforms)))

    async def _do_rounds(self) -> None:
        if any(map(self._workers.leads, self.platforms)):
            await self.router.do_rounds(time.time())

    def is_ready(self, platform: str, channels: Sequence[Channel]) -> bool:
        """Whether the platform is connected, and those channels are caught up."""
        # A channel that the bot lost while it was stopped is never followed, and must not be waited for.
        followed = filter(self._catch_up.is_followed, channels)
        return self._catch_up.is_connected(platform) and all(map(self._catch_up.is_caught_up, followed))
