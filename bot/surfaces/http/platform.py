"""The API as a platform, on which any program can hold a conversation."""

import asyncio
import re
from collections.abc import Sequence

from bot.features.scope import API_PLATFORM
from core.chat.cards import Card
from core.chat.platform import Destination, Listener, SendRefusedError
from core.errors import InputError
from core.events import Channel, Event, Person

PLATFORM = API_PLATFORM
CHANNEL_NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}"

_WORKSPACE = "local"
_LONGEST_NAME = 80


def api_channel(name: str) -> Channel | None:
    """From its name or its key. None for what can be neither, such as the key of a channel on Slack."""
    name = name.removeprefix(f"{PLATFORM}:{_WORKSPACE}:")
    if not re.fullmatch(CHANNEL_NAME, name):
        return None
    return Channel(platform=PLATFORM, workspace=_WORKSPACE, id=name.lower(), name=name.lower())


def api_person(name: str, *, bot: bool) -> Person:
    """A name is the same person in any case, as in a conversation file."""
    if not (name[:1].isalnum() and name.isprintable() and name == name.strip() and len(name) <= _LONGEST_NAME):
        raise InputError(f"a name starts with a letter or a digit, and has at most {_LONGEST_NAME} on one line")
    return Person(id=name.casefold(), name=name, bot=bot)


class ApiPlatform:
    """Implements `core.chat.platform.Platform`.

    It has no screen to keep in step: a reply is worked out from the findings whenever a caller asks for its message.
    So sending needs no work, and the tag serves as the handle.
    """

    name = PLATFORM

    async def run(self, listener: Listener) -> None:
        await listener.connected(self.name)
        await asyncio.Event().wait()

    def is_public(self, channel: Channel) -> bool:
        """To the operator, who gave out every token."""
        return True

    async def read_history(self, channel: Channel, *, since: float | None, known: Sequence[Event]) -> list[Event]:
        """Nothing can be missed: a message that was not recorded was not acknowledged either."""
        return []

    async def post(self, to: Destination, card: Card, *, tag: str) -> str:
        return tag

    async def find(self, to: Destination, *, tag: str, since: float) -> list[str]:
        return [tag]

    async def update(self, to: Destination, handle: str, card: Card, *, tag: str) -> None:
        return

    async def delete(self, to: Destination, handle: str) -> None:
        return

    async def whisper(self, to: Destination, person_id: str, card: Card) -> None:
        return

    async def unwhisper(self, to: Destination) -> None:
        return

    async def send_direct(self, workspace: str, person_id: str, card: Card) -> None:
        raise SendRefusedError("the API has no direct messages")

    async def can_read(self, channel: Channel, person_id: str) -> bool:
        """Tokens read channels here, and people do not."""
        return False

    async def is_moderator(self, channel: Channel, person_id: str) -> bool:
        return False

    async def time_zone(self, workspace: str, person_id: str) -> str | None:
        return None
