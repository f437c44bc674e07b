"""Whose text the dashboard may show."""

from collections.abc import Sequence

from bot.ops.service import Service
from core.chat.platform import HasPublicChannels
from core.events import Channel

_MOST_CHOICES = 200


def may_show(service: Service, channel: Channel) -> bool:
    """A channel counts as private until its platform says otherwise."""
    platform = service.platforms.get(channel.platform)
    is_public = isinstance(platform, HasPublicChannels) and platform.is_public(channel)
    return is_public or service.settings.show_private_channels


def choices(channels: Sequence[Channel], chosen: Channel | None) -> list[Channel]:
    """For a menu. The Connections page leads to any other."""
    return list(dict.fromkeys([*channels[:_MOST_CHOICES], *filter(None, [chosen])]))
