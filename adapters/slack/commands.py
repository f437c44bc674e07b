"""Telling a command said to the bot from a message that merely mentions it."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from adapters.slack.installation import Installation
from adapters.slack.translation.fields import Record, string
from core.chat.requests import CommandSpec

_PUNCTUATION = ".,:;!?"
_NEAR_MISS = 0.7


def command_said(message: Record, me: Installation, commands: Sequence[CommandSpec]) -> str | None:
    """What follows the mention, still in Slack's markup, if the message is a command."""
    # A private answer would never reach another bot, so what bots say is always just a message.
    if string(message, "bot_id") or string(message, "subtype") not in ("", "thread_broadcast"):
        return None
    mention = re.match(rf"\s*<@{re.escape(me.user_id)}(?:\|[^>]*)?>[\s{_PUNCTUATION}]*", string(message, "text"))
    if mention is None:
        return None
    said = mention.string[mention.end() :]
    name, argument = split_command(said)
    known = ["tally", *(command.name for command in commands)]
    if not said or name.lower() in known:
        return said
    return said if not argument and get_close_matches(name.lower(), known, n=1, cutoff=_NEAR_MISS) else None


def split_command(said: str) -> tuple[str, str]:
    name, argument, *_ = [*said.split(maxsplit=1), "", ""]
    return name.rstrip(_PUNCTUATION), argument.strip()
