"""Discord's refusals, as errors that say what to do about them."""

from collections.abc import Iterator
from contextlib import contextmanager

import discord

from adapters.discord.permissions import Room, how_to_grant, lacking
from core.chat.platform import SendRefusedError

UNKNOWN_CHANNEL = 10003
UNKNOWN_MEMBER = 10007
UNKNOWN_MESSAGE = 10008
THREAD_ARCHIVED = 50083
THREAD_EXISTS = 160004
THREAD_LOCKED = 160005

_REASONS = {
    UNKNOWN_CHANNEL: "The channel or thread no longer exists.",
    UNKNOWN_MESSAGE: "The message no longer exists.",
    40067: "The forum requires a tag on every post: turn that off in its settings.",
    50001: "The bot lacks View Channel there: allow it under Edit Channel, Permissions.",
    50007: "That person does not accept direct messages from this server.",
    THREAD_LOCKED: "The thread is locked: unlock it, or allow the bot Manage Threads.",
}


def require(room: Room, *needed: str) -> None:
    """Asking without the permission would count towards Discord's ban on repeated refusals."""
    if missing := lacking(room, *needed):
        raise SendRefusedError(how_to_grant(room, missing))


@contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except discord.HTTPException as error:
        if error.status == 429 or error.status >= 500:
            raise
        raise SendRefusedError(_REASONS.get(error.code) or f"Discord refused: {error.text or error.status}") from error
