"""The store that the settings name."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from adapters.store.store import Store, open_store
from bot.config.live_settings import apply_changes
from bot.config.settings import Settings


@asynccontextmanager
async def configured_store(settings: Settings) -> AsyncIterator[Store]:
    """What was saved in the dashboard, such as a lower budget, goes into `settings`: it binds every command."""
    url = settings.database_url.get_secret_value() if settings.database_url else None
    async with open_store(settings.home, settings.rules, url=url) as store:
        await apply_changes(store, settings)
        yield store
