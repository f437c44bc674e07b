"""Hand jobs to the workers, and see each one through, whatever becomes of its worker."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2s

from procrastinate.jobs import Status

from adapters.store.database.job_queue import job_for, queue_of
from adapters.store.state.processes import UNDER_WAY, Register
from bot.pipeline.workers import Job
from core.errors import InputError
from core.events import Channel

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Order:
    job: Job
    channel: Channel
    worker: int
    is_done: asyncio.Future[bool]  # False if it has to be given out again


class Dispatch:
    def __init__(self) -> None:
        self._workers: Mapping[int, Sequence[str]] = {}  # the names of the jobs that each takes
        self._unsent: list[_Order] = []
        self._sent: dict[int, _Order] = {}
        self._has_unsent = asyncio.Event()
        self._is_delegated: dict[str, bool] = {}

    async def have_done(self, job: Job, channel: Channel) -> float | None:
        while (worker := self._worker_for(job, channel)) is not None:
            order = _Order(job, channel, worker, asyncio.get_running_loop().create_future())
            self._unsent.append(order)
            self._has_unsent.set()
            if await order.is_done:
                return None
        return await job.work(channel)

    async def keep_sending(self, register: Register) -> None:
        while True:
            await self._has_unsent.wait()
            self._has_unsent.clear()
            orders = list(self._unsent)
            if orders:
                jobs = [job_for(queue_of(it.worker, it.job.queue), it.job.name, it.channel.key) for it in orders]
                self._sent.update(zip(await register.defer(jobs), orders, strict=True))
                del self._unsent[: len(orders)]

    async def follow_up(self, register: Register, workers: Mapping[int, Sequence[str]]) -> None:
        """`workers` are those that are alive now."""
        if self._workers.keys() - workers.keys():
            logger.info("a worker has gone, and its jobs are given out again")
        were, self._workers, asked = self._workers, workers, dict(self._sent)
        if were.keys() != workers.keys() or any(order.worker not in workers for order in asked.values()):
            await register.clear_orphans()
        for job_id, status in (await register.progress(asked) if asked else {}).items():
            is_alive = asked[job_id].worker in workers
            if is_alive and status in UNDER_WAY:
                continue
            is_done = self._sent.pop(job_id).is_done
            if is_done.cancelled():
                continue
            if is_alive and status is Status.FAILED:
                is_done.set_exception(InputError("a worker failed at it, and has the cause in its own log"))
            else:
                is_done.set_result(is_alive and status is Status.SUCCEEDED)

    def abandon(self) -> None:
        """The register is lost, and with it the lead. What was not done is left for whoever leads next."""
        for order in (*self._unsent, *self._sent.values()):
            if not order.is_done.done():
                order.is_done.set_exception(ConnectionError("this process lost touch with the workers"))
        self._workers, self._unsent, self._sent = {}, [], {}

    def _worker_for(self, job: Job, channel: Channel) -> int | None:
        """A worker that comes or goes moves only its own share of the channels."""
        able = [worker for worker, names in self._workers.items() if job.name in names]
        if self._is_delegated.get(job.queue) != bool(able):
            self._is_delegated[job.queue] = bool(able)
            if able:
                logger.info("workers take the %s queue", job.queue)
            else:
                logger.info("no worker takes the %s queue, so this process does that work itself", job.queue)
        return max(able, key=lambda worker: blake2s(ascii((worker, channel.key)).encode()).digest(), default=None)
