"""Voice messages: telling one from other attachments, and fetching its sound."""

import discord

from adapters.discord.client import Client
from core.errors import InputError
from core.events import Message
from core.speech import VoiceMessage


def with_clip(message: Message, source: discord.Message) -> Message:
    # discord.py leaves the attributes unset where Discord leaves the fields out.
    attachments = getattr(source, "attachments", ())
    if not attachments or not source.flags.voice:
        return message
    return VoiceMessage.of(message, source=attachments[0].url, size=attachments[0].size)


async def download(client: Client, clip: VoiceMessage, most_bytes: int) -> bytes:
    """The size is Discord's own measure, and the request carries no token."""
    if clip.size > most_bytes:
        raise InputError(f"it is over the limit of {most_bytes >> 20} MB")
    try:
        return await client.http.get_from_cdn(clip.source)
    except (discord.NotFound, discord.Forbidden):
        raise InputError("Discord no longer has it") from None
