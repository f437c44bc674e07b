"""The HTTP server's life, and the platforms that exist only through it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine, Iterable
from contextlib import asynccontextmanager

from fastapi import FastAPI

from adapters.store.store import Store
from bot.config.settings import Settings
from bot.ops.service import Service
from bot.surfaces.dashboard import mounting
from bot.surfaces.http.api.app import build_api
from bot.surfaces.http.feed import Feed
from bot.surfaces.http.gateway import Gateway
from bot.surfaces.http.listening import address_of, answering, bind
from bot.surfaces.http.platform import ApiPlatform
from bot.surfaces.http.webhooks import WebhookPace, configured_webhooks
from core.chat.platform import Platform

logger = logging.getLogger(__name__)

# Each has its own connection, which `bot.ops.running` keeps up.
_REMOTE = ("slack", "discord")
_RESTART_AFTER = 5  # seconds


def local_platforms(settings: Settings, store: Store) -> list[Platform]:
    return [ApiPlatform(), *mounting.room_platforms(settings, store)]


@asynccontextmanager
async def open_server(service: Service) -> AsyncIterator[str]:
    """Listen, and run the local platforms and the webhooks. Gives the address, such as http://127.0.0.1:8760."""
    settings, database = service.settings, service.store.database
    feed = Feed(database)
    webhooks = configured_webhooks(settings, database, feed, WebhookPace())
    api, pages = build_api(service, feed), FastAPI(openapi_url=None)
    mounting.mount(pages, service)
    local = [platform for name, platform in service.platforms.items() if name not in _REMOTE]
    with bind(settings.host, settings.port) as listener:
        address = address_of(listener)
        for webhook in webhooks:
            await webhook.subscribe()
        async with (
            _running(_keep_running(platform, service) for platform in local),
            _running(webhook.keep_telling() for webhook in webhooks),
            pages.router.lifespan_context(pages),
            answering(listener, Gateway(settings, api, pages)),
        ):
            logger.info("listening on %s", address)
            mounting.announce(service, address)
            yield address


@asynccontextmanager
async def _running(routines: Iterable[Coroutine[None, None, None]]) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(pipeline) for pipeline in routines]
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
        await asyncio.sleep(_RESTART_AFTER)
