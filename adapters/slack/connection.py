"""Socket Mode connections. The SDK would replace a lost one silently, but the bot must know when events were missed."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

import aiohttp
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.response import SocketModeResponse

from adapters.slack.api import SDK_LOG, Api, UnavailableError
from adapters.slack.installation import PLATFORM, socket_url
from adapters.slack.tasks import Tasks
from adapters.slack.translation.fields import number
from adapters.slack.workspace import Workspace

_PING_INTERVAL = 10
_HELLO_TIMEOUT = 9  # less than the pause after which the SDK would try the same, spent address again
_WATCH_INTERVAL = 0.1
_CLOSE_TIMEOUT = 2
_LINGER = 15
log = logging.getLogger(__name__)

T = TypeVar("T")

_LONGEST_PAUSE = 30
_HANDOVER_TIMEOUT = 8  # Slack gives about ten seconds' notice
_SHORTEST_LIFE = 1.0


class Connection(SocketModeClient):
    def __init__(self, app_api: Api, tasks: Tasks, handle: Callable[[dict[str, Any]], Awaitable[bool]]) -> None:
        super().__init__(
            app_api.client.token or "",
            SDK_LOG,
            app_api.client,
            auto_reconnect_enabled=False,
            ping_interval=_PING_INTERVAL,
        )
        self.proxy = app_api.client.proxy
        self._app_api = app_api
        self._tasks = tasks
        self._handle = handle
        self.others = 0  # how many more connections the app had when this one opened
        self._greeted = asyncio.Event()
        self._retiring = asyncio.Event()

    async def open(self) -> None:
        try:
            self.wss_uri = await socket_url(self._app_api)
            async with asyncio.timeout(_HELLO_TIMEOUT):
                await self.connect()  # type: ignore[no-untyped-call]
                await self._greeted.wait()
        except BaseException as error:
            await self.shut()
            if isinstance(error, TimeoutError):
                raise UnavailableError("Slack did not open a socket") from error
            raise

    async def ending(self) -> None:
        """Return when the connection is lost, or Slack gives notice that it will close it."""
        # The SDK has no callback for a connection that breaks without a closing frame.
        while await self.is_connected() and not self._retiring.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(_WATCH_INTERVAL):
                    await self._retiring.wait()

    async def linger(self) -> None:
        """Slack may still send events on a connection that has been replaced, until it closes it."""
        try:
            await asyncio.sleep(_LINGER)
        finally:
            await self.shut()

    async def shut(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSE_TIMEOUT):
                await self.disconnect()  # type: ignore[no-untyped-call]
        await self.close()  # type: ignore[no-untyped-call]

    async def run_message_listeners(self, message: dict[str, Any], raw_message: str) -> None:
        if message.get("type") == "hello":
            self.others = max(int(number(message, "num_connections")) - 1, 0)
            self._greeted.set()
        elif message.get("type") == "disconnect":
            self._retiring.set()
        elif message.get("envelope_id") and not self.closed:
            self._tasks.start(self._deliver(message))

    async def _deliver(self, envelope: dict[str, Any]) -> None:
        if await self._handle(envelope.get("payload") or {}):
            # If the socket has gone meanwhile Slack sends the event again, and a repeat is harmless.
            with suppress(ConnectionError, aiohttp.ClientError):
                await self.send_socket_mode_response(SocketModeResponse(envelope["envelope_id"]))


async def retry_until_reached(attempt: Callable[[], Awaitable[T]]) -> T:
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
        connection = await retry_until_reached(opened)
        try:
            if connection.others and not has_peers:
                log.warning(
                    "Slack counts %d other connection(s) for this app. If another copy of OnRecord is running, stop"
                    " it: Slack gives each event to only one.",
                    connection.others,
                )
            # With the socket already open, an invitation is either in this list or arrives as an event.
            await retry_until_reached(slack.membership.refresh_all)
            await slack.listener.connected(PLATFORM)
            while True:
                opened_at = time.monotonic()
                await connection.ending()
                if (successor := await _hand_over(connection, opened, opened_at)) is None:
                    break
                slack.tasks.start(connection.linger())
                connection = successor
            log.warning("Lost the connection to Slack.")
            await slack.listener.disconnected(PLATFORM)
        finally:
            await connection.shut()
        await asyncio.sleep(opened_at + _SHORTEST_LIFE - time.monotonic())


async def _hand_over(
    old: Connection, opened: Callable[[], Awaitable[Connection]], opened_at: float
) -> Connection | None:
    """Slack renews connections every few hours. If the new one is up before the old one closes, nothing is missed."""
    if not await old.is_connected():
        return None
    await asyncio.sleep(opened_at + _SHORTEST_LIFE - time.monotonic())
    try:
        async with asyncio.timeout(_HANDOVER_TIMEOUT):
            new = await opened()
    except (UnavailableError, TimeoutError):
        return None
    if await old.is_connected():
        return new
    await new.shut()
    return None
