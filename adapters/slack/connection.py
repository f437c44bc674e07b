"""One Socket Mode connection. The SDK would replace a lost one in silence, and the bot has to know."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import aiohttp
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.response import SocketModeResponse

from adapters.slack.api import SDK_LOG, Api, UnavailableError
from adapters.slack.installation import socket_url
from adapters.slack.tasks import Tasks
from adapters.slack.translation.fields import number

_PING_INTERVAL = 10
_HELLO_TIMEOUT = 9  # less than the pause after which the SDK would try the same, spent address again
_WATCH_INTERVAL = 0.1
_CLOSE_TIMEOUT = 2
_LINGER = 15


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
