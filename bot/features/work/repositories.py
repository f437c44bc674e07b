"""Which repository a channel is tied to, and how a check is run on it."""

import logging
from functools import cache
from hashlib import blake2s
from pathlib import Path

from adapters.checks.mirror import Mirror
from adapters.checks.sandbox import Sandbox
from adapters.checks.trial import Tree, in_sandbox
from adapters.files.conversation import FILE_PLATFORM
from bot.config.misspellings import TOML_FILE
from bot.config.settings import ENV_FILE, Settings
from bot.features.demo import MAIN
from bot.features.scope import API_PLATFORM
from core.events import Channel
from core.report import is_called
from core.witnesses.record import NO_CHANNEL
from core.work.checks import Check, Repository, Run

_SANDBOX_VERSION = 2  # raise it when stored results may no longer hold

logger = logging.getLogger(__name__)

# On any other platform members name the channels, so a name would show a check's output to whoever took it.
_NAMED_BY_THE_OPERATOR = (API_PLATFORM, MAIN.platform, FILE_PLATFORM, NO_CHANNEL.platform)


def repository_of(settings: Settings, channel: Channel) -> Repository | None:
    tied = (each for each in settings.repositories if any(_ties(channel, name) for name in each.channels))
    return next(map(settings.repository, tied), None)


def _ties(channel: Channel, name: str) -> bool:
    if channel.platform in _NAMED_BY_THE_OPERATOR or name in (channel.id, channel.key):
        return is_called(channel, name)
    if is_called(channel, name):
        _warn_once(name, channel.key)
    return False


@cache
def _warn_once(name: str, key: str) -> None:
    logger.warning("%r in `repositories` ties no channel on Slack or Discord: if you mean %s, list that key", name, key)


def key_of(check: Check, sandbox: Sandbox, *more: str) -> str:
    """A change to how a check runs makes it another check."""
    how = (check.run, check.prepare, float(check.seconds), check.network, sandbox.user, *map(str, sandbox.paths))
    return blake2s(ascii((*more, how, _SANDBOX_VERSION)).encode()).hexdigest()


async def run_on(check: Check, commit: str, repository: Repository, settings: Settings) -> Run:
    """A pass is noted, as proof that the sandbox has all that the check needs."""
    mirror, sandbox = Mirror(repository, settings.home), sandbox_of(settings)
    near = [path for path in (Path(repository.source), *sandbox.paths) if path.is_absolute()]
    run = await in_sandbox(check, await Tree.of_commit(mirror, commit, near), sandbox)
    if run.passed:
        mirror.proof(key_of(check, sandbox)).touch()
    return run


def sandbox_of(settings: Settings) -> Sandbox:
    secrets = (settings.home, ENV_FILE, TOML_FILE, settings.erasure_list)
    return Sandbox(
        secrets=[Path(each).absolute() for each in secrets if each],
        paths=[path.expanduser().absolute() for path in settings.check_paths],
        user=settings.check_user,
    )
