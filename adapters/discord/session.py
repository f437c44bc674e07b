"""What the adapter's parts share while it runs. It tells the bot when the gateway is lost and when it returns."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from math import inf

import discord

from adapters.discord.client import REQUEST_ERRORS, Client
from adapters.discord.clock import Clock
from adapters.discord.discovery import Discovery
from adapters.discord.inbox import Inbox
from adapters.discord.people import People
from adapters.discord.rooms import PLATFORM, Rooms
from core.chat.cards import Card
from core.chat.platform import Listener
from core.chat.requests import Command, Press
from core.events import Gap

log = logging.getLogger(__name__)

_RECORDING_TIMEOUT = 10  # seconds


class Session:
    def __init__(self, client: Client, listener: Listener, listed: Collection[int]) -> None:
        self.client = client
        self.listener = listener
        self.clock = Clock()
        self.people = People()
        self.rooms = Rooms(client)
        self.inbox = Inbox(listener, self.clock)
        self.discovery = Discovery(client, listener, self.inbox, self.rooms, listed)
        self.live_since = inf  # from when every event has come as it happened
        self._connected = False
        self._loading: set[int] = set()
        self._explained = False
        self._down_since: dict[int, float] = {}

    async def answer(self, request: Command | Press) -> Card | None:
        """Put a request to the bot, once it has recorded all that was said before it."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_RECORDING_TIMEOUT):
                await self.inbox.reached()
                await self.inbox.recorded(request.channel)
        try:
            return await self.listener.answer(request)
        except Exception:
            log.exception("Could not answer a request in #%s", request.channel.label)
            return Card.saying("Something went wrong, and this was not answered. The bot's log has the cause.")

    def on_connect(self) -> None:
        """A new session, which replays nothing and sends its servers one by one."""
        self._loading = {guild.id for guild in self.client.guilds}
        self.clock.caught_up()
        self.live_since = self.clock.now()

    def on_ready(self) -> None:
        """The servers have loaded, or discord.py has given up waiting for the rest."""
        self._down_since = dict.fromkeys(self._loading, self.clock.now()) | self._down_since
        self._loading = set()
        if not self._explained:
            self._explained = True
            self.inbox.spawn(self._explain())
        # This can come after the connection that sent them was lost.
        if self.client.ws and self.client.ws.open:
            self.on_resumed()

    def on_resumed(self) -> None:
        self.clock.caught_up()
        if not self._connected and not self._loading:
            self._connected = True
            self.inbox.in_turn(self._report_return)

    def on_disconnect(self) -> None:
        self.clock.lost()
        if self._connected:
            self._connected = False
            self.inbox.in_turn(lambda: self.listener.disconnected(PLATFORM))

    def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._down_since.setdefault(guild.id, self.clock.stamp())

    def on_guild_available(self, guild: discord.Guild) -> None:
        if (since := self._down_since.pop(guild.id, None)) is not None:
            self._record_outage(guild, since)
        if guild.id in self._loading:
            self._loading.remove(guild.id)
            # discord.py would wait two seconds more, in case there is another.
            if not self._loading:
                self.on_ready()

    def _record_outage(self, guild: discord.Guild, since: float) -> None:
        """One server can be down while the gateway is up. That is a gap in its channels, not a loss of them all."""
        gap = Gap(at=since, until=self.clock.now(), reason="the Discord server was unavailable")
        connected = self._connected

        async def report() -> None:
            for channel in self.discovery.channels_in(guild):
                self.inbox.deliver(channel, [gap])
            if connected:
                await self._report_return()

        self.inbox.in_turn(report)

    async def _report_return(self) -> None:
        # What a resumed session replayed is on record before the bot asks what it missed.
        await self.inbox.recorded()
        await self.listener.connected(PLATFORM)

    async def _explain(self) -> None:
        if not self.client.guilds:
            log.warning("The Discord bot is in no server yet. Add it to one: %s", self.client.invitation)
        try:
            await self.discovery.explain_listed()
        except REQUEST_ERRORS as error:
            log.warning("Could not check the channels in ONRECORD_DISCORD_CHANNELS: %s", error)
