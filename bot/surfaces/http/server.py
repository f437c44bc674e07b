"""The socket, uvicorn on it, and what every request passes first: the Host check and the choice of application."""

import asyncio
import errno
import logging
import re
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from ipaddress import ip_address

import uvicorn
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bot.config.settings import Settings
from bot.surfaces.http.refusals import refusal
from core.errors import InputError

_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+))(?::\d{1,5})?")
logger = logging.getLogger(__name__)

_GRACE = 2.0  # seconds in which a request that is under way may still finish
_LONGEST_STOP = 3  # seconds, for a client that does not read its answer


def is_allowed_host(settings: Settings, host: str) -> bool:
    """`host` is as in a Host header. An address in figures is always allowed, since nobody can point it elsewhere."""
    parts = _HOST.fullmatch(host.lower())
    if parts is None:
        return False
    name = parts["six"] or parts["name"].removesuffix(".")
    try:
        ip_address(name)
    except ValueError:
        return name in ("localhost", settings.host.lower(), *settings.allowed_hosts)
    return True


class Gateway:
    """The API and the pages are applications apart, so that neither's middleware touches the other."""

    def __init__(self, settings: Settings, api: ASGIApp, pages: ASGIApp) -> None:
        self._settings = settings
        self._api = api
        self._pages = pages
        self._graces: dict[asyncio.Timeout, float] = {}
        self._is_closed = False

    def close(self) -> None:
        """End the event streams now, and other requests soon."""
        self._is_closed = True
        for deadline, grace in self._graces.items():
            deadline.reschedule(asyncio.get_running_loop().time() + grace)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if path != "/healthz" and not is_allowed_host(self._settings, Headers(scope=scope).get("host", "")):
            cause = "this server does not answer to that host name: add it to ONRECORD_ALLOWED_HOSTS"
            await refusal(421, cause)(scope, receive, send)
        else:
            is_api = path in ("/healthz", "/metrics", "/api") or path.startswith("/api/")
            await self._attend(self._api if is_api else self._pages, scope, receive, send)

    async def _attend(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        deadline = asyncio.timeout(_GRACE if self._is_closed else None)
        has_begun = is_stream = False

        async def watch(message: Message) -> None:
            nonlocal has_begun, is_stream
            if message["type"] == "http.response.start":
                has_begun = True
                if Headers(raw=message.get("headers", [])).get("content-type", "").startswith("text/event-stream"):
                    is_stream, self._graces[deadline] = True, 0
            await send(message)

        try:
            async with deadline:
                self._graces[deadline] = _GRACE
                await app(scope, receive, watch)
        except Exception:
            if not deadline.expired():
                logger.exception("a %s request failed", scope.get("method"))
            elif is_stream:
                await send({"type": "http.response.body"})
            elif not has_begun:
                await refusal(503, "OnRecord is stopping", {"Retry-After": "5"})(scope, receive, send)
        finally:
            self._graces.pop(deadline, None)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The signals are the bot's."""
        yield


def bind(host: str, port: int) -> socket.socket:
    try:
        places = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, place = min(places, key=lambda found: found[0] != socket.AF_INET)
        listener = socket.create_server(place, family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use on {host}: set ONRECORD_PORT to another") from None
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"cannot listen on {host}:{port} ({cause}): check ONRECORD_HOST and ONRECORD_PORT") from None
    # Connections inherit this. Without it, each answer's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """Where a browser on this machine finds it."""
    host, port, *_ = listener.getsockname()
    if ip_address(host).is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@asynccontextmanager
async def answering(listener: socket.socket, gateway: Gateway) -> AsyncIterator[None]:
    config = uvicorn.Config(
        gateway,
        interface="asgi3",
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # a query may hold a token or someone's words
        server_header=False,
        timeout_graceful_shutdown=_LONGEST_STOP,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        gateway.close()
        server.should_exit = True
        await serving
