"""A short connection to Discord that changes nothing, to see whether the bot is set up well."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from adapters.discord.client import REQUEST_ERRORS, Client
from adapters.discord.discovery import problem_with
from adapters.discord.platform import channel_id
from adapters.discord.rooms import Rooms


@asynccontextmanager
async def open_probe(token: str, *, api_url: str | None, gateway_url: str | None) -> AsyncIterator["Probe"]:
    """A bad token raises InputError, and a Discord that is out of reach ConnectionError."""
    async with Client(api_url=api_url, gateway_url=gateway_url) as client:
        probe = Probe(client)
        try:
            await client.sign_in(token, persist=False)
            yield probe
        except REQUEST_ERRORS as error:
            raise ConnectionError(str(error) or type(error).__name__) from None
        finally:
            await probe.close()


class Probe:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._loaded = asyncio.Event()
        self._listening: asyncio.Task[None] | None = None
        client.observers.append(self)

    @property
    def name(self) -> str:
        return self._client.user.name if self._client.user else ""

    @property
    def invitation(self) -> str:
        return self._client.invitation

    @property
    def diverts_commands(self) -> bool:
        """Whether Discord sends commands to a web address, and so not to the gateway."""
        return bool(self._client.application and self._client.application.interactions_endpoint_url)

    @property
    def servers(self) -> list[str]:
        return [guild.name or str(guild.id) for guild in self._client.guilds]

    async def connect(self) -> None:
        """Open the gateway with the intents that the bot uses. One that is off raises NoIntentError."""
        self._listening = asyncio.create_task(self._client.listen())
        self._listening.add_done_callback(lambda _: self._loaded.set())
        await self._loaded.wait()
        if self._listening.done():
            self._listening.result()

    async def problem_with(self, listed: str) -> str | None:
        return problem_with(await Rooms(self._client).get(channel_id(listed)))

    async def close(self) -> None:
        if self._listening:
            self._listening.cancel()
            await asyncio.gather(self._listening, return_exceptions=True)

    def on_ready(self) -> None:
        self._loaded.set()

    def on_guild_available(self, _: discord.Guild) -> None:
        # discord.py would wait two seconds more, in case there is another.
        if not any(guild.unavailable for guild in self._client.guilds):
            self._loaded.set()
