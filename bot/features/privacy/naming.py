"""Work out whom the operator means."""

from dataclasses import dataclass
from difflib import get_close_matches

from adapters.reports.wording import clean
from adapters.store.state.preferences import Member
from adapters.store.store import Store
from core.errors import InputError
from core.events import UNKNOWN_SPEAKER, Person

_MOST_LISTED = 10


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
