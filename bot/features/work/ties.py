"""What the settings tie to a channel, and what they keep from a check."""

from pathlib import Path

from adapters.checks.sandbox import Sandbox
from bot.config.misspellings import TOML_FILE
from bot.config.settings import ENV_FILE, Settings
from core.events import Channel
from core.report import is_called
from core.work.checks import Repository


def repository_of(settings: Settings, channel: Channel) -> Repository | None:
    tied = (each for each in settings.repositories if any(is_called(channel, name) for name in each.channels))
    return next(map(settings.repository, tied), None)


def sandbox_of(settings: Settings) -> Sandbox:
    secrets = (settings.home, ENV_FILE, TOML_FILE, settings.erasure_list)
    return Sandbox(
        secrets=[Path(each).absolute() for each in secrets if each],
        paths=[path.expanduser().absolute() for path in settings.check_paths],
        user=settings.check_user,
    )
