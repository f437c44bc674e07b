"""Voice messages: telling one from other attachments, and fetching its sound."""

import aiohttp
import discord

from core.errors import InputError
from core.events import Message
from core.speech import VoiceMessage


def with_clip(message: Message, source: discord.Message) -> Message:
    # discord.py leaves the attributes unset where Discord leaves the fields out.
    attachments = getattr(source, "attachments", ())
    if not attachments or not source.flags.voice:
        return message
    return VoiceMessage.of(message, source=attachments[0].url, size=attachments[0].size)


async def download(clip: VoiceMessage, most_bytes: int) -> bytes:
    """The size is Discord's own measure. The request needs no token and no session, so a worker can make it."""
    if clip.size > most_bytes:
        raise InputError(f"it is over the limit of {most_bytes >> 20} MB")
    async with aiohttp.ClientSession() as http, http.get(clip.source) as response:
        if response.status in (403, 404):
            raise InputError("Discord no longer has it")
        response.raise_for_status()
        return await response.read()
