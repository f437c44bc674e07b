"""The base of the platforms that live in this process: the API, the room and the demo."""

import asyncio
from collections.abc import Sequence

from core.chat.cards import Card
from core.chat.platform import Destination, Listener, SendRefusedError
from core.events import Channel, Event


class LocalPlatform:
    """Implements `core.chat.platform.Platform`, showing nothing. A post's tag serves as its handle."""

    name: str

    async def run(self, listener: Listener) -> None:
        await listener.connected(self.name)
        await asyncio.Event().wait()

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
        raise SendRefusedError("there are no direct messages here")

    async def can_read(self, channel: Channel, person_id: str) -> bool:

        return False

    async def is_moderator(self, channel: Channel, person_id: str) -> bool:
        return False

    async def time_zone(self, workspace: str, person_id: str) -> str | None:
        return None
