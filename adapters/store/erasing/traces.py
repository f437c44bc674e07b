"""Where a person appears in the log. Nothing is indexed by person, so these read it all and belong in `read_apart`."""

import json
from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from adapters.store.database import tables
from adapters.store.database.tables import channels
from adapters.store.log.encoding import FINDING, decode_event, person_of
from adapters.store.log.entries import chunks
from adapters.store.state.preferences import Member
from core.events import Channel, Person

_log = tables.log.c


class Trace(NamedTuple):
    seq: int
    type: str
    at: float
    message_id: str | None
    person_id: str | None


def everyone(db: Connection) -> dict[Member, list[Person]]:
    """Each person on record, as they last appeared in each channel, the latest first."""
    last = select(func.max(_log.id)).where(_log.person_id.is_not(None), _log.type != FINDING)
    rows = sorted(db.scalars(last.group_by(_log.channel_id, _log.person_id)), reverse=True)
    query = select(channels.c.platform, channels.c.workspace, _log.type, _log.body).join_from(tables.log, channels)
    people: dict[Member, list[Person]] = defaultdict(list)
    for ids in chunks(rows):
        for platform, workspace, name, body in db.execute(query.where(_log.id.in_(ids)).order_by(_log.id.desc())):
            if person := person_of(decode_event(name, body, {})):
                people[Member(platform, workspace, person.id)].append(person)
    return dict(people)


def traces_of(db: Connection, member: Member) -> dict[Channel, list[Trace]]:
    """The entries that are theirs, and those that name them: as mentioned, as quoted, or as struck."""
    quoted_id = json.dumps(member.person_id, ensure_ascii=False)
    names_them = _log.body.contains(f'id":{quoted_id}', autoescape=True)
    theirs = select(channels.c.id, channels.c.platform_id, channels.c.name).filter_by(
        platform=member.platform, workspace=member.workspace
    )
    query = select(_log.seq, _log.type, _log.at, _log.message_id, _log.person_id).where(names_them).order_by(_log.seq)
    found = {}
    for number, platform_id, name in db.execute(theirs.order_by(channels.c.id)).all():
        if rows := [Trace(*row) for row in db.execute(query.where(_log.channel_id == number))]:
            found[Channel(platform=member.platform, workspace=member.workspace, id=platform_id, name=name)] = rows
    return found
