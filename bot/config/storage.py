"""The store that the settings name."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from adapters.store.database.sqlite import FILE_NAME
from adapters.store.store import Store, open_store
from bot.config.live_settings import apply_changes
from bot.config.logs import warn_before_logging
from bot.config.settings import Settings
from core.errors import InputError


@asynccontextmanager
async def configured_store(settings: Settings, *, upgrade_record: bool = True) -> AsyncIterator[Store]:
    """What was saved in the dashboard, such as a lower budget, goes into `settings`: it binds every command.

    Messages that an earlier release stored are read into the record first, unless the caller has no use for it.
    """
    url = settings.database_url.get_secret_value() if settings.database_url else None
    async with open_store(settings.home, settings.rules, url=url) as store:
        await apply_changes(store, settings)
        if upgrade_record:
            await store.judges.read_again(_in_twentieths(settings))
        yield store


def _in_twentieths(settings: Settings) -> Callable[[int, int], None]:
    shown: set[int] = set()

    def show(done: int, total: int) -> None:
        if (percent := 20 * done // total * 5) not in shown:
            advice = "" if shown else f" of {total:,} entries. It is safe to stop; the next start goes on from there."
            warn_before_logging(__name__, f"upgrading the record: {percent}%{advice}", settings.log_format)
            shown.add(percent)

    return show


def require_store(settings: Settings) -> None:
    """Opening a store creates it, and an empty one would verify and back up without complaint."""
    try:
        is_there = bool(settings.database_url) or (settings.home / FILE_NAME).exists()
    except OSError as error:
        raise InputError(f"cannot look in {settings.home}: {error.strerror}") from None
    if not is_there:
        raise InputError(f"there is no store in {settings.home}: check ONRECORD_HOME, or see `onrecord import`")


def is_store_file(settings: Settings, path: Path) -> bool:
    return path.name.startswith(FILE_NAME) and path.parent.resolve() == settings.home.resolve()
