"""A model's reading of live chat. Judging never waits for it; a correction does, for a short while."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial

from adapters.store.state.outbox import ANSWER_WITHIN, Delivery, State
from adapters.store.store import Store
from bot.features.model_reader import ModelReader, due, due_among
from bot.features.models import Models
from bot.features.record_access import RecordAccess
from bot.pipeline.pace import Pace
from core.events import Channel, Message
from core.findings import Finding
from core.text.periods import WEEK

logger = logging.getLogger(__name__)

_MOST_MISSED = 5000  # messages, in the last week


class ModelReading:
    def __init__(self, store: Store, models: Models, pace: Pace, access: Callable[[Channel], RecordAccess]) -> None:
        self._store = store
        self._model = models.reader()
        self._pace = pace
        self._access = access
        self._resumes_at = 0.0
        self._complaints: list[str] = []

    async def read(self, channel: Channel) -> float | None:
        """Returns how long to wait before trying again, if the model is down or the budget is spent."""
        if (pause := self._resumes_at - time.time()) > 0:
            return pause
        await asyncio.sleep(self._pace.gathering)
        access, reader = self._access(channel), ModelReader(self._model)
        await reader.read(
            access, await access.consult(partial(due, access, most=_MOST_MISSED, since=time.time() - WEEK))
        )
        if not reader.is_down:
            fresh = await self._store.findings(channel, since=time.time() - ANSWER_WITHIN)
            await reader.read(access, await self._unread_behind(channel, fresh))
        for note in reader.notes() if list(reader.unread) != self._complaints else ():
            logger.warning("in %s: %s", channel.key, note)
        self._complaints = list(reader.unread)
        if not reader.is_down:
            return None
        self._resumes_at = time.time() + self._pace.model_rest
        return self._pace.model_rest

    async def holds_back(self, channel: Channel, delivery: Delivery) -> bool:
        """Whether a correction must wait for the model to read its claim and its evidence."""
        now = time.time()
        if delivery.state is not State.UNSENT or delivery.message_id is None or now < self._resumes_at:
            return False
        if now > (delivery.due_at or 0) + self._pace.model_patience:
            return False
        return bool(await self._unread_behind(channel, await self._store.findings_on(channel, delivery.message_id)))

    async def _unread_behind(self, channel: Channel, findings: list[Finding]) -> list[Message]:
        reds = [finding for finding in findings if finding.is_contradiction]
        ids = [each for red in reds for each in (red.message_id, *(item.message_id for item in red.evidence))]
        access = self._access(channel)
        return await access.consult(partial(due_among, access, ids)) if ids else []
