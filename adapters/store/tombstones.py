"""Keep what was forgotten from coming back through history, an import or an edit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf

from sqlalchemy import bindparam, select

from adapters.store import tables
from adapters.store.encoding import person_of
from adapters.store.log import Log, chunks, message_keys
from adapters.store.modes import Preference
from adapters.store.tables import erasures, preferences
from core.events import Channel, Deletion, Edit, Event, Message, Objection, OptOut, Person, Strike

# How long before someone's first trace their absence is dated, in seconds.
BEFORE = 1.0

_log = tables.log.c
_FORGOTTEN = (
    select(erasures.c.person_id, erasures.c.at, preferences.c.preference)
    .outerjoin(
        preferences,
        (preferences.c.platform == erasures.c.platform)
        & (preferences.c.workspace == erasures.c.workspace)
        & (preferences.c.person_id == erasures.c.person_id),
    )
    .where(erasures.c.platform == bindparam("platform"), erasures.c.workspace == bindparam("workspace"))
)


def without_the_forgotten(log: Log, channel: Channel, events: Sequence[Event]) -> Sequence[Event]:
    """Their messages become tombstones, and all else that they did is left out."""
    rows = log.db.execute(_FORGOTTEN, {"platform": channel.platform, "workspace": channel.workspace})
    until = {person_id: inf if preference == Preference.OFF else at for person_id, at, preference in rows}
    if not until:
        return events
    erased = _erased_among(log, events, until)
    kept: list[Event] = []
    first: dict[str, tuple[float, Person]] = {}
    for event in events:
        person = None if isinstance(event, OptOut | Objection | Strike) else person_of(event)
        if person and event.at <= until.get(person.id, -inf):
            if event.at < first.get(person.id, (inf,))[0]:
                first[person.id] = event.at, person
            if isinstance(event, Message):
                kept += replace(event, text="", poll=None), Deletion(at=event.at, message_id=event.id)
        elif not (isinstance(event, Edit) and event.message_id in erased):
            kept.append(event)
    return [*(mark for at, person in first.values() for mark in _absence(log, person, at, until[person.id])), *kept]


def _erased_among(log: Log, events: Sequence[Event], until: Mapping[str, float]) -> set[str | None]:
    """Which of the messages that these events hold or edit are forgotten."""
    messages: list[tuple[str | None, str | None, float]] = [
        (event.id, event.sender.id, event.at) for event in events if isinstance(event, Message)
    ]
    stored = select(_log.message_id, _log.person_id, _log.at).where(_log.channel_id == log.channel_id)
    for keys in chunks(message_keys(event.message_id for event in events if isinstance(event, Edit))):
        messages += log.db.execute(stored.where(_log.key.in_(keys)))
    return {message_id for message_id, person_id, at in messages if at <= until.get(person_id or "", -inf)}


def _absence(log: Log, person: Person, since: float, until: float) -> Iterator[OptOut]:
    marks = [event for _, _, event in log.standing() if isinstance(event, OptOut) and event.person.id == person.id]
    if not any(mark.out and mark.at <= since for mark in marks):
        yield OptOut(at=since - BEFORE, person=person)
        if not marks and until < inf:
            yield OptOut(at=until, person=person, out=False)
