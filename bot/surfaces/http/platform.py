"""The API as a platform, on which any program can hold a conversation."""

import re

from bot.features.scope import API_PLATFORM
from bot.pipeline.local_platform import LocalPlatform
from core.errors import InputError
from core.events import Channel, Person

CHANNEL_NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}"

_WORKSPACE = "local"
_LONGEST_NAME = 80


def api_channel(name: str) -> Channel | None:
    """From its name or its key. None for what can be neither, such as the key of a channel on Slack."""
    name = name.removeprefix(f"{API_PLATFORM}:{_WORKSPACE}:")
    if not re.fullmatch(CHANNEL_NAME, name):
        return None
    return Channel(platform=API_PLATFORM, workspace=_WORKSPACE, id=name.lower(), name=name.lower())


def api_person(name: str, *, bot: bool) -> Person:
    """A name is the same person in any case, as in a conversation file."""
    if not (name[:1].isalnum() and name.isprintable() and name == name.strip() and len(name) <= _LONGEST_NAME):
        raise InputError(f"a name starts with a letter or a digit, and has at most {_LONGEST_NAME} on one line")
    return Person(id=name.casefold(), name=name, bot=bot)


class ApiPlatform(LocalPlatform):
    """It sends nothing: a reply is worked out from the findings whenever a caller asks for its message."""

    name = API_PLATFORM

    def is_public(self, channel: Channel) -> bool:
        """To the operator, who gave out every token."""
        return True
