"""Whose text the dashboard may show."""

from collections.abc import Sequence

from bot.features.privacy.visibility import is_public
from bot.pipeline.service import Service
from core.events import Channel

_MOST_CHOICES = 200


def may_show(service: Service, channel: Channel) -> bool:
    return is_public(service.platforms, channel) or service.settings.show_private_channels


def choices(channels: Sequence[Channel], chosen: Channel | None) -> list[Channel]:
    """For a menu. The Connections page leads to any other."""
    return list(dict.fromkeys([*channels[:_MOST_CHOICES], *filter(None, [chosen])]))
