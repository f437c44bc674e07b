"""The HTTP server's life, and the platforms that exist only through it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from fastapi import FastAPI

from adapters.store.store import Store
from bot.dashboard import mounting
from bot.server import health
from bot.server.door import Door
from bot.server.listening import address_of, answering, bind
from bot.server.operator_token import operator_token
from bot.server.refusals import Json, answer_errors_in_json
from bot.service.service import Service
from bot.settings import Settings
from core.chat.platform import Platform

logger = logging.getLogger(__name__)

# Each has its own connection, which `bot.service.running` keeps up.
_REMOTE = ("slack", "discord")


def local_platforms(settings: Settings, store: Store) -> list[Platform]:
    return [*mounting.room_platforms(settings, store)]


@asynccontextmanager
async def open_server(service: Service) -> AsyncIterator[str]:
    """Listen, and run the local platforms. Gives the address, such as http://127.0.0.1:8760."""
    settings = service.settings
    api = FastAPI(openapi_url=None, default_response_class=Json)
    api.state.service, api.state.token = service, operator_token(settings)
    api.include_router(health.router)
    answer_errors_in_json(api)
    pages = FastAPI(openapi_url=None)
    mounting.mount(pages, service)
    local = [platform for name, platform in service.platforms.items() if name not in _REMOTE]
    with bind(settings.host, settings.port) as listener:
        address = address_of(listener)
        async with (
            _running(local, service),
            pages.router.lifespan_context(pages),
            answering(listener, Door(settings, api, pages)),
        ):
            logger.info("listening on %s", address)
            mounting.announce(service, address)
            yield address


@asynccontextmanager
async def _running(platforms: Sequence[Platform], service: Service) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(_keep_running(platform, service)) for platform in platforms]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _keep_running(platform: Platform, service: Service) -> None:
    while True:
        try:
            await platform.run(service)
        except Exception:
            logger.exception("%s failed, and will be started again", platform.name)
        finally:
            await service.disconnected(platform.name)
        await asyncio.sleep(5)
