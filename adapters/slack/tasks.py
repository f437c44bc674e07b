"""Work that goes on after Slack has had its acknowledgement."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from adapters.slack.api import RefusedError, UnavailableError

log = logging.getLogger(__name__)


class Tasks:
    """Background tasks. One that fails is logged and takes nothing down with it."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[object]] = set()

    def start(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    async def stop(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, RefusedError | UnavailableError):
            log.warning("%s", error)
        elif error:
            log.error("Could not finish handling something from Slack", exc_info=error)
