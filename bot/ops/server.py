"""The HTTP server's life, and the platforms that exist only through it."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from fastapi import FastAPI

from adapters.store.store import Store
from bot.config.settings import Settings
from bot.ops.metrics import exposition
from bot.ops.service import keep_running
from bot.pipeline.pace import Pace
from bot.pipeline.service import Service
from bot.pipeline.tasks import in_background
from bot.pipeline.workers import Workers
from bot.surfaces.dashboard import mounting
from bot.surfaces.http.api.app import build_api
from bot.surfaces.http.platform import ApiPlatform
from bot.surfaces.http.server import Gateway, address_of, answering, bind
from bot.surfaces.http.webhooks import WebhookPace, configured_webhooks
from bot.surfaces.room.platform import RoomPlatform
from core.chat.platform import Platform

logger = logging.getLogger(__name__)


def local_platforms(settings: Settings, store: Store) -> list[Platform]:
    return [ApiPlatform(), *mounting.room_platforms(settings, store)]


@asynccontextmanager
async def open_server(service: Service) -> AsyncIterator[str]:
    """Listen, and run the local platforms and the webhooks. Gives the address, such as http://127.0.0.1:8760."""
    settings = service.settings
    webhooks = configured_webhooks(settings, service.store, WebhookPace())
    api, pages = build_api(service, partial(exposition, service)), FastAPI(openapi_url=None)
    mounting.mount(pages, service)
    # Any other has its own connection, which `bot.ops.running` keeps up.
    local = [platform for platform in service.platforms.values() if isinstance(platform, ApiPlatform | RoomPlatform)]
    with bind(settings.host, settings.port) as listener:
        address = address_of(listener)
        for webhook in webhooks:
            await webhook.subscribe()
        async with (
            in_background(*(keep_running(platform, service, Pace(), Workers()) for platform in local)),
            in_background(*(webhook.keep_telling() for webhook in webhooks)),
            pages.router.lifespan_context(pages),
            answering(listener, Gateway(settings, api, pages)),
        ):
            logger.info("listening on %s", address)
            mounting.announce(service, address)
            yield address
