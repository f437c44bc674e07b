"""Tells the bot which channels it can read, as that changes."""

import logging
from collections.abc import Collection

import discord

from adapters.discord.client import Client
from adapters.discord.inbox import Inbox
from adapters.discord.permissions import Room, how_to_grant, lacking, wanted_in
from adapters.discord.rooms import Place, Rooms, channel_of, is_public_thread, place_of
from core.chat.platform import Listener
from core.events import Channel

log = logging.getLogger(__name__)


def problem_with(listed: Room | None) -> str | None:
    if listed is None:
        return (
            "the bot sees no text, voice or forum channel with that id. Check the id, that the bot was added "
            "to that server, and that it has View Channel there."
        )
    if is_public_thread(listed):
        return f"that is a thread. List its channel, {place_of(listed).channel.id}, instead."
    missing = lacking(listed, *wanted_in(listed))
    return how_to_grant(listed, missing) if missing else None


class Discovery:
    def __init__(self, client: Client, listener: Listener, inbox: Inbox, rooms: Rooms, listed: Collection[int]) -> None:
        self._client = client
        self._listener = listener
        self._inbox = inbox
        self._rooms = rooms
        self._listed = listed
        self._readable: dict[int, Channel] = {}
        self._parents: dict[int, int] = {}  # of the private threads among them

    def channels_in(self, guild: discord.Guild) -> list[Channel]:
        return [channel for channel in self._readable.values() if channel.workspace == str(guild.id)]

    def can_read(self, room: Room) -> bool:
        if room.guild.unavailable or (isinstance(room, discord.Thread) and room.parent is None):
            return False
        # Manage Threads shows the bot every private thread, but it stays out of those to which nobody added it.
        if isinstance(room, discord.Thread) and room.is_private() and not (room.me or room.id in self._readable):
            return False
        return not lacking(room)

    async def place(self, room_id: int) -> Place | None:
        """Where events of that room belong, once the bot has been told of the channel; None if it is not to read it."""
        room = await self._rooms.get(room_id)
        if room is None or not self.can_read(room):
            return None
        await self._consider(room)
        return place_of(room)

    async def explain_listed(self) -> None:
        """Say what is wrong with each channel that the settings name."""
        for room_id in self._listed:
            if problem := problem_with(await self._rooms.get(room_id)):
                log.warning("ONRECORD_DISCORD_CHANNELS lists %d: %s", room_id, problem)

    def scan(self, guild: discord.Guild) -> None:
        self._inbox.in_turn(lambda: self._scan(guild.id))

    on_guild_available = on_guild_join = on_guild_remove = scan

    def on_guild_channel_create(self, changed: discord.abc.GuildChannel | discord.Thread | discord.Role) -> None:
        self.scan(changed.guild)

    on_guild_channel_delete = on_guild_role_delete = on_guild_channel_create

    def on_guild_channel_update(self, _before: object, after: discord.abc.GuildChannel | discord.Role) -> None:
        self.scan(after.guild)

    on_guild_role_update = on_guild_channel_update

    def on_member_update(self, _before: discord.Member, after: discord.Member) -> None:
        if after.id == self._client.own_id:
            self.scan(after.guild)

    def on_thread_join(self, thread: discord.Thread) -> None:
        if thread.is_private():
            self.scan(thread.guild)

    on_thread_create = on_thread_join

    def on_thread_remove(self, thread: discord.Thread) -> None:
        thread.me = None  # discord.py leaves it set
        self._inbox.in_turn(lambda: self._drop(thread.id))

    def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        self._inbox.in_turn(lambda: self._drop(deleted.thread_id))

    async def _scan(self, guild_id: int) -> None:
        guild = self._client.get_guild(guild_id)
        if guild and guild.unavailable:
            return
        rooms = [*guild.channels, *guild.threads] if guild else []
        readable = {room.id: room for room in rooms if isinstance(room, Room) and self.can_read(room)}
        for room_id, channel in list(self._readable.items()):
            # An archived private thread is not listed, but is still there for as long as its parent is.
            if channel.workspace == str(guild_id) and self._parents.get(room_id, room_id) not in readable:
                await self._drop(room_id)
        for room in readable.values():
            await self._consider(room)

    async def _consider(self, room: Room) -> None:
        parent = room.parent if isinstance(room, discord.Thread) else None
        if parent:
            await self._consider(parent)
        told = self._readable.get(room.id)
        if is_public_thread(room) or (told and told.name == room.name):
            return
        channel = channel_of(room)
        await self._listener.discovered(
            channel, switch_on=room.id in self._listed, parent=channel_of(parent) if parent else None
        )
        self._readable[room.id] = channel
        if parent:
            self._parents[room.id] = parent.id

    async def _drop(self, room_id: int) -> None:
        self._parents.pop(room_id, None)
        if channel := self._readable.pop(room_id, None):
            await self._inbox.recorded(channel)
            await self._listener.removed(channel)
