"""Find the person whom the operator means, forget them, and finish an erasure that a crash cut short."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from adapters.reports.wording import clean
from adapters.store.database.sqlite import FILE_NAME
from adapters.store.erasing.revisions import Revision
from adapters.store.state.modes import Preference
from adapters.store.state.preferences import Member
from adapters.store.store import Store
from bot.features.privacy.caches import clear_text_caches
from bot.features.privacy.erasure_list import Choice, ErasureList, Removal
from core.errors import InputError
from core.events import END_OF_TIME, UNKNOWN_SPEAKER, Channel, Message, Person
from core.text.periods import DAY

logger = logging.getLogger(__name__)
_MOST_LISTED = 10


async def forget(store: Store, listing: ErasureList, members: Sequence[Member]) -> dict[Channel, int]:
    """Returns how many messages were erased in each channel that was touched."""
    now = time.time()
    await asyncio.to_thread(listing.add, [Choice(type="forgotten", at=now, **each._asdict()) for each in members])
    for member in members:
        await store.erasures.begin(member, now)
    return await carry_out(store, members)


async def carry_out(store: Store, members: Sequence[Member]) -> dict[Channel, int]:
    """Finish erasures that `forget` has begun."""
    erased: dict[Channel, int] = {}
    for member in members:
        for channel, count in (await store.erasures.erase(member)).items():
            erased[channel] = erased.get(channel, 0) + count
    clear_text_caches()
    await store.erasures.finish(members)
    for member in members:
        logger.info("forgot %s in %s:%s", member.person_id, member.platform, member.workspace)
    return erased


async def erase_channel(store: Store, listing: ErasureList, channel: Channel) -> None:
    """Its messages go on the erasure list first, so that no restore brings them back."""
    ids, now = [event.id for event in await store.events(channel) if isinstance(event, Message)], time.time()
    await asyncio.to_thread(listing.add, [Removal.of(channel, Revision(each, now, deleted=True)) for each in ids])
    await store.advance(channel)
    while await store.expiry.step(channel, END_OF_TIME, stride=DAY):
        pass
    clear_text_caches()


def old_stores(store: Store, home: Path) -> list[Path]:
    """Those that a restore or a move left in the data folder. Nothing is erased from them."""
    found = [*home.glob(f"replaced-*/{FILE_NAME}"), *home.glob(FILE_NAME)]
    return sorted(path for path in found if path != store.path and path.stat().st_size)


async def opt_in(store: Store, listing: ErasureList, members: Sequence[Member]) -> None:
    """For those who cannot type `/audit me on`: agents, and people in files."""
    preferences = await store.preferences.all()
    for member in members:
        if preferences.get(member) is Preference.OFF:
            await list_choice(listing, member, Preference.OFF, Preference.ON)
            await store.preferences.save(member, Preference.ON)


async def list_choice(listing: ErasureList, member: Member, was: Preference, now: Preference) -> None:
    """So that a restored backup does not record someone who has opted out since."""
    if (was is Preference.OFF) != (now is Preference.OFF):
        entry = Choice(type="opted_out" if now is Preference.OFF else "opted_in", at=time.time(), **member._asdict())
        await asyncio.to_thread(listing.add, [entry])


@dataclass(frozen=True, slots=True)
class Someone:
    """One id on one platform is one person, in however many workspaces."""

    name: str
    members: list[Member]

    @property
    def label(self) -> str:
        return clean(f"{self.name} ({', '.join(member.key for member in self.members)})")


async def person_called(store: Store, wanted: str) -> Someone:
    """By PLATFORM:WORKSPACE:ID, by id, or by any name that they go by. Anything but one answer is an InputError."""
    people = await store.erasures.everyone()
    for member in await store.preferences.all():
        people.setdefault(member, [])
    if exact := [member for member in people if member.key == wanted] or await _unseen(store, wanted):
        return Someone(_name(exact[0], people.get(exact[0], [])), exact)

    name = _folded(wanted)
    names = {member: _names(member, seen) for member, seen in people.items() if member.person_id != UNKNOWN_SPEAKER.id}
    # The same id in another workspace is theirs too, whatever they are called there.
    accounts = {(member.platform, member.person_id) for member in names if name in names[member]}
    found = [
        Someone(_name(members[0], people[members[0]]), members)
        for account in sorted(accounts)
        for members in [[member for member in people if (member.platform, member.person_id) == account]]
    ]
    if len(found) == 1:
        return found[0]
    if found:
        more = f", and {len(found) - _MOST_LISTED} more" if len(found) > _MOST_LISTED else ""
        listed = " or ".join(each.label for each in found[:_MOST_LISTED])
        raise InputError(f"{wanted!r} could be {listed}{more}: name one as it is in the brackets")
    near = get_close_matches(name[:100], sorted(set().union(*names.values())), n=3)
    hint = f": did you mean {' or '.join(map(repr, near))}?" if near else ""
    raise InputError(f"nobody on record in {store.name} goes by {wanted[:100]!r}{hint}")


async def _unseen(store: Store, wanted: str) -> list[Member]:
    """Someone in a known workspace who is not on record, but may be in a backup or in history not yet read."""
    places = {(state.channel.platform, state.channel.workspace) for state in await store.channels.all()}
    ids = ((place, wanted.removeprefix(":".join(place) + ":")) for place in places)
    return [Member(*place, person_id) for place, person_id in ids if person_id not in (wanted, "")][:1]


def _name(member: Member, seen: list[Person]) -> str:
    return seen[0].name if seen else member.person_id


def _names(member: Member, seen: list[Person]) -> set[str]:
    return set(map(_folded, (member.person_id, *(name for each in seen for name in (each.name, *each.aliases)))))


def _folded(name: str) -> str:
    return " ".join(name.casefold().split()).removeprefix("@")
