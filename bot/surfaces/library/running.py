"""Run the application's features from a program that is not asynchronous, or that has an event loop of its own."""

import asyncio
import warnings
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from bot.features.model_reader import ModelReader

T = TypeVar("T")


def run(model: str | None, feature: Callable[["ModelReader | None"], Awaitable[T]]) -> T:
    """A model brings in the settings, for its key, and the store, which keeps the spending that budgets limit."""
    notes: list[str] = []

    async def main() -> T:
        if model is None:
            return await feature(None)
        from bot.config.settings import read_settings
        from bot.config.storage import configured_store
        from bot.features.model_reader import ModelReader
        from bot.features.models import open_models

        settings = read_settings(cheap_model=model)
        async with configured_store(settings) as store, open_models(settings, store.account, per_meeting=False) as each:
            result = await feature(reader := ModelReader(each.reader()))
        notes.extend(reader.notes())
        return result

    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(asyncio.run, main()).result()
    for note in notes:
        warnings.warn(note, RuntimeWarning, stacklevel=2)
    return result
