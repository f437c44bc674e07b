"""The settings that the operator changes while it runs."""

import logging
from collections.abc import Collection, Mapping
from functools import cache
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError

from adapters.store.store import Store
from bot.config.settings import Settings

logger = logging.getLogger(__name__)

# None of these is a secret, and the code that uses each reads it anew every time.
CHANGEABLE = (
    "mode",
    "bot_mode",
    "replies_per_hour",
    "min_sources",
    "max_searches",
    "web_cache_hours",
    "credible_domains",
    "extra_domains",
    "cheap_model",
    "web_model",
    "panel",
    "prices",
    "daily_budget",
    "meeting_budget",
)


class RefusedChangesError(Exception):
    def __init__(self, causes: dict[str, str]) -> None:
        self.causes = causes  # by the setting's name


async def apply_changes(store: Store, settings: Settings) -> None:
    """Bring `settings` up to date, in place, with what was saved in the dashboard."""
    saved = await store.setting_changes.all()
    wanted = {}
    for name in saved.keys() & CHANGEABLE:
        try:
            wanted[name] = _checked(settings, name, saved[name])
        except ValueError as error:
            _warn_once(name, str(error))

    for name in settings.overridden.keys() - wanted.keys():
        setattr(settings, name, settings.overridden.pop(name))
    for name, value in wanted.items():
        settings.overridden.setdefault(name, getattr(settings, name))
        setattr(settings, name, value)


async def save_changes(
    store: Store, settings: Settings, changes: Mapping[str, object], *, undone: Collection[str] = ()
) -> None:
    """All of them or none. One that is changed to its configured value follows the configuration again."""
    values, causes = {}, {}
    for name, value in changes.items():
        try:
            values[name] = _checked(settings, name, value)
        except ValueError as error:
            causes[name] = str(error)
    if causes:
        raise RefusedChangesError(causes)
    back = {name for name, value in values.items() if value == configured(settings, name)} | set(undone)
    kept = {name: _type_of(name).dump_python(values[name], mode="json") for name in values.keys() - back}
    await store.setting_changes.save(kept, undone=back)
    await apply_changes(store, settings)
    logger.info("changed in the dashboard: %s", ", ".join(sorted({*kept, *back})))


def configured(settings: Settings, name: str) -> Any:
    return settings.overridden.get(name, getattr(settings, name))


def _checked(settings: Settings, name: str, value: object) -> Any:
    if name not in CHANGEABLE:
        raise ValueError("cannot be changed while OnRecord runs")
    if name in settings.flags:
        raise ValueError("is set by a flag of this command, and flags win")
    try:
        checked = _type_of(name).validate_python(value)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["type"] == "string_pattern_mismatch":
            raise ValueError("should be one name, without spaces or @") from None
        raise ValueError(problem["msg"].removeprefix("Input ").removeprefix("Value error, ")) from None
    # With this the bot would refuse to start, and then there is no dashboard in which to undo it.
    if name == "cheap_model" and settings.reader and not (settings.anthropic_api_key or "@" in checked):
        raise ValueError("reads messages, so without ANTHROPIC_API_KEY it should be NAME@ADDRESS")
    return checked


@cache
def _type_of(name: str) -> TypeAdapter[Any]:
    field = Settings.model_fields[name]
    annotation: Any = Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation
    return TypeAdapter(annotation)


@cache
def _warn_once(name: str, cause: str) -> None:
    logger.warning("the dashboard's value of %s is not used: it %s", name, cause)
