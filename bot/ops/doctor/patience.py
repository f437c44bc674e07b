"""No check may hang, or take the others down with it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from bot.config.logs import describe
from bot.ops.doctor.results import Diagnoses, Diagnosis, unanswered

T = TypeVar("T")

SECONDS = 20.0


async def collected(check: str, results: Diagnoses, *, seconds: float | None, if_stalled: str) -> list[Diagnosis]:
    found = []
    try:
        async with asyncio.timeout(seconds):
            async for result in results:
                found.append(result)
    except TimeoutError:
        found.append(unanswered(check, f"no answer in {seconds or 0:g} seconds", if_stalled))
    except Exception as error:
        found.append(unanswered(check, f"the check broke off ({describe(error)})", if_stalled))
    return found


async def apart(work: Callable[[], T]) -> T:
    """Unlike `asyncio.to_thread`, work that is stuck does not keep the process from ending."""
    outcome: Future[T] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)
