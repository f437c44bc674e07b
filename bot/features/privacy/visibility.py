"""Keep in the store which channels are public, for the processes that cannot ask a platform."""

from collections.abc import Iterable, Mapping
from typing import cast

from adapters.store.store import Store
from core.chat.platform import HasPublicChannels, Platform
from core.events import Channel


def is_public(platforms: Mapping[str, Platform], channel: Channel) -> bool:
    """A channel counts as private until its platform says otherwise."""
    platform = platforms.get(channel.platform)
    # Every event comes by here, and isinstance is slow on a protocol.
    return hasattr(platform, "is_public") and cast(HasPublicChannels, platform).is_public(channel)


class Visibility:
    def __init__(self, store: Store, platforms: Mapping[str, Platform]) -> None:
        self._store = store
        self._platforms = platforms
        self._stored: set[str] = set()  # the keys of the public ones

    async def load(self) -> None:
        self._stored = await self._store.channels.public_keys()

    async def update(self, channels: Iterable[Channel]) -> None:
        """It writes only if one of them has changed."""
        now = {channel.key: is_public(self._platforms, channel) for channel in channels}
        for public in (False, True):
            if changed := {key for key in now if now[key] == public != (key in self._stored)}:
                await self._store.channels.set_public(changed, public=public)
                self._stored = self._stored | changed if public else self._stored - changed
