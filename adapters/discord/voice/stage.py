"""Where a meeting is written down: the text channel, the transcript's thread, and the voice channel's own chat."""

import discord

from adapters.discord.cards import render
from adapters.discord.messages import url_of
from adapters.discord.permissions import Room, VoiceRoom
from adapters.discord.refusals import refusals
from adapters.discord.rooms import place_of
from adapters.discord.sending import Sender
from core.chat.cards import Card
from core.speech import Posted

_LONGEST_NAME = 100


class Stage:
    def __init__(self, sender: Sender, text: Room, voice: VoiceRoom) -> None:
        self._sender = sender
        self._text = text
        self._voice = voice

    @property
    def thread(self) -> str | None:
        return place_of(self._text).thread

    async def announce(self, card: Card) -> Posted:
        posted = await self.show(card)
        if isinstance(self._text, discord.TextChannel):
            name = f"Transcript: {self._voice.name}"[:_LONGEST_NAME]
            with refusals():
                self._text = await self._text.get_partial_message(int(posted.id)).create_thread(name=name)
        return posted

    async def show(self, card: Card) -> Posted:
        return await self._post(self._text, card)

    async def tell(self, card: Card) -> None:
        await self._post(self._voice, card)

    async def _post(self, room: Room, card: Card) -> Posted:
        with refusals():
            message_id = (await self._sender.send(room, render(card), reply_to=None)).partition("/")[2]
        return Posted(id=message_id, url=url_of(str(room.guild.id), room.id, int(message_id)))
