"""Turns Discord's messages into the core's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import aiohttp
import discord

from adapters.discord.clock import time_of
from adapters.discord.markup import mentioned_ids, plain, quoted
from adapters.discord.people import People, webhook_sender
from adapters.discord.rooms import Place
from core.chat.placeholders import UNFINISHED, is_placeholder
from core.errors import InputError
from core.events import Message, Person, Poll
from core.speech import VoiceMessage

# A bot's answer to a slash command, or to one from a context menu.
_ANSWERS = (discord.MessageType.chat_input_command, discord.MessageType.context_menu_command)
_SPEECH = (discord.MessageType.default, discord.MessageType.reply, *_ANSWERS)


def is_speech(message: discord.Message, own_id: int) -> bool:
    """Whether someone other than the bot said this; pins, joins and poll results are Discord's own notices."""
    return message.type in _SPEECH and message.author.id != own_id


def emoji_name(emoji: discord.PartialEmoji | discord.Emoji | str) -> str:
    return emoji if isinstance(emoji, str) else emoji.name or str(emoji.id)


def url_of(workspace: str, room_id: int, message_id: int | None = None) -> str:
    return f"https://discord.com/channels/{workspace}/{room_id}" + (f"/{message_id}" if message_id else "")


def words_of(message: discord.Message) -> str:
    """All that the sender wrote, still in Discord's markup."""
    parts = [message.content, message.poll.question if message.poll else ""]
    if message.author.bot or message.webhook_id:
        # discord.py leaves the attribute unset where Discord leaves the field out.
        parts += [*_embed_texts(message.embeds), *_component_texts(getattr(message, "components", ()))]
    return "\n".join(part for part in parts if part)


def _embed_texts(embeds: Iterable[discord.Embed]) -> Iterator[str]:
    for embed in embeds:
        # The other types are link previews, which hold a web page's words.
        if embed.type == "rich":
            yield from (embed.title or "", embed.description or "")
            yield from (f"{field.name}: {field.value}" for field in embed.fields)


def _component_texts(components: Iterable[object]) -> Iterator[str]:
    for component in components:
        if isinstance(component, discord.TextDisplay):
            yield component.content
        yield from _component_texts(getattr(component, "children", ()))


class Translator:
    def __init__(self, people: People, guild: discord.Guild, place: Place) -> None:
        self._people = people
        self._guild = guild
        self._place = place

    async def messages(self, sources: Sequence[discord.Message]) -> list[Message]:
        """Translate them, having asked Discord for the names that they lack."""
        user_ids: list[int] = []
        for source in sources:
            for user in (source.author, *source.mentions):
                self._people.note(user)
            user_ids += mentioned_ids(words_of(source)) + ([] if source.webhook_id else [source.author.id])
        await self._people.look_up(self._guild, user_ids)
        return [_with_clip(self._message(source), source) for source in sources]

    async def text(self, content: str) -> str:
        await self._people.look_up(self._guild, mentioned_ids(content))
        return self._plain(content, {})

    def _message(self, source: discord.Message) -> Message:
        words = words_of(source)
        typed = mentioned_ids(words)
        pinged = {user.id: self._people.person(self._guild, user) for user in source.mentions}
        # A reply's ping is not typed, and a mention in an embed pings nobody: either may or may not count as one.
        indirect = (pinged.keys() ^ set(typed)) - {self._guild.me.id}
        # A forward is someone else's words, and Discord does not say whose.
        forwarded = [quoted(self._plain(snapshot.content, pinged)) for snapshot in source.message_snapshots]
        poll, sender = source.poll, self._sender(source)
        text = "\n".join([*forwarded, self._plain(words, pinged)]).strip()
        return Message(
            id=str(source.id),
            at=time_of(source.id),
            sender=sender,
            text=text,
            thread=None if self._place.thread == str(source.id) else self._place.thread,
            reply_to=_reply_to(source),
            mentions=tuple(pinged[user_id] for user_id in typed if user_id in pinged),
            pings_group=bool(source.mention_everyone or mentioned_ids(words, roles=True) or indirect),
            url=url_of(self._place.channel.workspace, self._place.room_id, source.id),
            poll=Poll(options=tuple(map(_option, poll.answers)), multiple=poll.multiple) if poll else None,
            edited_at=source.edited_at.timestamp() if source.edited_at else None,
            unread=UNFINISHED if source.flags.loading or (sender.bot and is_placeholder(text)) else None,
        )

    def _sender(self, source: discord.Message) -> Person:
        # An application's follow-up also comes by webhook, but its author is the application's own bot.
        if source.webhook_id and source.webhook_id != source.application_id:
            return webhook_sender(source.webhook_id, source.author.name)
        return self._people.person(self._guild, source.author)

    def _plain(self, content: str, pinged: Mapping[int, Person]) -> str:
        def name_of(sigil: str, named_id: int) -> str:
            if sigil == "@":
                return (pinged.get(named_id) or self._people.by_id(self._guild, named_id)).name
            if sigil == "@&":
                role = self._guild.get_role(named_id)
                return role.name if role else "deleted-role"
            # Discord hides a private channel's name from those who cannot see it, and a quote must not give it away.
            room = self._guild.get_channel(named_id)
            return room.name if room and room.permissions_for(self._guild.default_role).view_channel else "channel"

        return plain(content, name_of)


def _reply_to(source: discord.Message) -> str | None:
    if source.type is discord.MessageType.reply and source.reference and source.reference.message_id:
        return str(source.reference.message_id)
    return None


def _option(answer: discord.PollAnswer) -> str:
    return answer.text or (emoji_name(answer.emoji) if answer.emoji else "")


def _with_clip(message: Message, source: discord.Message) -> Message:
    # discord.py leaves the attributes unset where Discord leaves the fields out.
    attachments = getattr(source, "attachments", ())
    if not attachments or not source.flags.voice:
        return message
    return VoiceMessage.of(message, source=attachments[0].url, size=attachments[0].size)


async def download(clip: VoiceMessage, most_bytes: int) -> bytes:
    """Fetch a voice message. The request needs no token and no session, so a worker can make it."""
    if clip.size > most_bytes:
        raise InputError(f"it is over the limit of {most_bytes >> 20} MB")
    async with aiohttp.ClientSession() as http, http.get(clip.source) as response:
        if response.status in (403, 404):
            raise InputError("Discord no longer has it")
        response.raise_for_status()
        return await response.read()
