"""The store that the settings name."""

from contextlib import AbstractAsyncContextManager

from adapters.store.store import Store, open_store
from bot.settings import Settings


def configured_store(settings: Settings) -> AbstractAsyncContextManager[Store]:
    url = settings.database_url.get_secret_value() if settings.database_url else None
    return open_store(settings.home, settings.rules, url=url)
