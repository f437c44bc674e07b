"""Commands that are said to the bot, as in "@OnRecord tally"."""

import logging
import re
from copy import copy

import discord
from cachetools import TTLCache

from adapters.discord.cards import render
from adapters.discord.messages import Translator, is_speech
from adapters.discord.permissions import refusals
from adapters.discord.rooms import place_of
from adapters.discord.sending import Sender
from adapters.discord.session import Session
from core.chat.platform import SendRefusedError
from core.chat.requests import ASK, Command, is_command, split_command

log = logging.getLogger(__name__)

_MENTION = re.compile(r"<@[!&]?(\d{1,20})>[\s.,:;!?]*")
# Another bot may answer our answer with a new command, for ever.
_BOT_COMMANDS_A_MINUTE = 5


class Mentions:
    def __init__(self, session: Session, sender: Sender) -> None:
        self._session = session
        self._sender = sender
        self._asked_by_bots: TTLCache[int, int] = TTLCache(1_000, 60)  # by message: its room

    def command_in(self, message: discord.Message) -> tuple[str, str] | None:
        """The name of the command that a message is, and the rest of it in Discord's markup."""
        mention = self._mention_in(message)
        if mention is None or mention.start():
            return None
        said = mention.string[mention.end() :]
        return split_command(said) if is_command(said, self._session.listener.commands) else None

    def take(self, message: discord.Message) -> bool:
        """Have a message that mentions the bot answered. Returns whether it is a command, and so not for the record."""
        command = self.command_in(message)
        if command is None:
            if not message.author.bot and (mention := self._mention_in(message)):
                said = f"{mention.string[: mention.start()]} {mention.string[mention.end() :]}"
                self._session.inbox.spawn(self._answer(copy(message), ASK, said))
            return False
        if message.author.bot:
            if list(self._asked_by_bots.values()).count(message.channel.id) >= _BOT_COMMANDS_A_MINUTE:
                return True
            self._asked_by_bots[message.id] = message.channel.id
        self._session.inbox.spawn(self._answer(message, *command))
        return True

    def _mention_in(self, message: discord.Message) -> re.Match[str] | None:
        if not message.guild:
            return None
        # Typing the bot's name offers its role as well, and people pick either.
        role = message.guild.self_role
        ids = (self._session.client.own_id, role and role.id)
        return next((each for each in _MENTION.finditer(message.content.strip()) if int(each[1]) in ids), None)

    async def _answer(self, message: discord.Message, name: str, rest: str) -> None:
        session = self._session
        room = await session.rooms.get(message.channel.id)
        if room is None:
            return
        place = place_of(room)
        translator = Translator(session.people, room.guild, place)
        # With only its argument for content, the message gives that as text, and whom it names.
        message.content = rest
        [asked] = await translator.messages([message])
        replied_to = message.reference.resolved if message.reference else None
        about = None
        if isinstance(replied_to, discord.Message) and is_speech(replied_to, session.client.own_id):
            [about] = await translator.messages([replied_to])
        named = [person for person in asked.mentions or () if person.id != str(session.client.own_id)]
        command = Command(
            channel=place.channel,
            person=asked.sender,
            thread=place.thread,
            name=name,
            argument=asked.text,
            mentions=tuple(named),
            message=about,
            public=True,
            said_in=asked.id,
        )
        if card := await session.answer(command):
            try:
                with refusals():
                    await self._sender.send(room, render(card), reply_to=message.id)
            except SendRefusedError as refusal:
                log.warning("Could not answer a mention. %s", refusal)
