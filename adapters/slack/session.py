"""Staying connected, and telling the bot of every stretch in which events may have been lost."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from adapters.slack.api import UnavailableError
from adapters.slack.connection import Connection
from adapters.slack.installation import PLATFORM
from adapters.slack.workspace import Workspace

log = logging.getLogger(__name__)

T = TypeVar("T")

_LONGEST_PAUSE = 30
_HANDOVER_TIMEOUT = 8  # Slack gives about ten seconds' notice
_SHORTEST_LIFE = 1.0


async def persist(attempt: Callable[[], Awaitable[T]]) -> T:
    """Try for as long as Slack is out of reach."""
    pause = 1
    while True:
        try:
            return await attempt()
        except UnavailableError as error:
            log.warning("%s. Trying again in %d s.", error, pause)
        await asyncio.sleep(pause)
        pause = min(pause * 2, _LONGEST_PAUSE)


async def stay_connected(slack: Workspace, connect: Callable[[], Connection], *, has_peers: bool) -> None:
    async def opened() -> Connection:
        connection = connect()
        await connection.open()
        return connection

    while True:
        connection = await persist(opened)
        try:
            if connection.others and not has_peers:
                log.warning(
                    "Slack counts %d other connection(s) for this app. If another copy of OnRecord is running, stop"
                    " it: Slack gives each event to only one.",
                    connection.others,
                )
            # With the socket already open, an invitation is either in this list or arrives as an event.
            await persist(slack.membership.refresh_all)
            await slack.listener.connected(PLATFORM)
            while True:
                born = time.monotonic()
                await connection.ending()
                if (successor := await _hand_over(connection, opened, born)) is None:
                    break
                slack.tasks.start(connection.linger())
                connection = successor
            log.warning("Lost the connection to Slack.")
            await slack.listener.disconnected(PLATFORM)
        finally:
            await connection.shut()
        await asyncio.sleep(born + _SHORTEST_LIFE - time.monotonic())


async def _hand_over(old: Connection, opened: Callable[[], Awaitable[Connection]], born: float) -> Connection | None:
    """Slack renews connections every few hours. If the new one is up before the old one closes, nothing is missed."""
    if not await old.is_connected():
        return None
    await asyncio.sleep(born + _SHORTEST_LIFE - time.monotonic())
    try:
        async with asyncio.timeout(_HANDOVER_TIMEOUT):
            new = await opened()
    except (UnavailableError, TimeoutError):
        return None
    if await old.is_connected():
        return new
    await new.shut()
    return None
