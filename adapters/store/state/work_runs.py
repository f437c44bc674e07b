"""Run each check once on each commit, across restarts and processes; and find the claims that wait for one."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable

from sqlalchemy import Connection, delete, select, update

from adapters.store.database import tables
from adapters.store.database.statements import insert_new
from adapters.store.database.transactions import Database
from adapters.store.database.work_tables import work_runs
from adapters.store.log.entries import Log, chunks
from core.events import Channel, WorkCheck
from core.work.checks import Ending, Run

_LEASE = 60.0
_POLL = 0.5
_RUN_FIELDS = "ending exit_status output trouble flaky"


class WorkRuns:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def known(self, key: str) -> Run | None:
        stored = await self._database.read(lambda db: db.scalar(select(work_runs.c.run).filter_by(key=key)))
        fields = stored and json.loads(stored)
        return Run(**fields | {"ending": Ending(fields["ending"])}) if fields else None

    async def once(self, key: str, attempt: Callable[[], Awaitable[Run]]) -> Run:
        """A check that could not start is not kept, so that it runs once the cause is mended."""
        while not (run := await self.known(key)):
            if await self._database.write(lambda db: _take(db, key)):
                return await self._holding(key, attempt)
            await asyncio.sleep(_POLL)
        return run

    async def pending(self, channel: Channel, since: float) -> list[WorkCheck]:
        """Those on messages from then on that have no outcome yet, oldest first."""
        columns = tables.log.c

        def read(db: Connection) -> list[WorkCheck]:
            log = Log.for_reading(db, channel)
            query = select(columns.key).filter_by(channel_id=log.channel_id, type="work_check")
            keys = set(db.scalars(query.where(columns.at >= since)))
            waiting = (key for key in keys if key.endswith(":pending") and key.removesuffix(":pending") not in keys)
            entries = sorted(entry for chunk in chunks(waiting) for entry in log.where(columns.key.in_(chunk)))
            return [event for *_, event in entries if isinstance(event, WorkCheck)]

        return await self._database.read(read)

    async def _holding(self, key: str, attempt: Callable[[], Awaitable[Run]]) -> Run:
        running, row = asyncio.ensure_future(attempt()), update(work_runs).filter_by(key=key)
        try:
            while not (await asyncio.wait([running], timeout=_LEASE / 4))[0]:
                await self._database.write(lambda db: db.execute(row.values(held_until=time.time() + _LEASE)))
            run = running.result()
            if run.ending is not Ending.NOT_CHECKED:
                stored = json.dumps({name: getattr(run, name) for name in _RUN_FIELDS.split()})
                await self._database.write(lambda db: db.execute(row.values(run=stored)))
            return run
        finally:
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)
            await self._database.write(lambda db: db.execute(delete(work_runs).filter_by(key=key, run=None)))


def _take(db: Connection, key: str) -> bool:
    now = time.time()
    db.execute(insert_new(db, work_runs).values(key=key, held_until=0))
    free = update(work_runs).filter_by(key=key, run=None).where(work_runs.c.held_until < now)
    return bool(db.execute(free.values(held_until=now + _LEASE)).rowcount)
