"""A worker: it does the jobs that `onrecord run` gives out, and speaks on no platform."""

import asyncio
import logging
from collections.abc import Collection, Sequence
from functools import partial

from adapters.store.database.job_queue import app_for, queue_of
from adapters.store.state.processes import Register
from adapters.store.store import Store
from bot.config.live_settings import apply_changes
from bot.config.settings import Settings
from bot.features.check.world import WorldChecker
from bot.features.models import Models
from bot.ops.maintenance import follow_erasures
from bot.ops.workers.membership import check_server, stay_a_member
from bot.ops.workers.others import Heartbeat
from bot.pipeline.pace import Pace
from bot.pipeline.pipeline import Pipeline
from bot.pipeline.tasks import repeat, until_one_ends
from bot.pipeline.workers import Queue, Workers
from core.chat.platform import Platform
from core.errors import InputError

logger = logging.getLogger(__name__)

# Channels that are judged together share a commit, and calls to models mostly wait.
_AT_ONCE = {Queue.CHANNELS: 32, Queue.WITNESSES: 64, Queue.RECORDINGS: 4}
_NEEDS = {
    Queue.CHANNELS: "",
    Queue.WITNESSES: "no model, web search or work check is set up",
    Queue.RECORDINGS: "there is no Slack or Discord token to fetch them with",
}
_GRACE = 2  # seconds for which a stopping worker lets its jobs go on


async def work(
    store: Store, url: str, platforms: Sequence[Platform], settings: Settings, queues: Collection[Queue], pace: Pace
) -> None:
    """Run until cancelled. With no `queues`, take all those that the settings give any work."""
    await check_server(url, pace)
    models = Models(settings, store.account)
    named = {platform.name: platform for platform in platforms}
    pipeline = Pipeline(store, named, settings, WorldChecker(models, store.web_cache), Workers(), pace)
    try:
        await pipeline.roster.load()
        await until_one_ends(
            stay_a_member(url, pace, Worker(pipeline, url, queues, pace).take_part),
            follow_erasures(store),
            repeat("following the settings", partial(apply_changes, store, settings), pace.heartbeat),
        )
    finally:
        await pipeline.close()
        await models.close()


class Worker:
    def __init__(self, pipeline: Pipeline, url: str, queues: Collection[Queue], pace: Pace) -> None:
        self._roster = pipeline.roster
        self._url = url
        self._pace = pace
        self._jobs = {name: job for name, job in pipeline.jobs.items() if job.queue in (queues or Queue)}
        self._queues = [queue for queue in Queue if any(job.queue is queue for job in self._jobs.values())]
        self._doing: set[int] = set()
        if not self._queues:
            reasons = (f"the {queue} queue would have no work here: {_NEEDS[queue]}" for queue in queues)
            raise InputError("; ".join(reasons) + ". Give a worker the same settings as `onrecord run`")

    async def take_part(self, register: Register) -> None:
        async with app_for(self._url, self._do).open_async() as app:
            taking = [
                app.run_worker_async(
                    queues=[queue_of(register.id, queue)],
                    concurrency=_AT_ONCE[queue],
                    # Procrastinate does not wake when a lock is released.
                    fetch_job_polling_interval=self._pace.glance * (1 if queue is Queue.CHANNELS else 5),
                    delete_jobs="successful",  # whoever gave out a job that failed deletes it, on learning so
                    shutdown_graceful_timeout=_GRACE,
                    install_signal_handlers=False,
                )
                for queue in self._queues
            ]
            await until_one_ends(*taking, self._keep_beating(register), self._release_stray_jobs(register))

    async def _keep_beating(self, register: Register) -> None:
        standing = Heartbeat(jobs=list(self._jobs)).as_json()
        await register.beat(standing)
        logger.info("taking jobs from: %s", ", ".join(self._queues))
        while True:
            await asyncio.sleep(self._pace.absence / 10)
            async with asyncio.timeout(self._pace.absence):
                await register.beat(standing)
            # Someone may opt out while a long job runs.
            if self._doing:
                await self._roster.refresh()

    async def _release_stray_jobs(self, register: Register) -> None:
        """If the note of a job's end is lost, its lock would be held for as long as this worker lives."""
        strays: set[int] = set()
        while True:
            await asyncio.sleep(self._pace.absence / 2)
            before, strays = strays, await register.begun() - self._doing
            if before & strays:
                await register.fail(before & strays)

    async def _do(self, job_id: int, name: str, key: str) -> None:
        job = self._jobs[name]
        self._doing.add(job_id)
        try:
            # The others record events, and must know who may be recorded.
            if job.queue is not Queue.CHANNELS or not self._roster.find(key):
                await self._roster.refresh()
            if channel := self._roster.find(key):
                while (wait := await job.work(channel)) is not None:  # noqa: ASYNC110
                    await asyncio.sleep(wait)
        except Exception:
            logger.exception("%s failed in %s", name, key)
            raise
        finally:
            self._doing.remove(job_id)
