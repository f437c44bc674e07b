"""The HTTP server's life, and the platforms that exist only through it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from adapters.store.store import Store
from bot.service.service import Service
from bot.settings import Settings
from core.chat.platform import Platform


def local_platforms(settings: Settings, store: Store) -> list[Platform]:
    return []


@asynccontextmanager
async def open_server(service: Service) -> AsyncIterator[None]:
    """Listen, and run the local platforms."""
    yield
