"""The room's channels."""

from dataclasses import replace
from urllib.parse import quote

from bot.features.demo import MAIN
from core.events import Channel

PLATFORM = MAIN.platform

_PRIVATE = "private_"


def room_channel(channel_id: str, name: str, *, private: bool) -> Channel:
    """A private channel is marked in its id, so that any process can tell without a look-up."""
    return replace(MAIN, id=_PRIVATE * private + channel_id, name=name)


def is_private(channel: Channel) -> bool:
    return channel.id.startswith(_PRIVATE)


def link_to(channel: Channel, message_id: str) -> str:
    """Without a host, since the server's address may change and the record may not."""
    return f"/room/{channel.id}?message={quote(message_id, safe='', errors='replace')}"
