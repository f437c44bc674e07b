"""Take each channel's judge through the log, in a thread, and keep the judges that were used last."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from adapters.store.database.read_queue import ReadQueue
from adapters.store.database.transactions import Database
from adapters.store.record import progress, steps
from adapters.store.record.progress import Progress
from adapters.store.record.steps import OpenRecord, Step
from core.events import Channel
from core.findings import Finding
from core.judge import Judge
from core.rules import Rules

T = TypeVar("T")

# How many channels' judges are kept, and about how many bytes of its record each may hold between steps.
MOST_CHANNELS = 500
MOST_BYTES = 200_000


class Advance(NamedTuple):
    changed: list[Finding]
    filed: int  # the record now holds the log up to this number
    head: int  # the log's last number before the step
    owes_rereads: bool

    @property
    def finished(self) -> bool:
        return self.filed >= self.head and not self.owes_rereads


class Judges:
    def __init__(self, database: Database, rules: Rules) -> None:
        self._database = database
        self._rules = rules
        self._reads = ReadQueue(database)
        self._open: dict[str, OpenRecord] = {}  # the least recently used first
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def advance(self, channel: Channel) -> list[Finding]:
        """Judge every event that is in the log now, and return the findings that are new or changed."""
        changed: dict[str, Finding] = {}
        head = None
        while True:
            step = await self.step(channel)
            changed.update((finding.id, finding) for finding in step.changed)
            # Under a flood the log's end keeps moving. Whoever records more has it judged.
            head = step.head if head is None else head
            if step.filed >= head and not step.owes_rereads:
                return list(changed.values())

    async def read_again(self, show: Callable[[int, int], None]) -> None:
        """Finish what an upgrade or an erasure has left. `show` is given the entries done and their total."""
        left = await self._database.read(progress.unfinished)
        done, total = 0, sum(left.values())
        for channel, entries in left.items():
            for taken in range(0, entries, steps.BATCH):
                show(done + taken, total)
                await self.step(channel)
            await self.advance(channel)
            done += entries
        if total:
            show(total, total)

    async def step(self, channel: Channel) -> Advance:
        """Read and judge one batch. The cursor, the record, the findings and the outbox change together."""
        async with self._locks.setdefault(channel.key, asyncio.Lock()):
            while True:
                # It is put back only once the step is committed, since it runs ahead of the store until then.
                kept = self._open
                record = kept.pop(channel.key, None)
                start, record, step = await self._reads.run(partial(self._work_out, channel, record))
                if record is None:
                    await self._database.write(partial(progress.start_over, old=start), channel=channel, apart=True)
                    continue
                filed: int | None = start.filed
                if step:
                    filed = await self._database.write(partial(step.commit, channel=channel), channel=channel)
                if filed is not None:
                    break
            if step:
                record.storage.settle(filed)
                record.revision += 1
            if record.storage.stored.size > MOST_BYTES:
                record.storage.stored.empty_cache()
            if len(kept) >= MOST_CHANNELS:
                del kept[next(iter(kept))]
            kept[channel.key] = record
            return Advance(step.changed if step else [], filed, start.head, record.may_have_rereads)

    async def consult(self, channel: Channel, ask: Callable[[Judge], T]) -> T:
        """On a snapshot and in a thread of its own, so that neither judging nor writes wait for it."""

        def read(db: Connection) -> T:
            return ask(OpenRecord(db, channel, self._rules, progress.progress_of(db, channel)).judge)

        await self.advance(channel)
        return await self._database.read_in_thread(read)

    def dismiss(self) -> None:
        """Drop the judges, and with them the words that they hold."""
        self._open = {}

    def _work_out(
        self, channel: Channel, record: OpenRecord | None, db: Connection
    ) -> tuple[Progress, OpenRecord | None, Step | None]:
        start = progress.progress_of(db, channel)
        if start.is_outdated:
            return start, None, None
        if record is None or record.revision != start.record_revision:
            record = OpenRecord(db, channel, self._rules, start)
        if channel.name:
            record.judge.channel = channel
        try:
            return start, record, steps.work_out(db, record, start)
        except Exception:
            record.revision = -1  # it is half changed, and the read may be tried again
            raise
