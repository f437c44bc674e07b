"""Putting cards before people: in a channel, for one person's eyes, or in their direct messages."""

import asyncio
import logging
import time
from collections import defaultdict
from contextlib import suppress
from functools import partial

from adapters.slack.api import Api, RefusedError, UnavailableError
from adapters.slack.blocks import Rendering, render, without_rich_text
from adapters.slack.installation import Installation
from adapters.slack.translation.fields import Record, is_ts, parts, tag_of, time_of
from core.chat.cards import Card
from core.chat.platform import Destination

log = logging.getLogger(__name__)

_POST_INTERVAL = 1.0
_CLOCK_SKEW = 300  # how far our clock may run ahead of Slack's
_CUT = "This is too long for Slack to show in full."


class Posting:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._next_post: dict[str, float] = {}

    async def post(self, channel_id: str, thread: str | None, card: Card, *, tag: str = "") -> str:
        """A person's id in place of a channel's reaches their direct messages."""
        rendering = render(card)
        async with self._turns[channel_id]:
            await asyncio.sleep(self._next_post.get(channel_id, 0) - time.monotonic())
            try:
                message = _public(rendering, tag)
                posted = await self._api.call_once("chat.postMessage", channel=channel_id, thread_ts=thread, **message)
            finally:
                self._next_post[channel_id] = time.monotonic() + _POST_INTERVAL
        await self._attach(rendering, posted.get("channel", channel_id), thread)
        return str(posted["ts"])

    async def find(self, me: Installation, to: Destination, *, tag: str, since: float) -> list[str]:
        root = root_of(to)
        method = "conversations.replies" if root else "conversations.history"
        found: dict[str, float] = {}
        try:
            oldest = f"{max(since - _CLOCK_SKEW, 0):.6f}"
            async for page in self._api.pages(method, channel=to.channel.id, ts=root, oldest=oldest):
                own = (message for message in parts(page, "messages") if me.wrote(message))
                found |= {message["ts"]: time_of(message) for message in own if tag_of(message) == tag}
        except RefusedError as refusal:
            if refusal.code != "thread_not_found":
                raise
        return sorted(found, key=found.__getitem__)

    async def update(self, to: Destination, handle: str, card: Card, *, tag: str) -> None:
        rendering = render(card)
        await self._api.call("chat.update", channel=to.channel.id, ts=handle, **_public(rendering, tag))
        await self._attach(rendering, to.channel.id, root_of(to))

    async def delete(self, to: Destination, handle: str) -> None:
        try:
            await self._api.call("chat.delete", channel=to.channel.id, ts=handle)
        except RefusedError as refusal:
            if refusal.code != "message_not_found":
                raise

    async def show_only_to(
        self,
        person_id: str,
        card: Card,
        *,
        channel_id: str,
        thread: str | None,
        response_url: str = "",
        replacing: bool = False,
    ) -> None:
        """With a response URL this works where the bot is not a member, but only the Web API can aim at a thread.

        `replacing` asks for it to take the place of the last answer at that URL. Slack may add it below instead.
        """
        rendering = render(card)
        message = rendering.message(note=await self._hand_over_files(rendering, person_id))
        place = {"channel": channel_id, "user": person_id, "thread_ts": thread}
        by_api = partial(self._api.call_once, "chat.postEphemeral", **place, **message)
        if not response_url:
            await by_api()
            return
        # Without the last field, the answer to a press would replace the message that holds the button.
        body = {**message, "response_type": "ephemeral", "replace_original": replacing}
        by_url = partial(self._api.reply_at, response_url, body)
        # Slack does not promise that a response URL takes rich text, and may refuse blocks there with a bare 500.
        for send in (by_api, by_url) if thread else (by_url, by_api):
            with suppress(RefusedError, UnavailableError):
                await send()
                return
        await self._api.reply_at(response_url, without_rich_text(body))

    async def _hand_over_files(self, rendering: Rendering, person_id: str) -> str:
        """A file cannot be shown to one person in a channel. Returns a note that says where it went."""
        if not rendering.files:
            return ""
        lead = f"{_CUT} " if rendering.cut else ""
        try:
            direct = await self._api.call("conversations.open", users=person_id)
            for file in rendering.files:
                await self._api.upload(file, direct["channel"]["id"])
        except (RefusedError, UnavailableError) as error:
            log.warning("%s", error)
            return f"{lead}I could not send you the file."
        return f"{lead}The file is in your direct messages from me."

    async def _attach(self, rendering: Rendering, channel_id: str, thread: str | None) -> None:
        try:
            for file in rendering.files:
                await self._api.upload(file, channel_id, thread)
        except (RefusedError, UnavailableError) as error:
            log.warning("%s", error)  # the message itself is out, and must not be reported as unsent


def root_of(to: Destination) -> str | None:
    """Words that were heard by `onrecord listen` are no message of Slack's, and have no thread of their own."""
    return to.thread or (to.message_id if is_ts(to.message_id or "") else None)


def _public(rendering: Rendering, tag: str) -> Record:
    return rendering.message(tag=tag, note=f"{_CUT} The whole follows as a file." if rendering.cut else "")
