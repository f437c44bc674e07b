"""Posts, finds, changes and removes the bot's own messages. A handle is "ROOM/MESSAGE"."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from secrets import token_hex

import discord
from cachetools import TTLCache

from adapters.discord.cards import Rendered, carries, render
from adapters.discord.client import REQUEST_ERRORS
from adapters.discord.clock import time_of
from adapters.discord.permissions import (
    THREAD_ARCHIVED,
    THREAD_EXISTS,
    UNKNOWN_MESSAGE,
    Room,
    lacking,
    refusals,
    require,
    sending,
)
from adapters.discord.session import Session
from core.chat.cards import Card
from core.chat.platform import Destination, SendRefusedError

WHISPER = "\N{RIGHT-POINTING MAGNIFYING GLASS}"  # nobody votes with it
_THREAD_NAME = "On the record"
LINGER = 600.0  # seconds
_SEARCHED = 2_000  # messages
_CLOCKS_DIFFER = 300  # seconds


class Sender:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._in_use: TTLCache[int | None, bool] = TTLCache(1_000, LINGER)

    def on_interaction(self, interaction: discord.Interaction) -> None:
        self._in_use[interaction.channel_id] = True

    async def post(self, to: Destination, card: Card, *, tag: str) -> str:
        rendered = render(card, tag=tag)
        with refusals():
            room, reply_to = await self._room_of(to), _target_id(to)
            if reply_to and isinstance(room, discord.TextChannel):
                require(room, *_permissions_for(rendered))
                if thread := await self._thread_from(room, reply_to):
                    room, reply_to = thread, None
            return await self.send(room, rendered, reply_to=reply_to, nonce=tag)

    async def send(self, room: Room, rendered: Rendered, *, reply_to: int | None, nonce: str | None = None) -> str:
        require(room, sending(room), *_permissions_for(rendered), *(["read_message_history"] if reply_to else []))
        if isinstance(room, discord.ForumChannel):
            post = await room.create_thread(
                name=_THREAD_NAME, embed=rendered.embed, view=rendered.view(), files=rendered.files()
            )
            return f"{post.thread.id}/{post.message.id}"
        reference = room.get_partial_message(reply_to).to_reference(fail_if_not_exists=False) if reply_to else None
        try:
            # discord.py tries again after a server error, and the nonce makes Discord keep only one of the tries.
            message = await room.send(
                embed=rendered.embed,
                view=rendered.view(),
                files=rendered.files(),
                reference=reference,  # type: ignore[arg-type]  # its overloads leave out None
                nonce=nonce or token_hex(12),
            )
        except discord.NotFound as error:
            # For some minutes a nonce stays with the message that had it, even a deleted one.
            if nonce is None or error.code != UNKNOWN_MESSAGE:
                raise
            return await self.send(room, rendered, reply_to=reply_to)
        return f"{room.id}/{message.id}"

    async def find(self, to: Destination, *, tag: str, since: float) -> list[str]:
        since = max(since - _CLOCKS_DIFFER, time_of(_target_id(to) or 0))
        found: list[discord.Message] = []
        with refusals():
            for room in await self._rooms_to_search(to, since):
                # Without it Discord would answer that there are no messages, and the bot would post again.
                require(room, "read_message_history")
                if isinstance(room, discord.ForumChannel):
                    continue
                with suppress(discord.NotFound):
                    async for message in room.history(limit=_SEARCHED):
                        if time_of(message.id) < since:
                            break
                        if message.author.id == self._session.client.own_id and carries(message, tag):
                            found.append(message)
        return [f"{message.channel.id}/{message.id}" for message in sorted(found, key=lambda message: message.id)]

    async def update(self, handle: str, card: Card, *, tag: str) -> None:
        rendered, message = render(card, tag=tag), self._message(handle)
        with refusals():
            room = await self._room(message.channel.id)
            require(room, *_permissions_for(rendered))
            await _even_if_archived(
                room, lambda: message.edit(embed=rendered.embed, view=rendered.view(), attachments=rendered.files())
            )

    async def delete(self, handle: str) -> None:
        message = self._message(handle)
        with refusals(), suppress(discord.NotFound):
            await message.delete()
        if message.channel.id in self._in_use:
            # Whoever pressed "Not right" is reading a private answer there, whose buttons would go with the thread.
            self._session.inbox.spawn(self._remove_empty_thread(message.channel.id, after=LINGER))
        else:
            await self._remove_empty_thread(message.channel.id)

    async def whisper(self, to: Destination) -> None:
        if message_id := _target_id(to):
            with refusals():
                room = await self._room_of(to)
                require(room, "add_reactions", "read_message_history")
                message = self._message(f"{room.id}/{message_id}")
                await _even_if_archived(room, lambda: message.add_reaction(WHISPER))

    async def unwhisper(self, to: Destination) -> None:
        if message_id := _target_id(to):
            with refusals(), suppress(discord.NotFound):
                if room := await self._session.rooms.get(await self._room_id(to)):
                    message = self._message(f"{room.id}/{message_id}")
                    await _even_if_archived(room, lambda: message.remove_reaction(WHISPER, room.guild.me))

    async def send_direct(self, person_id: str, card: Card) -> None:
        if not person_id.isdecimal():
            raise SendRefusedError("A webhook cannot be sent a direct message.")
        rendered = render(card)
        with refusals():
            direct = await self._session.client.create_dm(discord.Object(person_id))
            await direct.send(embed=rendered.embed, view=rendered.view(), files=rendered.files())

    def _message(self, handle: str) -> discord.PartialMessage:
        room_id, message_id = map(int, handle.split("/"))
        return self._session.client.get_partial_messageable(room_id).get_partial_message(message_id)

    async def _room(self, room_id: int) -> Room:
        room = await self._session.rooms.get(room_id)
        if room is None:
            raise SendRefusedError(f"Channel {room_id} is gone, or the bot lacks View Channel there.")
        return room

    async def _room_id(self, to: Destination) -> int:
        """Where the message is: a forum post's root is inside the post."""
        in_forum = isinstance(await self._session.rooms.get(int(to.channel.id)), discord.ForumChannel)
        return int(to.thread or (in_forum and _target_id(to)) or to.channel.id)

    async def _room_of(self, to: Destination) -> Room:
        return await self._room(await self._room_id(to))

    async def _rooms_to_search(self, to: Destination, since: float) -> list[Room]:
        room = await self._room_of(to)
        if isinstance(room, discord.ForumChannel):
            own_id = self._session.client.own_id
            return [room, *(post for post in room.threads if post.owner_id == own_id and time_of(post.id) >= since)]
        if isinstance(room, discord.TextChannel) and (message_id := _target_id(to)):
            thread = await self._session.rooms.get(message_id)
            return [room, thread] if thread else [room]
        return [room]

    async def _thread_from(self, room: discord.TextChannel, message_id: int) -> Room | None:
        """The message's thread, made if need be; None where a reply in the channel has to do."""
        if lacking(room, "send_messages_in_threads"):
            return None
        thread: Room | None = room.guild.get_thread(message_id)
        if thread is None and not lacking(room, "create_public_threads", "read_message_history"):
            try:
                return await room.get_partial_message(message_id).create_thread(name=_THREAD_NAME)
            except discord.HTTPException as error:
                if error.status == 429 or error.status >= 500:
                    raise
                # An archived thread is still there, even when its root is not.
                if error.code in (THREAD_EXISTS, UNKNOWN_MESSAGE):
                    thread = await self._session.rooms.fetch(message_id)
                if thread is None and error.code == UNKNOWN_MESSAGE:
                    raise
        return None if isinstance(thread, discord.Thread) and thread.locked else thread

    async def _remove_empty_thread(self, room_id: int, *, after: float = 0) -> None:
        """Take away a thread of ours that is empty now. Without Manage Threads, all we can do is close it."""
        await asyncio.sleep(after)
        with suppress(*REQUEST_ERRORS):
            thread = await self._session.rooms.fetch(room_id)
            if not isinstance(thread, discord.Thread) or not await _is_ours_and_empty(thread):
                return
            if thread.permissions_for(thread.guild.me).manage_threads:
                await thread.delete()
            elif not thread.archived:
                await thread.edit(archived=True)


def _target_id(to: Destination) -> int | None:
    """The Discord message to answer. Spoken words have that of their line in the transcript, or none."""
    message_id = (to.message_id or "").partition(".")[0]
    return int(message_id) if message_id.isdecimal() else None


async def _is_ours_and_empty(thread: discord.Thread) -> bool:
    if thread.parent is None or thread.owner_id != thread.guild.me.id or lacking(thread, "read_message_history"):
        return False
    types = {message.type async for message in thread.history(limit=2)}
    return types <= {discord.MessageType.thread_starter_message}


def _permissions_for(rendered: Rendered) -> list[str]:
    return ["embed_links", "attach_files"] if rendered.attached else ["embed_links"]


async def _even_if_archived(room: Room, change: Callable[[], Awaitable[object]]) -> None:
    try:
        await change()
    except discord.HTTPException as error:
        if error.code != THREAD_ARCHIVED or not isinstance(room, discord.Thread):
            raise
        await room.edit(archived=False)
        await change()
