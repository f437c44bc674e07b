"""What the settings tie to a channel, and what they keep from a check."""

import logging
from functools import cache
from pathlib import Path

from adapters.checks.sandbox import Sandbox
from bot.config.misspellings import TOML_FILE
from bot.config.settings import ENV_FILE, Settings
from core.events import Channel
from core.report import is_called
from core.work.checks import Repository

logger = logging.getLogger(__name__)

# Members name the channels there, so a name would show a check's output to whoever took it.
_NAMED_BY_MEMBERS = ("slack", "discord")


def repository_of(settings: Settings, channel: Channel) -> Repository | None:
    tied = (each for each in settings.repositories if any(_ties(channel, name) for name in each.channels))
    return next(map(settings.repository, tied), None)


def _ties(channel: Channel, name: str) -> bool:
    if channel.platform not in _NAMED_BY_MEMBERS or name in (channel.id, channel.key):
        return is_called(channel, name)
    if is_called(channel, name):
        _warn_once(name, channel.key)
    return False


@cache
def _warn_once(name: str, key: str) -> None:
    logger.warning("%r in `repositories` ties no channel on Slack or Discord: if you mean %s, list that key", name, key)


def sandbox_of(settings: Settings) -> Sandbox:
    secrets = (settings.home, ENV_FILE, TOML_FILE, settings.erasure_list)
    return Sandbox(
        secrets=[Path(each).absolute() for each in secrets if each],
        paths=[path.expanduser().absolute() for path in settings.check_paths],
        user=settings.check_user,
    )
