"""A model's reading of live chat. A contradiction and a formal vote's close wait for it, for a short while."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from functools import partial

from cachetools import LRUCache

from adapters.store.store import Store
from bot.features.model_reader import ModelReader, due
from bot.features.models import Models
from bot.features.record_access import RecordAccess
from bot.pipeline.pace import Pace
from core.events import Channel, Message
from core.text.periods import WEEK

logger = logging.getLogger(__name__)

_MOST_MISSED = 5000  # messages, in the last week


class ModelReading:
    def __init__(self, store: Store, models: Models, pace: Pace, access: Callable[[Channel], RecordAccess]) -> None:
        self._store = store
        self._model = models.reader()
        self._pace = pace
        self._access = access
        self._patience = models.settings.rules.model_patience
        self._awaited: LRUCache[tuple[str, str, float | None], float] = LRUCache(_MOST_MISSED)
        self._resumes_at = 0.0
        self._complaints: list[str] = []

    async def read(self, channel: Channel) -> float | None:
        """Returns how long to wait before trying again, if the model is down or the budget is spent."""
        if (pause := self._resumes_at - time.time()) > 0:
            await self._release(channel, None)
            return pause
        await asyncio.sleep(self._pace.gathering)
        access, reader = self._access(channel), ModelReader(self._model)
        await reader.read(
            access, await access.consult(partial(due, access, most=_MOST_MISSED, since=time.time() - WEEK))
        )
        await self._release(channel, reader)
        for note in reader.notes() if list(reader.unread) != self._complaints else ():
            logger.warning("in %s: %s", channel.key, note)
        self._complaints = list(reader.unread)
        if not reader.is_down:
            return None
        self._resumes_at = time.time() + self._pace.model_rest
        return self._pace.model_rest

    def awaited_until(self, channel: Channel, unread: Sequence[Message]) -> float:
        """Until when to wait for the reading of these messages. Each one's time runs from when it is first asked."""
        may_send, now = self._access(channel).may_send, time.time()
        due = [(channel.key, each.id, each.edited_at) for each in unread if may_send(each.sender)]
        ends = [self._awaited.setdefault(each, now + self._patience) for each in due]
        return max(ends) if ends and now >= self._resumes_at else 0

    async def _release(self, channel: Channel, reader: ModelReader | None) -> None:
        """End the wait of each contradiction that the model has had its chance to veto."""
        await self._store.advance(channel)
        waiting = await self._store.withheld.unread(channel)
        for message_id, unread in waiting.items():
            left = await reader.read_among(self._access(channel), unread) if reader and not reader.is_down else ()
            if not left or (reader and reader.is_down):
                await self._store.withheld.release(channel, message_id)
        if waiting:
            await self._store.advance(channel)
