"""The channels that one caller may read. To that caller, any other does not exist."""

from collections.abc import Sequence
from dataclasses import dataclass

from adapters.store.log.browsing import Keys, channels_on_record, is_among, public_keys
from adapters.store.store import Store
from bot.features.demo import MAIN
from core.errors import InputError
from core.events import Channel

API_PLATFORM = "api"
# What may be read without a grant. The API's channels have no members: the operator gave out every token.
PUBLIC = public_keys(and_platform=API_PLATFORM)
# A dropped file is shown to the operator who dropped it, but seldom says who else may read it.
PUBLIC_TO_AGENTS = public_keys(and_platform=API_PLATFORM, alone=MAIN)


class UnknownChannelError(InputError):
    pass


@dataclass(frozen=True, slots=True)
class Scope:
    store: Store
    keys: Keys

    async def channels(self) -> list[Channel]:
        """Those in which something is on record."""
        return await self.store.database.read(lambda db: channels_on_record(db, self.keys))

    async def channel(self, name: str) -> Channel:
        """By its key, or else its name or id."""
        if await self.store.database.read(lambda db: is_among(db, name, self.keys)):
            for channel in await self.store.database.read(lambda db: channels_on_record(db, [name])):
                return channel
        found = await self.store.database.read(lambda db: channels_on_record(db, self.keys, called=name))
        if len(found) > 1:
            raise InputError(f"the channel {name!r} may be any of {', '.join(c.key for c in found)}: give one of those")
        if not found:
            raise UnknownChannelError(f"nothing is on record in a channel called {name!r} that you may read")
        return found[0]

    async def chosen(self, names: Sequence[str]) -> list[Channel]:
        """Those that are named, or else all. Any figure or answer from them should go through `without_the_demo`."""
        if names:
            return list(dict.fromkeys([await self.channel(name) for name in names]))
        return await self.channels()

    async def chosen_keys(self, names: Sequence[str]) -> Keys:
        """Like `chosen`, without listing thousands of channels in order to mean them all."""
        return frozenset(channel.key for channel in await self.chosen(names)) if names else self.keys
