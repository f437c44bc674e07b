"""The service's calls to models, and its runs of checks. They run beside the judging, which never waits for them."""

import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from cachetools import LRUCache

from adapters.store.state.outbox import ANSWER_WITHIN
from adapters.store.state.web import WHOLE_CHANNEL
from adapters.store.store import Store
from bot.features.check.automatic import check_on_web
from bot.features.check.world import WorldChecker
from bot.features.models import AGREE_TO_CONTEXT
from bot.features.record_access import RecordAccess
from bot.pipeline.model_reading import ModelReading
from bot.pipeline.pace import Pace
from bot.pipeline.tasks import ChannelTask
from bot.pipeline.work_checks import WorkChecks
from core.events import Channel, Event, Message, Person
from core.findings import Status
from core.text.periods import DAY, WEEK

logger = logging.getLogger(__name__)


class Background:
    def __init__(
        self,
        store: Store,
        world: WorldChecker,
        pace: Pace,
        *,
        keep: Callable[[Channel, Sequence[Event]], Awaitable[None]],
        records: Callable[[Channel, Person], bool],
    ) -> None:
        models = world.models
        self._store = store
        self._world = world
        self._keep = keep
        self._records = records
        self._sorted_out: LRUCache[tuple[Channel, str], bool] = LRUCache(10_000)
        self._resumed: set[Channel] = set()
        self._complaint = ""
        self.channel_tasks: list[ChannelTask] = []
        self._reading = ModelReading(store, models, pace, self._access) if models.settings.reader else None
        if self._reading:
            self.channel_tasks.append(ChannelTask("reading with a model", self._reading.read, pace))
        elif models.settings.read_with_model:
            logger.warning("no model reads chat: %s", AGREE_TO_CONTEXT)
        if models.has_key:
            # Loading the SDK at the first question would hold up every other event.
            models.claude(models.settings.web_model)
            self.channel_tasks.append(ChannelTask("checking on the web", self._check, pace))
        if models.settings.repositories:
            watch = WorkChecks(store, models.settings, keep=keep, records=records)
            self.channel_tasks.append(ChannelTask("reading claims of work", watch.read_claims, pace))
            self.channel_tasks.append(ChannelTask("running checks", watch.run_checks, pace))

    def wake(self, channel: Channel) -> None:
        for channel_task in self.channel_tasks:
            channel_task.wake(channel)

    def awaits_model_until(self, channel: Channel, unread: Sequence[Message]) -> float:
        return self._reading.awaited_until(channel, unread) if self._reading else 0

    async def _check(self, channel: Channel) -> None:
        opted_in, now = await self._store.web_opt_ins.of(channel), time.time()

        def is_wanted(message: Message) -> bool:
            since = opted_in.get(WHOLE_CHANNEL) or opted_in.get(message.meeting or WHOLE_CHANNEL, now + DAY)
            key = channel, f"{message.id}:{message.edited_at}"
            is_new, self._sorted_out[key] = key not in self._sorted_out, True
            return is_new and message.at >= max(since, now - ANSWER_WITHIN) and self._records(channel, message.sender)

        if opted_in:
            # A stop may have left a search pending further back than a round looks.
            found = [] if channel in self._resumed else await self._store.findings(channel, since=now - WEEK)
            self._resumed.add(channel)
            pending = [finding.message_id for finding in found if finding.status is Status.PENDING]
            self._report(await check_on_web(self._access(channel), self._world, is_wanted=is_wanted, pending=pending))

    def _access(self, channel: Channel) -> RecordAccess:
        consult, may_send = partial(self._store.consult, channel), partial(self._records, channel)
        return RecordAccess(consult=consult, log=partial(self._keep, channel), may_send=may_send)

    def _report(self, failures: Counter[str]) -> None:
        """Once for each run of the same trouble."""
        for reason in failures.keys() - {self._complaint}:
            self._complaint = reason
            logger.warning("a claim was not checked on the web: %s", reason)
