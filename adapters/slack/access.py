"""What a person may see and do. Slack is asked each time, because a stale yes would be a leak."""

from adapters.slack.api import Api, RefusedError
from adapters.slack.translation.fields import Record, part, string, strings
from core.events import Channel


async def can_read(api: Api, channel: Channel, person_id: str) -> bool:
    user, conversation = await user_info(api, person_id), await _channel_info(api, channel)
    if not user or user.get("deleted"):
        return False
    guest = user.get("is_restricted") or user.get("is_ultra_restricted") or not _belongs(user, channel.workspace)
    if conversation and not guest and not any(map(conversation.get, ("is_private", "is_im", "is_mpim"))):
        return True
    try:
        async for page in api.pages("conversations.members", channel=channel.id):
            if person_id in strings(page, "members"):
                return True
    except RefusedError:
        pass
    return False


async def is_moderator(api: Api, channel: Channel, person_id: str) -> bool:
    user = await user_info(api, person_id)
    # In a shared channel, an admin of the other organisation is not one of ours.
    if not user or user.get("deleted") or not _belongs(user, channel.workspace):
        return False
    if any(map(user.get, ("is_admin", "is_owner", "is_primary_owner"))):
        return True
    return (await _channel_info(api, channel)).get("creator") == person_id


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
