"""Keep what was forgotten or has expired from coming back through history, an import or an edit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import Any

from sqlalchemy import bindparam, null, select, union_all

from adapters.store.database import tables
from adapters.store.database.prepared import Prepared
from adapters.store.database.privacy_tables import sweeps
from adapters.store.database.tables import erasures, preferences
from adapters.store.log.encoding import person_of
from adapters.store.log.entries import Log, chunks, message_keys
from adapters.store.state.modes import Preference
from core.events import Channel, Deletion, Edit, Event, Message, Objection, OptOut, Person, Strike, is_standing

# How long before someone's first trace their absence is dated, in seconds.
BEFORE = 1.0

_log = tables.log.c
# A Slack export that does not name its workspace may be of any.
_ANY_WORKSPACE = "export"

_FORGOTTEN = (
    select(erasures.c.person_id, erasures.c.at, preferences.c.preference)
    .outerjoin(
        preferences,
        (preferences.c.platform == erasures.c.platform)
        & (preferences.c.workspace == erasures.c.workspace)
        & (preferences.c.person_id == erasures.c.person_id),
    )
    .where(erasures.c.platform == bindparam("platform"))
)
_HERE = _FORGOTTEN.where(erasures.c.workspace == bindparam("workspace"))
_EXPIRED = select(null(), sweeps.c.expired_until, null()).where(sweeps.c.channel_id == bindparam("channel"))
# One statement each, since every event pays for it. Most come alone, and then only one person is looked up.
_ONE = Prepared(union_all(_HERE.where(erasures.c.person_id == bindparam("person")), _EXPIRED).subquery().select())
_ALL = Prepared(union_all(_HERE, _EXPIRED).subquery().select())
_ANYWHERE = Prepared(union_all(_FORGOTTEN, _EXPIRED).subquery().select())


def without_the_forgotten(log: Log, channel: Channel, events: Sequence[Event]) -> Sequence[Event]:
    """What has expired is left out. A forgotten person's messages become tombstones, and all else of theirs goes."""
    until: dict[str, float] = {}
    for person_id, at, preference in _limits(log, channel, events):
        if person_id is not None:
            until[person_id] = max(until.get(person_id, at), inf if preference == Preference.OFF else at)
        elif at is not None:
            events = [event for event in events if event.at > at or is_standing(event)]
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


def _limits(log: Log, channel: Channel, events: Sequence[Event]) -> Sequence[Sequence[Any]]:
    """Who was forgotten, when, and their preference; and, with no person, until when the channel has expired."""
    place = {"platform": channel.platform, "workspace": channel.workspace, "channel": log.channel_id}
    if channel.workspace == _ANY_WORKSPACE:
        return _ANYWHERE.rows(log.db, place)
    if len(events) == 1 and (person := person_of(events[0])):
        return _ONE.rows(log.db, {**place, "person": person.id})
    return _ALL.rows(log.db, place)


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
