"""Which call `/meeting start` means, and whether it may be written down where that was asked."""

import discord

from adapters.discord.calls import Calls
from adapters.discord.permissions import VoiceRoom, how_to_grant, lacking, shows_no_more_than, wanted_in
from adapters.discord.sending import Sender
from adapters.discord.session import Session
from adapters.discord.voice.call import VoiceCall
from adapters.discord.voice.stage import Stage
from adapters.discord.voice.versions import check_versions
from core.errors import InputError
from core.events import Channel


async def call_of(
    session: Session, sender: Sender, calls: Calls, channel: Channel, *, person_id: str, thread: str | None
) -> VoiceCall:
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
    return VoiceCall(session, calls, voice, channel, Stage(sender, text, voice))
