"""Opening a store makes one where there is none, and an empty store would verify and back up without complaint."""

from adapters.store.database.sqlite import FILE_NAME
from bot.config.settings import Settings
from core.errors import InputError


def require_store(settings: Settings) -> None:
    try:
        is_there = bool(settings.database_url) or (settings.home / FILE_NAME).exists()
    except OSError as error:
        raise InputError(f"cannot look in {settings.home}: {error.strerror}") from None
    if not is_there:
        raise InputError(f"there is no store in {settings.home}: check ONRECORD_HOME, or see `onrecord import`")
