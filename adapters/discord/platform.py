"""Discord, as the bot sees it."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib import import_module

import discord

from adapters.discord import voters
from adapters.discord.calls import Calls
from adapters.discord.client import Client
from adapters.discord.clock import time_of
from adapters.discord.commands import Commands
from adapters.discord.history import deleted_among, read_history
from adapters.discord.live import Live
from adapters.discord.mentions import Mentions
from adapters.discord.messages import download, url_of
from adapters.discord.permissions import UNKNOWN_MEMBER, Room, lacking
from adapters.discord.rooms import PLATFORM
from adapters.discord.sending import Sender
from adapters.discord.session import Session
from core.chat.cards import Card
from core.chat.platform import Destination, Listener
from core.errors import InputError
from core.events import Channel, Event, Message, Person
from core.speech import Call, VoiceMessage


@dataclass(frozen=True, slots=True)
class _Parts:
    session: Session
    sender: Sender
    mentions: Mentions
    live: Live
    calls: Calls


class DiscordPlatform:
    name = PLATFORM

    def __init__(
        self, *, token: str, channels: Collection[str] = (), api_url: str | None = None, gateway_url: str | None = None
    ) -> None:
        self._token = token
        self._channels = channels
        self._api_url = api_url
        self._gateway_url = gateway_url
        self._running: _Parts | None = None

    async def run(self, listener: Listener) -> None:
        listed = [channel_id(text) for text in self._channels]
        async with Client(api_url=self._api_url, gateway_url=self._gateway_url) as client:
            await client.sign_in(self._token)
            session = Session(client, listener, listed)
            sender, calls, commands = Sender(session), Calls(session), Commands(session)
            mentions = Mentions(session, sender)
            live = Live(session, mentions)
            # The session comes last: it starts the catch-up, which needs the others to be up to date.
            client.observers += [
                session.rooms,
                session.people,
                session.discovery,
                live,
                calls,
                sender,
                commands,
                session,
            ]
            self._running = _Parts(session, sender, mentions, live, calls)
            try:
                session.inbox.spawn(commands.register())
                await client.listen()
            finally:
                self._running = None
                client.observers.clear()
                await session.inbox.close()

    async def read_history(self, channel: Channel, *, since: float | None, known: Sequence[Event]) -> list[Event]:
        parts = self._parts
        events = await read_history(parts.session, parts.mentions, channel, since=since, known=known)
        parts.live.remember([*known, *events])
        return events + parts.calls.catch_up(channel, since=since, known=known)

    async def deleted_among(self, channel: Channel, messages: Sequence[Message]) -> set[str]:
        return await deleted_among(self._parts.session, channel, messages)

    async def post(self, to: Destination, card: Card, *, tag: str) -> str:
        return await self._parts.sender.post(to, card, tag=tag)

    async def find(self, to: Destination, *, tag: str, since: float) -> list[str]:
        return await self._parts.sender.find(to, tag=tag, since=since)

    async def update(self, to: Destination, handle: str, card: Card, *, tag: str) -> None:
        await self._parts.sender.update(handle, card, tag=tag)

    async def delete(self, to: Destination, handle: str) -> None:
        await self._parts.sender.delete(handle)

    async def whisper(self, to: Destination, person_id: str, card: Card) -> None:
        """Discord shows a message to one person only in answer to their own command, so this leaves a reaction."""
        await self._parts.sender.whisper(to)

    async def unwhisper(self, to: Destination) -> None:
        await self._parts.sender.unwhisper(to)

    async def send_direct(self, workspace: str, person_id: str, card: Card) -> None:
        await self._parts.sender.send_direct(person_id, card)

    async def can_read(self, channel: Channel, person_id: str) -> bool:
        if not (found := await self._member_in(channel, person_id)):
            return False
        room, member = found
        if lacking(room, "read_message_history", member=member):
            return False
        if isinstance(room, discord.Thread) and not room.permissions_for(member).manage_threads:
            try:
                await room.fetch_member(member.id)
            except (discord.NotFound, discord.Forbidden):
                return False
        return True

    def is_public(self, channel: Channel) -> bool:
        """Whether @everyone can read its history. The only threads that are channels of ours are private ones."""
        known = self._running and channel.id.isdecimal() and self._running.session.client.get_channel(int(channel.id))
        if not isinstance(known, discord.abc.GuildChannel):
            return False
        held = known.permissions_for(known.guild.default_role)
        return held.view_channel and held.read_message_history

    async def is_moderator(self, channel: Channel, person_id: str) -> bool:
        if not (found := await self._member_in(channel, person_id)):
            return False
        room, member = found
        held = room.permissions_for(member)
        return held.administrator or held.manage_channels or held.manage_messages

    def posted_as(self, channel: Channel, handle: str) -> tuple[str, float, str]:
        room_id, message_id = map(int, handle.split("/"))
        return str(message_id), time_of(message_id), url_of(channel.workspace, room_id, message_id)

    async def people_called(self, channel: Channel, names: Sequence[str]) -> list[list[list[Person]]]:
        client = self._parts.session.client
        guild = client.get_guild(int(channel.workspace))
        return [await voters.people_called(client, guild, name) if guild else [] for name in names]

    async def time_zone(self, workspace: str, person_id: str) -> str | None:
        """Discord does not know it."""
        return None

    async def download(self, clip: VoiceMessage, *, most_bytes: int) -> bytes:
        return await download(clip, most_bytes)

    async def call_of(self, channel: Channel, person_id: str, *, thread: str | None) -> Call:
        # The decoders load only now, and beside the event loop.
        await asyncio.to_thread(import_module, "adapters.discord.voice.call")
        from adapters.discord.voice.call import call_of

        parts = self._parts
        return await call_of(parts.session, parts.sender, parts.calls, channel, person_id=person_id, thread=thread)

    @property
    def _parts(self) -> _Parts:
        if self._running is None:
            raise ConnectionError("not connected to Discord")
        return self._running

    async def _member_in(self, channel: Channel, person_id: str) -> tuple[Room, discord.Member] | None:
        """Asked anew each time: without the members intent we never hear that someone lost a role."""
        room = await self._parts.session.rooms.get(int(channel.id))
        if room is None or not person_id.isdecimal():
            return None
        try:
            return room, await room.guild.fetch_member(int(person_id))
        except discord.NotFound as error:
            # Any other 404 is not Discord's word on the member, as when a proxy passes on only some routes.
            asker = None if error.code == UNKNOWN_MEMBER else self._parts.session.people.asker(room.guild, person_id)
            return (room, asker) if asker else None


def channel_id(text: str) -> int:
    text = text.strip()
    if not (text.isascii() and text.isdecimal() and len(text) <= 20):
        raise InputError(
            f"ONRECORD_DISCORD_CHANNELS holds {text[:40]!r}, which is not a channel id: turn on Developer Mode in "
            "Discord, right-click the channel and choose Copy Channel ID."
        )
    return int(text)
