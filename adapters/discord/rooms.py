"""Which of the bot's channels a Discord channel or thread belongs to."""

from dataclasses import dataclass

import discord
from cachetools import LRUCache

from adapters.discord.client import Client
from adapters.discord.permissions import Room
from core.events import Channel

PLATFORM = "discord"


@dataclass(frozen=True, slots=True)
class Place:
    """A public thread or a forum post is part of its parent's channel, and its id is that of its root message."""

    channel: Channel
    thread: str | None = None

    @property
    def room_id(self) -> int:
        return int(self.thread or self.channel.id)


def channel_of(room: Room) -> Channel:
    return Channel(platform=PLATFORM, workspace=str(room.guild.id), id=str(room.id), name=room.name)


def is_public_thread(room: Room) -> bool:
    return isinstance(room, discord.Thread) and not room.is_private()


def place_of(room: Room) -> Place:
    if not isinstance(room, discord.Thread) or room.is_private():
        return Place(channel_of(room))
    name = room.parent.name if room.parent else ""
    parent = Channel(platform=PLATFORM, workspace=str(room.guild.id), id=str(room.parent_id), name=name)
    return Place(parent, str(room.id))


class Rooms:
    def __init__(self, client: Client) -> None:
        self._client = client
        # discord.py forgets a thread when it is archived.
        self._archived: LRUCache[int, Room] = LRUCache(2_000)

    async def get(self, room_id: int) -> Room | None:
        """The room, or None where it is gone or hidden from the bot."""
        room = self._client.get_channel(room_id) or self._archived.get(room_id) or await self.fetch(room_id)
        if not isinstance(room, Room):
            return None
        if room.guild.unavailable:
            raise ConnectionError("the Discord server is not available yet")
        return None if isinstance(room, discord.Thread) and room.parent is None else room

    async def fetch(self, room_id: int) -> Room | None:
        """As `get`, but as Discord has it now."""
        self._archived.pop(room_id, None)
        try:
            room = await self._client.fetch_channel(room_id)
        except (discord.NotFound, discord.Forbidden):
            return None
        if not isinstance(room, Room):
            return None
        if isinstance(room, discord.Thread) and not room.guild.unavailable:
            self._archived[room_id] = room
        return room

    def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        self._archived.pop(deleted.thread_id, None)

    def on_connect(self) -> None:
        self._archived.clear()
