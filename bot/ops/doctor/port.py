"""The HTTP server's port."""

import aiohttp

from bot.config.settings import Settings
from bot.ops.doctor.results import Results, ok, refused
from bot.surfaces.http.listening import bind
from core.errors import InputError

_ON_THIS_MACHINE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


async def check_port(settings: Settings) -> Results:
    try:
        bind(settings.host, settings.port).close()
        yield ok("http.port", f"port {settings.port} is free on {settings.host}")
    except InputError as error:
        if "is in use" in str(error) and await _is_healthy(settings):
            yield ok("http.port", f"a healthy server is running on port {settings.port}")
        else:
            yield refused("http.port", error)


async def _is_healthy(settings: Settings) -> bool:
    host = _ON_THIS_MACHINE.get(settings.host, settings.host)
    url = f"http://{f'[{host}]' if ':' in host else host}:{settings.port}/healthz"
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(5)) as session,
            session.get(url, allow_redirects=False) as response,
        ):
            return bool(await response.json() == {"status": "ok"})
    except (aiohttp.ClientError, TimeoutError, ValueError):
        return False
