"""Who an id is. Without the members intent, Discord tells us a nickname only in passing or when asked."""

from collections.abc import Iterable
from hashlib import blake2s

import discord
from cachetools import TTLCache

from adapters.discord.client import REQUEST_ERRORS
from core.events import Person

_HOUR = 3600
_JUST_NOW = 10  # seconds


def person_of(user: discord.User | discord.Member) -> Person:
    other_names = (name for name in (user.name, user.global_name) if name and name != user.display_name)
    return Person(id=str(user.id), name=user.display_name, aliases=tuple(dict.fromkeys(other_names)), bot=user.bot)


def webhook_sender(webhook_id: int, name: str) -> Person:
    """One webhook can speak under many names, as bridges and rooms of agents do, so each name is a sender."""
    digest = blake2s(name.encode("utf-8", "replace"), digest_size=6).hexdigest()
    return Person(id=f"{webhook_id}-{digest}", name=name, bot=True)


class People:
    def __init__(self) -> None:
        # None stands for someone who has left the server.
        self._members: TTLCache[tuple[int, int], Person | None] = TTLCache(20_000, _HOUR)
        self._askers: TTLCache[tuple[int, str], discord.Member] = TTLCache(1_000, _JUST_NOW)

    def on_interaction(self, interaction: discord.Interaction) -> None:
        if isinstance(member := interaction.user, discord.Member):
            self._askers[member.guild.id, str(member.id)] = member

    def asker(self, guild: discord.Guild, person_id: str) -> discord.Member | None:
        """Someone who has just used a command or a button, with the roles that they then held."""
        return self._askers.get((guild.id, person_id))

    def note(self, user: discord.User | discord.Member | None) -> None:
        if isinstance(user, discord.Member):
            self._members[user.guild.id, user.id] = person_of(user)

    async def look_up(self, guild: discord.Guild, user_ids: Iterable[int], *, limit: int = 50) -> None:
        """Ask for the nicknames that we lack. Whoever is past the limit, or cannot be had, goes by their user name."""
        unknown = [user_id for user_id in dict.fromkeys(user_ids) if (guild.id, user_id) not in self._members]
        for user_id in unknown[:limit]:
            try:
                self.note(await guild.fetch_member(user_id))
            except discord.NotFound:
                self._members[guild.id, user_id] = None
            except REQUEST_ERRORS:
                return

    def person(self, guild: discord.Guild, user: discord.User | discord.Member) -> Person:
        self.note(user)
        return self._members.get((guild.id, user.id)) or person_of(user)

    def by_id(self, guild: discord.Guild, user_id: int) -> Person:
        return self._members.get((guild.id, user_id)) or Person(id=str(user_id), name=f"user-{user_id}")
