"""Who people are, and what they may see and do. Slack is asked each time, because a stale yes would be a leak."""

from collections.abc import Sequence
from contextlib import suppress

from adapters.slack.api import Api, RefusedError
from adapters.slack.translation.fields import Record, part, parts, string, strings
from adapters.slack.translation.people import person_from_user
from core.events import Channel, Person


async def can_read(api: Api, channel: Channel, person_id: str) -> bool:
    user, conversation = await user_info(api, person_id), await _channel_info(api, channel)
    if not user or user.get("deleted"):
        return False
    guest = user.get("is_restricted") or user.get("is_ultra_restricted") or not _belongs(user, channel.workspace)
    if conversation and not guest and not any(map(conversation.get, ("is_private", "is_im", "is_mpim"))):
        return True
    with suppress(RefusedError):
        async for page in api.pages("conversations.members", channel=channel.id):
            if person_id in strings(page, "members"):
                return True
    return False


async def is_moderator(api: Api, channel: Channel, person_id: str) -> bool:
    user = await user_info(api, person_id)
    # In a shared channel, an admin of the other organisation is not one of ours.
    if not user or user.get("deleted") or not _belongs(user, channel.workspace):
        return False
    if any(map(user.get, ("is_admin", "is_owner", "is_primary_owner"))):
        return True
    return (await _channel_info(api, channel)).get("creator") == person_id


async def people_called(api: Api, names: Sequence[str]) -> list[list[list[Person]]]:
    """Those whom each name means: one person, or a user group's members."""
    users = [user async for page in api.pages("users.list") for user in parts(page, "members")]
    people = {user["id"]: person_from_user(user) for user in users if not user.get("deleted")}
    named = [({each.name, *each.aliases}, [each]) for each in people.values()]
    with suppress(RefusedError):  # without usergroups:read, of which the operator is warned at the start
        for group in parts(await api.call("usergroups.list", include_users=True), "usergroups"):
            members = [people[each] for each in strings(group, "users") if each in people and not people[each].bot]
            named.append(({string(group, key) for key in ("id", "handle", "name")}, members))

    def meant(name: str) -> list[list[Person]]:
        alike = (members for names, members in named if name.casefold() in map(str.casefold, names))
        return [[people[name]]] if name in people else list(alike)

    return list(map(meant, names))


async def user_info(api: Api, person_id: str) -> Record:
    try:
        return part(await api.call("users.info", user=person_id), "user")
    except RefusedError:
        return {}


async def _channel_info(api: Api, channel: Channel) -> Record:
    try:
        return part(await api.call("conversations.info", channel=channel.id), "channel")
    except RefusedError:
        return {}


def _belongs(user: Record, workspace: str) -> bool:
    teams = [string(user, "team_id") or workspace, *strings(part(user, "enterprise_user"), "teams")]
    return workspace in teams and not user.get("is_stranger")
