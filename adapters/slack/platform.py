"""Slack, as the bot sees it."""

import asyncio
from collections.abc import Collection, Sequence
from functools import partial

from adapters.slack import access, clips, deletions
from adapters.slack.api import Api
from adapters.slack.backfill import Backfill
from adapters.slack.connection import Connection, retry_until_reached, stay_connected
from adapters.slack.installation import PLATFORM, Installation, check_token_forms, identify, socket_url
from adapters.slack.intake import Intake, Ordering
from adapters.slack.posting import Posting, root_of
from adapters.slack.requests import Requests
from adapters.slack.routing import Router
from adapters.slack.translation.fields import string
from adapters.slack.workspace import Workspace
from core.chat.cards import Card
from core.chat.platform import Destination, Listener
from core.events import Channel, Event, Message, Person
from core.speech import VoiceMessage


class SlackPlatform:
    name = PLATFORM

    def __init__(self, *, bot_token: str, app_token: str, api_url: str | None = None, has_peers: bool = False) -> None:
        """`has_peers`: other processes may be connected too, and record into the same store."""
        self._has_peers = has_peers
        self._tokens = bot_token.strip(), app_token.strip()
        self._api, self._app_api = (Api(token, api_url) for token in self._tokens)
        self._posting = Posting(self._api)
        self._public: Collection[str] = ()
        self._started = asyncio.Event()  # the next two are set by `run`
        self._me: Installation
        self._backfill: Backfill

    async def run(self, listener: Listener) -> None:
        check_token_forms(*self._tokens)
        self._me = await retry_until_reached(partial(identify, self._api))
        await retry_until_reached(partial(socket_url, self._app_api))
        self._me.warn_of_lacking_scopes()

        slack = Workspace(self._api, self._me, listener, self._posting)
        self._backfill, requests = Backfill(slack), Requests(slack, self._posting)
        intake = Intake(slack, self._backfill, requests, Ordering(has_peers=self._has_peers))
        router = Router(self._api.client, self._me, intake, requests)
        self._public = slack.membership.public
        self._started.set()
        try:
            slack.tasks.start(slack.directory.preload())
            connect = partial(Connection, self._app_api, slack.tasks, router.handle)
            await stay_connected(slack, connect, has_peers=self._has_peers)
        finally:
            await slack.tasks.stop()

    async def read_history(self, channel: Channel, *, since: float | None, known: Sequence[Event]) -> list[Event]:
        await self._started.wait()
        return await self._backfill.read(channel, since=since, known=known)

    async def deleted_among(self, channel: Channel, messages: Sequence[Message]) -> set[str]:
        return await deletions.deleted_among(self._api, channel.id, messages)

    async def post(self, to: Destination, card: Card, *, tag: str) -> str:
        return await self._posting.post(to.channel.id, root_of(to), card, tag=tag)

    async def find(self, to: Destination, *, tag: str, since: float) -> list[str]:
        await self._started.wait()
        return await self._posting.find(self._me, to, tag=tag, since=since)

    async def update(self, to: Destination, handle: str, card: Card, *, tag: str) -> None:
        await self._posting.update(to, handle, card, tag=tag)

    async def delete(self, to: Destination, handle: str) -> None:
        await self._posting.delete(to, handle)

    async def whisper(self, to: Destination, person_id: str, card: Card) -> None:
        # Slack shows a private message in a thread only if the thread exists, so a root's goes to the channel.
        await self._posting.show_only_to(person_id, card, channel_id=to.channel.id, thread=to.thread)

    async def unwhisper(self, to: Destination) -> None:
        """Slack cannot take back a private message, and drops it by itself when the reader reloads."""

    async def send_direct(self, workspace: str, person_id: str, card: Card) -> None:
        await self._posting.post(person_id, None, card)

    async def download(self, clip: VoiceMessage, *, most_bytes: int) -> bytes:
        return await clips.download(self._api, clip, most_bytes)

    async def can_read(self, channel: Channel, person_id: str) -> bool:
        return await access.can_read(self._api, channel, person_id)

    def is_public(self, channel: Channel) -> bool:
        return channel.id in self._public

    async def is_moderator(self, channel: Channel, person_id: str) -> bool:
        return await access.is_moderator(self._api, channel, person_id)

    def posted_as(self, channel: Channel, handle: str) -> tuple[str, float, str]:
        return handle, float(handle), f"{self._me.channel_url(channel.id)}/p{handle.replace('.', '')}"

    async def people_called(self, channel: Channel, names: Sequence[str]) -> list[list[list[Person]]]:
        return await access.people_called(self._api, names)

    async def time_zone(self, workspace: str, person_id: str) -> str | None:
        return string(await access.user_info(self._api, person_id), "tz") or None
