"""The service's two tasks for claims of work: reading them, which is quick, and running their checks."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from cachetools import LRUCache

from adapters.store.state.outbox import ANSWER_WITHIN
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.features.work.inspector import Inspector
from bot.features.work.repositories import repository_of
from core.events import Channel, Event, Message, Person, WorkCheck
from core.text.periods import DAY
from core.work.errands import errands

_REMEMBERED = 20_000
_TAKEN_UP_WITHIN = 7 * DAY


class WorkChecks:
    def __init__(
        self,
        store: Store,
        settings: Settings,
        *,
        keep: Callable[[Channel, Sequence[Event]], Awaitable[None]],
        records: Callable[[Channel, Person], bool],
    ) -> None:
        self._store = store
        self._settings = settings
        self._keep = keep
        self._records = records
        self._inspector = Inspector(store, settings)
        self._read: LRUCache[tuple[str, str, float | None], bool] = LRUCache(_REMEMBERED)

    async def read_claims(self, channel: Channel) -> None:
        if not (repository := repository_of(self._settings, channel)):
            return
        now, seen = time.time(), []

        def is_wanted(message: Message) -> bool:
            wording = channel.key, message.id, message.edited_at
            is_fresh = (message.edited_at or message.at) >= now - ANSWER_WITHIN and message.at > now - _TAKEN_UP_WITHIN
            if wanted := is_fresh and wording not in self._read and self._records(channel, message.sender):
                seen.append(wording)
            return wanted

        due = await self._store.consult(channel, lambda judge: errands(judge, repository, is_wanted))
        fresh, events = [], []
        for message, claim, earlier in due:
            if earlier and not claim.is_elsewhere:
                events.append(replace(earlier, edited_at=message.edited_at, span=claim.span))
            else:
                fresh.append((message, claim))
        if events := [*events, *await self._inspector.aim(repository, fresh)]:
            await self._keep(channel, events)
        self._read.update(dict.fromkeys(seen, True))

    async def run_checks(self, channel: Channel) -> None:
        if not (repository := repository_of(self._settings, channel)):
            return

        async def settle(event: WorkCheck) -> None:
            await self._keep(channel, [await self._inspector.settle(repository, event)])

        pending = await self._store.work_runs.pending(channel, time.time() - _TAKEN_UP_WITHIN)
        async with asyncio.TaskGroup() as group:
            for event in pending:
                if self._records(channel, event.person):
                    group.create_task(settle(event))
