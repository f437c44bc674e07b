import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

from adapters.store.store import open_store
from bot.config.settings import Settings
from tests.fakes.postgres import run_sql
from tests.fakes.room import BRISK, Room
from tests.fakes.waiting import until

PACE = replace(BRISK, glance=0.02, absence=20)


class Site:
    """Services and workers on one PostgreSQL database, each with its own connections and memory."""

    def __init__(self, folder, url, stack):
        self.url = url
        self._folder = folder
        self._stack = stack
        self._first = None

    async def run(self, **settings):
        """The first one leads."""
        room = Room(self._folder, url=self.url, beside=self._first)
        self._stack.push_async_callback(room.stop)
        await room.start(**{"pace": PACE} | settings)
        if self._first is None:
            self._first = room
            await until(lambda: room.announcements)
        else:
            await until(lambda: len(self._first.workers._others.alive) == self.count("processes") - 1 > 0)
        return room

    async def worker(self, *queues, platforms=(), **settings):
        """Returns its task, once the leader knows of it."""
        from bot.ops.workers.worker import work

        store = await self._stack.enter_async_context(open_store(self._folder, url=self.url))
        known = set(self._first.workers._others.alive)
        settings = Settings.model_construct(home=self._folder, **settings)
        task = asyncio.create_task(work(store, self.url, platforms, settings, queues, PACE))
        self._stack.push_async_callback(self.stop, task)
        await until(lambda: task.result() if task.done() else self._first.workers._others.alive.keys() - known)
        return task

    @staticmethod
    async def stop(worker):
        worker.cancel()
        await asyncio.wait([worker])

    def count(self, table):
        return run_sql(self.url, f"SELECT count(*) FROM onrecord_jobs.{table}")[0][0]


@pytest.fixture
async def site(tmp_path, postgres_url):
    async with AsyncExitStack() as stack:
        yield Site(tmp_path, postgres_url, stack)
