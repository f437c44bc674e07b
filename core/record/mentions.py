"""Who was mentioned, including those who were mentioned before they first spoke."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import merge

from core.acts.people import Mention, mention_key
from core.events import Person
from core.record.entries import END, START, Filed, Order
from core.record.record import Record


@lru_cache(maxsize=4096)
def ids_of(person: Person) -> tuple[str, ...]:
    """Their id, then those of the strangers that their @handles gave while they were unknown."""
    names = [name.lower().split() for name in (person.name, *person.aliases) if name.strip()]
    handles = {handle for parts in names for handle in (parts[0], *(joint.join(parts) for joint in ("", *" ._-")))}
    return (person.id, *sorted({f"?{handle}" for handle in handles} - {person.id}))


def holders(record: Record, who: Iterable[str]) -> list[str]:
    """The same people, with each stranger replaced by those who have since appeared under that name."""
    found: list[str] = []
    for person_id in who:
        known = [each.id for each in record.people() if person_id in ids_of(each)] if person_id[0] == "?" else []
        if known and " " in person_id:
            return known  # a full name outranks a first name
        found += known or [person_id]
    return found


def mentions_of(record: Record, person_id: str, since: Order = START, until: Order = END) -> Iterator[Filed[Mention]]:
    """Every mention by someone else that may be of this person, newest first."""
    scans = [record.acts(mention_key(each), Mention, since, until) for each in ids_of(record.person(person_id))]
    mentions = merge(*scans, key=lambda filed: filed.turn.order, reverse=True)
    return (filed for filed in mentions if filed.turn.message.sender.id != person_id)


def is_direct(record: Record, mention: Mention, person_id: str) -> bool:
    """Whether it is surely a mention, and surely of this person."""
    return mention.sure and holders(record, mention.who) == holders(record, [person_id])
