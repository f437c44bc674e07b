"""Keep out of the log what must not be recorded, leaving a mark so that nobody is contradicted for want of it."""

from collections.abc import Sequence
from math import inf

from adapters.store.log.encoding import person_of
from adapters.store.store import Store
from bot.pipeline.roster import PAUSED, Roster, absent_in
from core.events import Channel, Deletion, Edit, Event, Gap, Message, OptOut, Person


async def admitted(store: Store, roster: Roster, channel: Channel, events: Sequence[Event]) -> Sequence[Event]:
    """Without what was done by those who are not recorded, and with an OptOut for each who is not yet marked."""
    if roster.records_everyone(channel):
        return events
    senders = {event.id: event.sender for event in events if isinstance(event, Message)}
    kept: list[Event] = []
    unrecorded: dict[str, OptOut] = {}
    for event in events:
        person = person_of(event)
        if isinstance(event, Edit):
            person = senders.get(event.message_id) or await _author(store, channel, event.message_id)
            if person is None:
                continue  # it may be of a message that was kept out
        if person is None or isinstance(event, OptOut) or roster.records(channel, person):
            kept.append(event)
        elif not await store.has(channel, event):
            unrecorded.setdefault(person.id, OptOut(at=event.at, person=person))
            if isinstance(event, Edit):
                # The new wording may not be kept, and the old one no longer holds.
                kept.append(Deletion(at=event.at, message_id=event.message_id))
    if not unrecorded:
        return kept
    marked = absent_in(await store.standing_events(channel))
    marks = [mark for who, mark in unrecorded.items() if who not in marked or mark.at < marked[who].at]
    return [*marks, *kept]


async def _author(store: Store, channel: Channel, message_id: str) -> Person | None:
    message = await store.message(channel, message_id)
    return message.sender if message else None


def without_the_unrecorded(history: Sequence[Event], known: Sequence[Event]) -> list[Event]:
    """History must not bring back what was said while the channel was off, or by someone while they were out."""
    # By person; None for everyone.
    stretches: dict[str | None, list[tuple[float, float]]] = {None: []}
    left: dict[str, float] = {}
    for event in known:
        if isinstance(event, Gap) and event.reason == PAUSED:
            stretches[None].append((event.at, event.until))
        elif isinstance(event, OptOut) and event.out:
            left[event.person.id] = min(event.at, left.get(event.person.id, inf))
        elif isinstance(event, OptOut) and event.person.id in left:
            stretches.setdefault(event.person.id, []).append((left.pop(event.person.id), event.at))
    senders = {event.id: event.sender for event in (*known, *history) if isinstance(event, Message)}

    def was_unrecorded(event: Event) -> bool:
        person = senders.get(event.message_id) if isinstance(event, Edit) else person_of(event)
        theirs = stretches.get(person.id, []) if person else []
        return any(start <= event.at < end for start, end in (*stretches[None], *theirs))

    return [event for event in history if isinstance(event, Deletion | Gap) or not was_unrecorded(event)]
