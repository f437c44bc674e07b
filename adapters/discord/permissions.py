"""Discord's permissions and refusals: what the bot lacks, how to grant it, and who can see what."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeAlias

import discord

from core.chat.platform import SendRefusedError

# A Discord channel that holds messages, or a forum that holds threads of them.
Room: TypeAlias = (
    discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.ForumChannel | discord.Thread
)
VoiceRoom: TypeAlias = discord.VoiceChannel | discord.StageChannel

SWITCHES = {
    "view_channel": "View Channel",
    "connect": "Connect",
    "read_message_history": "Read Message History",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "create_public_threads": "Create Public Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "add_reactions": "Add Reactions",
}
UNKNOWN_CHANNEL = 10003
UNKNOWN_MEMBER = 10007
UNKNOWN_MESSAGE = 10008
THREAD_ARCHIVED = 50083
THREAD_EXISTS = 160004
THREAD_LOCKED = 160005

_REASONS = {
    UNKNOWN_CHANNEL: "The channel or thread no longer exists.",
    UNKNOWN_MESSAGE: "The message no longer exists.",
    40067: "The forum requires a tag on every post: turn that off in its settings.",
    50001: "The bot lacks View Channel there: allow it under Edit Channel, Permissions.",
    50007: "That person does not accept direct messages from this server.",
    THREAD_LOCKED: "The thread is locked: unlock it, or allow the bot Manage Threads.",
}


def lacking(room: Room, *needed: str, member: discord.Member | None = None) -> list[str]:
    """The names of the permissions that the bot, or a member, lacks there: to read it, and those that are `needed`."""
    held = room.permissions_for(member or room.guild.me)
    # discord.py reports what depends on a missing permission as missing too, so only the root cause is named.
    if not held.view_channel:
        return [SWITCHES["view_channel"]]
    if isinstance(room, VoiceRoom) and not held.connect:
        return [SWITCHES["connect"]]
    if not getattr(held, sending(room)):
        needed = tuple(name for name in needed if name not in ("embed_links", "attach_files"))
    return [SWITCHES[name] for name in needed if not getattr(held, name)]


def sending(room: Room) -> str:
    return "send_messages_in_threads" if isinstance(room, discord.Thread) else "send_messages"


def wanted_in(room: Room) -> list[str]:
    """All that the bot makes use of in such a room."""
    wanted = ["read_message_history", sending(room), "embed_links", "attach_files", "add_reactions"]
    if isinstance(room, discord.TextChannel | discord.ForumChannel):
        wanted.append("send_messages_in_threads")
    if isinstance(room, discord.TextChannel):
        wanted.append("create_public_threads")
    return wanted


def how_to_grant(room: Room, missing: list[str]) -> str:
    name = room.parent.name if isinstance(room, discord.Thread) and room.parent else room.name
    return f"The bot lacks {', '.join(missing)} in #{name}: allow it under Edit Channel, Permissions."


class _Sight(NamedTuple):
    """What a role or a member's own entry says about View Channel: in the server, and in each of two channels."""

    server: bool
    channels: tuple[bool | None, ...]


def shows_no_more_than(text: discord.TextChannel | discord.ForumChannel, voice: VoiceRoom) -> bool:
    """Whether everyone who can read `text` can see `voice`, whatever roles they hold.

    The member list needs a privileged intent, so this tries the members that there could be. Two roles are enough
    to find an exception: one that opens `text`, and one that hides `voice`.
    """
    guild = text.guild
    entries = [{who.id: entry.view_channel for who, entry in room.overwrites.items()} for room in (text, voice)]

    def sight(of: int, *, server: bool = False) -> _Sight:
        return _Sight(server, tuple(entry.get(of) for entry in entries))

    nothing = _Sight(False, (None, None))
    everyone = sight(guild.id, server=guild.default_role.permissions.view_channel)
    roles = {nothing} | {
        sight(role.id, server=role.permissions.view_channel)
        for role in guild.roles
        if not (role.is_default() or role.permissions.administrator or role == guild.self_role)
    }
    member_ids = {*entries[0], *entries[1]} - {role.id for role in guild.roles} - {guild.me.id, guild.owner_id}
    return all(
        _sees(1, everyone, pair, member) or not _sees(0, everyone, pair, member)
        for member in {nothing, *map(sight, member_ids)}
        for pair in combinations_with_replacement(roles, 2)
    )


def _sees(channel: int, everyone: _Sight, roles: tuple[_Sight, ...], member: _Sight) -> bool:
    for level in ((member,), roles, (everyone,)):
        if said := {each.channels[channel] for each in level} - {None}:
            return True in said
    return everyone.server or any(role.server for role in roles)


def require(room: Room, *needed: str) -> None:
    """Asking without the permission would count towards Discord's ban on repeated refusals."""
    if missing := lacking(room, *needed):
        raise SendRefusedError(how_to_grant(room, missing))


@contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except discord.HTTPException as error:
        if error.status == 429 or error.status >= 500:
            raise
        raise SendRefusedError(_REASONS.get(error.code) or f"Discord refused: {error.text or error.status}") from error
