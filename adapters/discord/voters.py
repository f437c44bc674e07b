"""The people whom a name means: one member's, or a role's."""

from contextlib import suppress
from typing import Any

import discord
from discord.http import Route

from adapters.discord.people import person_of
from core.errors import InputError
from core.events import Person

_PAGE = 1000
_NO_MEMBERS = "Discord lists a role's members only with Server Members Intent on, under Bot in the Developer Portal"


async def people_called(client: discord.Client, guild: discord.Guild, name: str) -> list[list[Person]]:
    wanted = name.casefold()

    def person(data: Any) -> Person:
        return person_of(discord.Member(data=data, guild=guild, state=guild._state))

    if roles := [role for role in guild.roles if name == str(role.id)]:
        found = []
    else:
        if name.isdecimal():
            with suppress(discord.NotFound):
                return [[person_of(await guild.fetch_member(int(name)))]]
        search = Route("GET", "/guilds/{guild_id}/members/search", guild_id=guild.id)
        near = map(person, await client.http.request(search, params={"query": name[:100], "limit": _PAGE}))
        found = [[each] for each in near if wanted in map(str.casefold, (each.name, *each.aliases))]
        roles = [role for role in guild.roles if role.name.casefold() == wanted and not role.is_bot_managed()]
    members: list[Any] = []
    after = None
    try:
        # The library lists members only with an intent that the gateway would refuse where it is off.
        while roles and (page := await client.http.get_members(guild.id, _PAGE, after)):
            members, after = [*members, *page], page[-1]["user"]["id"]
    except discord.Forbidden:
        raise InputError(_NO_MEMBERS) from None
    holders = ([person(each) for each in members if str(role.id) in each["roles"]] for role in roles)
    return [*found, *([each for each in people if not each.bot] for people in holders)]
