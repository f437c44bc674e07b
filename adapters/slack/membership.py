"""The channels that the bot is in."""

import asyncio

from adapters.slack.api import Api, RefusedError
from adapters.slack.directory import Directory
from adapters.slack.errands import Errands
from adapters.slack.installation import Installation, missing_scopes, rejected_bot_token
from adapters.slack.translation.fields import Record, part, parts, string
from core.chat.platform import Listener
from core.events import Channel

OUT_OF_REACH = frozenset({"channel_not_found", "not_in_channel", "missing_scope"})


class Membership:
    def __init__(self, api: Api, me: Installation, directory: Directory, errands: Errands, listener: Listener) -> None:
        self._api = api
        self._me = me
        self._directory = directory
        self._errands = errands
        self._listener = listener
        self._joined: dict[str, Channel] = {}
        self._checks: dict[str, asyncio.Task[None]] = {}

    def __contains__(self, channel_id: str) -> bool:
        return channel_id in self._joined

    def channel(self, channel_id: str, name: str = "") -> Channel:
        return self._joined.get(channel_id) or self._me.channel(channel_id, name)

    def channels(self) -> list[Channel]:
        return list(self._joined.values())

    async def survey(self) -> None:
        """Report every channel that the bot is in, and those that it was taken out of while it was not listening."""
        private = not self._me.lacking & {"groups:read", "groups:history"}
        types = "public_channel,private_channel" if private else "public_channel"
        gone = set(self._joined)
        try:
            async for page in self._api.pages("users.conversations", types=types, exclude_archived=True):
                for conversation in parts(page, "channels"):
                    gone.discard(conversation["id"])
                    await self._enter(conversation)
        except RefusedError as refusal:
            raise missing_scopes(refusal.needed) if refusal.needed else rejected_bot_token(refusal) from None
        for channel_id in gone:
            await self.leave(channel_id)

    async def meet(self, channel_id: str, *, patience: float, afresh: bool = False) -> None:
        """Make sure that a channel has been reported, if the bot is in it. A slow answer is acted on when it comes."""
        if channel_id.startswith("D") or (channel_id in self._joined and not afresh):
            return
        if afresh or channel_id not in self._checks or self._checks[channel_id].done():
            self._checks[channel_id] = self._errands.start(self._check(channel_id))
        await asyncio.wait([self._checks[channel_id]], timeout=max(patience, 0))

    async def leave(self, channel_id: str) -> None:
        channel = self._joined.pop(channel_id, None) or self._me.channel(channel_id)
        await self._listener.removed(channel)

    async def _check(self, channel_id: str) -> None:
        try:
            conversation = part(await self._api.call("conversations.info", channel=channel_id), "channel")
        except RefusedError as refusal:
            if refusal.code in OUT_OF_REACH:
                return
            raise
        if conversation.get("is_member") and not any(map(conversation.get, ("is_im", "is_mpim", "is_archived"))):
            await self._enter(conversation)

    async def _enter(self, conversation: Record) -> None:
        channel = self._me.channel(conversation["id"], string(conversation, "name"))
        # People from another organisation did not invite the bot, so there an admin has to switch it on.
        shared = conversation.get("is_ext_shared") or conversation.get("is_pending_ext_shared")
        await self._listener.discovered(channel, switch_on=not shared)
        self._joined[channel.id] = channel
        if not conversation.get("is_private"):  # a private channel's name must not show in another's record
            self._directory.note_channel(channel.id, channel.name)
