"""A voice channel that the bot is asked to hear: joining it, staying connected, and following who is there."""

import asyncio
import logging
import time
from contextlib import suppress

import discord

from adapters.discord.calls import Calls, heard_meeting
from adapters.discord.cards import render
from adapters.discord.messages import url_of
from adapters.discord.people import person_of
from adapters.discord.permissions import Room, VoiceRoom, how_to_grant, lacking, refusals, shows_no_more_than, wanted_in
from adapters.discord.rooms import place_of
from adapters.discord.sending import Sender
from adapters.discord.session import Session
from adapters.discord.voice.link import Link
from adapters.discord.voice.receiver import Receiver
from adapters.discord.voice.versions import check_versions
from core.chat.cards import Card
from core.errors import InputError
from core.events import Channel, Person
from core.speech import Ear, Posted

log = logging.getLogger(__name__)

_TICK = 0.03  # seconds
_KEEP_ALIVE = 5.0
_CONNECTING = 15.0
_OWN_TRY_AFTER = 5.0  # until then discord.py's own attempts are left to work
_GIVE_UP_AFTER = 120.0
_LONGEST_NAME = 100


async def call_of(
    session: Session, sender: Sender, calls: Calls, channel: Channel, *, person_id: str, thread: str | None
) -> "VoiceCall":
    """The call that `/meeting start` means, if it may be transcribed where that was asked."""
    check_versions()
    text = await session.rooms.get(int(thread or channel.id))
    if text is None:
        raise InputError("I cannot see this channel.")
    member = text.guild.get_member(int(person_id))
    voice = member.voice.channel if member and member.voice else None
    if voice is None:
        raise InputError("Join a voice channel first, then ask again.")
    if not isinstance(voice, discord.VoiceChannel):
        raise InputError("I can hear voice channels, but not stages.")
    for room, wanted in ((voice, []), (text, [name for name in wanted_in(text) if name != "add_reactions"])):
        if missing := lacking(room, *wanted):
            raise InputError(how_to_grant(room, missing))
    if 0 < voice.user_limit <= len(voice.members) and not voice.permissions_for(text.guild.me).move_members:
        raise InputError(f"{voice.name} is full. Raise its user limit by one, then ask again.")
    readers = text.parent if isinstance(text, discord.Thread) else text
    if readers != voice and (isinstance(readers, VoiceRoom | None) or not shows_no_more_than(readers, voice)):
        raise InputError(
            f"A transcript here could be read by people who cannot see {voice.name}. "
            "Ask in that voice channel's own chat, or in a text channel that is as private as it is."
        )
    return VoiceCall(session, calls, voice, channel, sender, text)


class VoiceCall:
    """Implements `core.speech.Call`."""

    def __init__(
        self, session: Session, calls: Calls, room: VoiceRoom, channel: Channel, sender: Sender, text: Room
    ) -> None:
        self._session = session
        self._calls = calls
        self._room = room
        self._channel = channel
        self._sender = sender
        self._text = text  # where the transcript is posted
        self._present = {member.id: person_of(member) for member in room.members if member.id != session.client.own_id}
        self._link: Link | None = None
        self._watch: asyncio.Task[None] | None = None
        self._is_stale = False  # the gateway's session ended, and the voice connection with it
        self._ear: Ear  # these two are set by `join`
        self._receiver: Receiver
        self.meeting = heard_meeting(room, self.now())
        self.title = room.name

    @property
    def thread(self) -> str | None:
        return place_of(self._text).thread

    @property
    def people(self) -> list[Person]:
        return [person for person in self._present.values() if not person.bot]

    def now(self) -> float:
        return self._session.clock.now()

    async def announce(self, card: Card) -> Posted:
        posted = await self.show(card)
        if isinstance(self._text, discord.TextChannel):
            name = f"Transcript: {self.title}"[:_LONGEST_NAME]
            with refusals():
                self._text = await self._text.get_partial_message(int(posted.id)).create_thread(name=name)
        return posted

    async def show(self, card: Card) -> Posted:
        return await self._post(self._text, card)

    async def tell(self, card: Card) -> None:
        await self._post(self._room, card)

    async def join(self, ear: Ear) -> None:
        self._ear, self._receiver = ear, Receiver(ear, self._present.get, self.now)
        self._session.client.observers.append(self)
        self._calls.hand_over(self._room, self._channel)
        self._take_attendance(self._room)
        if not await self._connect():
            await self.leave()
            raise InputError(f"I could not connect to {self.title}. Discord's voice needs outgoing UDP to be allowed.")
        self._watch = self._session.inbox.spawn(self._keep_hearing())

    async def leave(self) -> None:
        if self._watch:
            self._watch.cancel()
            await asyncio.wait([self._watch])
        with suppress(ValueError):
            self._session.client.observers.remove(self)
        await self._hang_up()
        self._calls.take_back(self._room, self._channel)

    def on_voice_state_update(self, member: discord.Member, _before: object, after: discord.VoiceState) -> None:
        if member.guild.id != self._room.guild.id:
            return
        is_here = after.channel is not None and after.channel.id == self._room.id
        if member.id != self._session.client.own_id:
            self._note(member.id, person_of(member) if is_here else None)
        elif after.channel and not is_here:
            self._receiver.keys = None  # nobody there was asked
            self._ear.ended("I was moved to another channel")
        elif after.deaf:
            self._ear.ended("I was deafened")

    def on_connect(self) -> None:
        self._is_stale = True

    def on_guild_available(self, guild: discord.Guild) -> None:
        if guild.id == self._room.guild.id and isinstance(room := guild.get_channel(self._room.id), VoiceRoom):
            self._room = room
            self._take_attendance(room)

    async def _post(self, room: Room, card: Card) -> Posted:
        with refusals():
            message_id = (await self._sender.send(room, render(card), reply_to=None)).partition("/")[2]
        return Posted(id=message_id, url=url_of(str(room.guild.id), room.id, int(message_id)))

    def _take_attendance(self, room: VoiceRoom) -> None:
        found = {member.id: person_of(member) for member in room.members if member.id != self._session.client.own_id}
        for user_id in [*found, *self._present]:
            self._note(user_id, found.get(user_id))

    def _note(self, user_id: int, person: Person | None) -> None:
        if person and user_id not in self._present:
            self._present[user_id] = person
            if not person.bot:
                self._ear.joined(person, self.now())
        elif not person and (gone := self._present.pop(user_id, None)) and not gone.bot:
            self._ear.left(gone, self.now())

    async def _connect(self) -> bool:
        def make_link(client: discord.Client, room: discord.abc.Connectable) -> Link:
            self._receiver.keys = self._link = Link(client, room, self._receiver)
            return self._link

        self._is_stale = False
        try:
            link = await self._room.connect(cls=make_link, timeout=_CONNECTING, self_mute=True)
        except Exception as error:  # discord.py passes on whatever its sockets raise
            log.warning("Could not connect to a voice channel (%s)", type(error).__name__)
            return False
        return link.is_connected()

    async def _hang_up(self) -> None:
        self._receiver.reset()
        link, self._link, self._receiver.keys = self._link, None, None
        if link:
            await link.disconnect()

    async def _keep_hearing(self) -> None:
        try:
            while await self._hear_until_lost() and await self._regain():
                self._ear.restored(self.now())
        except Exception:
            log.exception("Hearing a call failed")
        finally:
            self._ear.ended("the voice connection is gone")

    async def _hear_until_lost(self) -> bool:
        """Whether it is worth waiting for the connection."""
        link, beat_at, heard_at = self._link, 0.0, self.now()
        while link and link.is_live and not self._is_stale:
            self._receiver.tick()
            if time.monotonic() - beat_at >= _KEEP_ALIVE:
                beat_at = time.monotonic()
                link.keep_alive()
            heard_at = self.now()
            await asyncio.sleep(_TICK)
        if link is None or link.is_closed:
            return False
        self._ear.deafened(heard_at)
        return True

    async def _regain(self) -> bool:
        lost_at = tried_at = time.monotonic()
        while time.monotonic() - lost_at < _GIVE_UP_AFTER:
            link, is_ready = self._link, self._session.client.is_ready()
            if link and link.is_live and not self._is_stale:
                return True
            # A link closes by itself, this soon, when a moderator disconnects the bot.
            if link and link.is_closed and tried_at == lost_at and not self._is_stale:
                return False
            if is_ready and (self._is_stale or time.monotonic() - tried_at >= _OWN_TRY_AFTER):
                await self._hang_up()
                await self._connect()
                tried_at = time.monotonic()
            await asyncio.sleep(_TICK)
        return False
