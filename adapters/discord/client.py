"""The connection to Discord: logging in, staying connected, and handing on what the gateway says."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from adapters.discord.permissions import SWITCHES
from core.errors import InputError

log = logging.getLogger(__name__)

# What a request can raise through no fault of ours.
REQUEST_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)

_API = Route.BASE
_GATEWAY = DiscordWebSocket.DEFAULT_GATEWAY
_INTENTS = discord.Intents(
    guilds=True, guild_messages=True, message_content=True, guild_reactions=True, guild_polls=True, voice_states=True
)
_BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN: in the Developer Portal, open your application, press Reset Token under Bot, "
    "and use the new token."
)
_NO_INTENT = (
    "Discord will not let the bot read messages: in the Developer Portal, open your application and turn on "
    "Message Content Intent under Bot, Privileged Gateway Intents."
)
_CLOSED_FOR_GOOD = {
    4004: _BAD_TOKEN,
    4011: "This Discord bot is in 2,500 servers or more, which needs sharding: give OnRecord its own application.",
}


class NoIntentError(InputError):
    """Message Content Intent is off in the Developer Portal."""


class Client(discord.Client):
    """Calls each observer's `on_EVENT` method at once, so that they all hear events in the gateway's order."""

    def __init__(self, *, api_url: str | None, gateway_url: str | None) -> None:
        # discord.py has no setting for these, so one process can speak to one Discord only.
        Route.BASE = api_url.rstrip("/") if api_url else _API
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway_url) if gateway_url else _GATEWAY
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=_INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            # A cached message is changed in place by its edit, perhaps before we have read its first wording.
            max_messages=None,
        )
        self.observers: list[object] = []

    @property
    def own_id(self) -> int:
        return self.user.id if self.user else 0

    @property
    def invitation(self) -> str:
        permissions = discord.Permissions(**dict.fromkeys(SWITCHES, True))
        return discord.utils.oauth_url(self.application_id or 0, permissions=permissions)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        if event in ("guild_available", "guild_join"):
            self._see_self_in(args[0])
        super().dispatch(event, *args, **kwargs)
        for observer in self.observers:
            if handle := getattr(observer, f"on_{event}", None):
                try:
                    handle(*args)
                except Exception:
                    log.exception("Could not take in Discord's %s event", event)

    def _see_self_in(self, guild: discord.Guild) -> None:
        """Permissions are worked out from the bot's own membership. Without it, go by what everyone may do."""
        if self.user and guild.get_member(self.user.id) is None:
            guild._add_member(discord.Member._from_client_user(user=self.user, guild=guild, state=self._connection))

    async def sign_in(self, token: str, *, persist: bool = True) -> None:
        """With `persist`, go on trying for as long as Discord is out of reach."""
        token = token.strip().removeprefix("Bot ")
        if not token or not token.isascii() or not token.isprintable():
            raise InputError(_BAD_TOKEN)
        try:
            await (_until_reached(lambda: self.login(token)) if persist else self.login(token))
        except discord.LoginFailure:
            raise InputError(_BAD_TOKEN) from None
        except discord.NotFound:
            raise InputError(f"There is no Discord API at {Route.BASE}: check ONRECORD_DISCORD_API_URL.") from None

    async def listen(self) -> None:
        """Stay on the gateway until cancelled."""
        try:
            await _until_reached(self._connect)
        except discord.PrivilegedIntentsRequired:
            raise NoIntentError(_NO_INTENT) from None
        except discord.ConnectionClosed as closed:
            if closed.code in _CLOSED_FOR_GOOD:
                raise InputError(_CLOSED_FOR_GOOD[closed.code]) from None
            raise

    async def _connect(self) -> None:
        try:
            await self.connect()
        except AttributeError:
            # If its very first connection fails, discord.py tries to resume on a socket that it never had.
            if self.ws:
                raise
            raise ConnectionError("the gateway does not answer") from None


async def _until_reached(attempt: Callable[[], Awaitable[None]]) -> None:
    pause = 1.0
    while True:
        try:
            return await attempt()
        except aiohttp.InvalidURL as error:
            raise InputError(f"{error.url} is not an address: check ONRECORD_DISCORD_API_URL.") from None
        except (discord.DiscordServerError, aiohttp.ClientError, OSError) as error:
            log.warning("Cannot reach Discord (%s); trying again in %.0f s", error, pause)
        await asyncio.sleep(pause)
        pause = min(pause * 2, 60.0)
