"""The channels that one caller may read. To that caller, any other does not exist."""

from collections.abc import Sequence
from dataclasses import dataclass

from adapters.store.log.browsing import Keys, public_keys
from adapters.store.store import Store
from bot.features.demo import MAIN
from core.errors import InputError
from core.events import Channel
from core.report import is_called

API_PLATFORM = "api"
# What may be read without a grant. The API's channels have no members: the operator gave out every token.
PUBLIC = public_keys(and_platform=API_PLATFORM)
# A dropped file is shown to the operator who dropped it, but seldom says who else may read it.
PUBLIC_TO_AGENTS = public_keys(and_platform=API_PLATFORM, alone=MAIN)


class UnknownChannelError(InputError):
    pass


@dataclass(frozen=True, slots=True)
class ChannelScope:
    store: Store
    keys: Keys

    async def channels(self) -> list[Channel]:
        """Those in which something is on record."""
        return await self.store.channels.with_events(self.keys)

    async def channel(self, name: str) -> Channel:
        """By its key, or else its name or id."""
        channels = self.store.channels
        by_key = await channels.with_events([name]) if await channels.is_among(name, self.keys) else []
        found = by_key or await channels.with_events(self.keys, called=name)
        return only_channel(name, found, f"nothing is on record in a channel called {name!r} that you may read")

    async def live_channel(self, name: str) -> Channel:
        """One in which the bot is switched on. It may have nothing on record yet."""
        channels = self.store.channels
        named = [state.channel for state in await channels.all() if state.recording and is_called(state.channel, name)]
        found = [each for each in named if await channels.is_among(each.key, self.keys)]
        return only_channel(name, found, f"OnRecord is not switched on in a channel called {name!r} that you may read")

    async def chosen(self, names: Sequence[str]) -> list[Channel]:
        """Those that are named, or else all. Any figure or answer from them should go through `without_the_demo`."""
        if names:
            return list(dict.fromkeys([await self.channel(name) for name in names]))
        return await self.channels()

    async def chosen_keys(self, names: Sequence[str]) -> Keys:
        """Like `chosen`, without listing thousands of channels in order to mean them all."""
        return frozenset(channel.key for channel in await self.chosen(names)) if names else self.keys


def only_channel(name: str, found: Sequence[Channel], if_none: str) -> Channel:
    if len(found) > 1:
        raise InputError(f"the channel {name!r} may be any of {', '.join(c.key for c in found)}: give one of those")
    if not found:
        raise UnknownChannelError(if_none)
    return found[0]
