"""The socket, and uvicorn on it in the bot's own event loop."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from ipaddress import ip_address

import uvicorn

from bot.surfaces.http.gateway import Gateway
from core.errors import InputError

_LONGEST_STOP = 3  # seconds, for a client that does not read its answer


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
async def answering(listener: socket.socket, door: Gateway) -> AsyncIterator[None]:
    config = uvicorn.Config(
        door,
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
        door.close()
        server.should_exit = True
        await serving
