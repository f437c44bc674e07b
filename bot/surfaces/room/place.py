"""The room's channels."""

from collections.abc import Iterable
from urllib.parse import quote

from core.events import Channel

PLATFORM = "room"


def room_channel(channel_id: str, name: str = "") -> Channel:
    return Channel(platform=PLATFORM, workspace="local", id=channel_id, name=name)


# Not "general", which would be taken for a real team's channel wherever one is given by name.
MAIN = room_channel("room", "room")


def link_to(channel: Channel, message_id: str) -> str:
    """Without a host, since the server's address may change and the record may not."""
    return f"/room/{channel.id}?message={quote(message_id, safe='', errors='replace')}"


def without_the_room(channels: Iterable[Channel]) -> list[Channel]:
    """What is tried out in the room stays out of reports and scores, unless the room is all there is."""
    listed = list(channels)
    return [channel for channel in listed if channel.platform != PLATFORM] or listed
