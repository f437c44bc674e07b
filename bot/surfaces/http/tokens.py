"""The operator's token, which opens the whole API and the dashboard, and the slowing of those who guess tokens."""

import asyncio
import hmac
import logging
import os
import secrets
import tempfile
from collections.abc import MutableMapping
from contextlib import suppress
from pathlib import Path

from cachetools import TTLCache
from starlette.types import Scope

from bot.config.settings import Settings
from core.errors import InputError

FILE_NAME = "operator.token"
_SHORTEST = 32
logger = logging.getLogger(__name__)

FREE_TRIES = 10
DELAY = 1.0  # seconds
RETRY_AFTER = {"Retry-After": "60"}
TOO_MANY = "too many wrong tokens came from this address: try again in a minute"


def operator_token(settings: Settings) -> str:
    """The one in the settings, or else the one in the data folder, which is made when first asked for."""
    if settings.operator_token:
        return settings.operator_token.get_secret_value()
    path = settings.home / FILE_NAME
    try:
        if not path.exists():
            _make(path)
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
        token = path.read_text(encoding="ascii", errors="replace").strip()
    except OSError as error:
        raise InputError(f"cannot keep the operator's token in {path}: {error.strerror}") from None
    if len(token) < _SHORTEST or not token.isascii():
        raise InputError(f"{path} does not hold a token: delete it, and a new one is made")
    return token


def is_same_token(given: str, token: str) -> bool:
    """In a time that does not tell how much of it was right."""
    return hmac.compare_digest(given.encode(errors="replace"), token.encode())


def _make(path: Path) -> None:
    """Linked into place once whole, so that a crash leaves no half of it and two processes agree on one."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=f".{FILE_NAME}-") as draft:
        draft.write(f"onr_{secrets.token_hex(24)}\n")
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            path.hardlink_to(draft.name)


class Failures:
    """A right token is never held up, since behind a proxy every client has the same address."""

    def __init__(self, surface: str) -> None:
        self._surface = surface
        self._counts: MutableMapping[str, int] = TTLCache(maxsize=10_000, ttl=60)

    async def is_one_too_many(self, scope: Scope) -> bool:
        """Count a failure. An address starts afresh after a minute without any."""
        address = (scope.get("client") or ("an unknown address",))[0]
        count = self._counts[address] = self._counts.get(address, 0) + 1
        if count <= FREE_TRIES or count % 100 == 0:
            logger.warning("a wrong token for %s came from %.60r (%d in a row)", self._surface, address, count)
        if count > FREE_TRIES:
            await asyncio.sleep(DELAY)
        return count > FREE_TRIES
