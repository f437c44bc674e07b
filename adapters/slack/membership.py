"""The channels that the bot is in."""

import asyncio
import logging
import time

from adapters.slack.api import UNKNOWN_METHOD, Api, RefusedError
from adapters.slack.directory import Directory
from adapters.slack.installation import Installation, missing_scopes, rejected_bot_token
from adapters.slack.posting import Posting
from adapters.slack.tasks import Tasks
from adapters.slack.translation.fields import Record, part, parts, string, time_of
from core.chat.cards import Card
from core.chat.platform import Listener
from core.events import Channel

log = logging.getLogger(__name__)

OUT_OF_REACH = frozenset({"channel_not_found", "not_in_channel", "missing_scope"})
_INSTANT = 1e-3
_BAD_TOKEN = frozenset({"invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired"})
_NOW_SHARED = Card.saying(
    "This channel is now shared with another organisation, so I have stopped recording it. "
    "A moderator can switch me on again with /audit mode reply."
)


class Membership:
    def __init__(
        self, api: Api, me: Installation, directory: Directory, tasks: Tasks, listener: Listener, posting: Posting
    ) -> None:
        self._posting = posting
        self._api = api
        self._me = me
        self._directory = directory
        self._tasks = tasks
        self._listener = listener
        self._joined: dict[str, Channel] = {}
        self._checks: dict[str, asyncio.Task[object]] = {}
        self._inferred: dict[str, Record] = {}
        self.public: set[str] = set()
        self.heard_from: dict[str, float] = {}  # by channel, until its history has been read

    def __contains__(self, channel_id: str) -> bool:
        return channel_id in self._joined

    def channel(self, channel_id: str, name: str = "") -> Channel:
        return self._joined.get(channel_id) or self._me.channel(channel_id, name)

    def channels(self) -> list[Channel]:
        return list(self._joined.values())

    async def refresh_all(self) -> None:
        """Report every channel that the bot is in, and those that it was taken out of while it was not listening."""
        private = not self._me.lacking & {"groups:read", "groups:history"}
        types = "public_channel,private_channel" if private else "public_channel"
        gone = set(self._joined)
        if gone:
            self.heard_from.clear()  # the connection was lost since
        try:
            async for page in self._api.pages("users.conversations", types=types, exclude_archived=True):
                for conversation in parts(page, "channels"):
                    gone.discard(conversation["id"])
                    self._inferred.pop(conversation["id"], None)
                    await self._enter(conversation)
        except RefusedError as refusal:
            if refusal.needed or refusal.code in _BAD_TOKEN:
                raise missing_scopes(refusal.needed) if refusal.needed else rejected_bot_token(refusal) from None
            log.warning("%s, so each channel is first seen when something is said in it.", refusal)
            return
        for channel_id in gone - self._inferred.keys():
            await self.leave(channel_id)

    def note_message(self, message: Record, *, shared: bool) -> None:
        """A message proves that the bot is in its channel, even where a proxy blocks conversations.info."""
        channel_id = string(message, "channel")
        if message.get("channel_type") == "group" or message.get("subtype") == "channel_convert_to_private":
            self.public.discard(channel_id)
        if channel_id not in self._joined:
            just_before = time_of(message) - _INSTANT
            known = {"id": channel_id, "is_member": True, "is_ext_shared": shared, "heard_from": just_before}
            self._inferred.setdefault(channel_id, known)

    async def look_up(self, channel_id: str, *, wait: float, afresh: bool = False) -> None:
        """Make sure that a channel has been reported, if the bot is in it. A slow answer is acted on when it comes."""
        if channel_id.startswith("D") or (channel_id in self._joined and not afresh):
            return
        if afresh or channel_id not in self._checks or self._checks[channel_id].done():
            self._checks[channel_id] = self._tasks.start(self._check(channel_id))
        await asyncio.wait([self._checks[channel_id]], timeout=max(wait, 0))

    async def note_shared(self, channel_id: str) -> None:
        """Another organisation is in this channel, or has been invited to it."""
        if await self._listener.shared(self.channel(channel_id)):
            self._tasks.start(self._posting.post(channel_id, None, _NOW_SHARED))

    async def leave(self, channel_id: str) -> None:
        self._inferred.pop(channel_id, None)
        self.public.discard(channel_id)
        channel = self._joined.pop(channel_id, None) or self._me.channel(channel_id)
        await self._listener.removed(channel)

    async def _check(self, channel_id: str) -> None:
        try:
            conversation = part(await self._api.call("conversations.info", channel=channel_id), "channel")
        except RefusedError as refusal:
            if refusal.code in OUT_OF_REACH:
                return
            if refusal.code != UNKNOWN_METHOD:
                raise
            conversation = {}
        if "is_member" in conversation:
            self._inferred.pop(channel_id, None)
        conversation = {**self._inferred.get(channel_id, {}), **conversation}
        if conversation.get("is_member") and not any(map(conversation.get, ("is_im", "is_mpim", "is_archived"))):
            await self._enter(conversation)

    async def _enter(self, conversation: Record) -> None:
        channel = self._me.channel(conversation["id"], string(conversation, "name"))
        (self.public.add if conversation.get("is_private") is False else self.public.discard)(channel.id)
        # People from another organisation did not invite the bot, so there an admin has to switch it on.
        shared = conversation.get("is_ext_shared") or conversation.get("is_pending_ext_shared")
        if shared:
            await self.note_shared(channel.id)
        await self._listener.discovered(channel, switch_on=not shared)
        if channel.id not in self._joined and self._listener.is_recording(channel):
            self.heard_from[channel.id] = conversation.get("heard_from") or time.time()
        self._joined[channel.id] = channel
        # A private channel's name must not show in another's record.
        if channel.name and not conversation.get("is_private"):
            self._directory.note_channel(channel.id, channel.name)
