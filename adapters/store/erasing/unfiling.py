"""Take out of the record the entries that are about to be erased whole."""

import json
from collections.abc import Collection, Iterable
from itertools import takewhile

from sqlalchemy import delete, select

from adapters.store.database import tables
from adapters.store.database.record_tables import needs, rereads
from adapters.store.log.encoding import person_of
from adapters.store.log.entries import EVENTS_ONLY, Log, chunks, message_keys
from adapters.store.record import progress
from adapters.store.record.changes import Changes
from adapters.store.record.storage import SqlStorage
from adapters.store.record.stored import StoredRecord
from core.agenda import Agenda
from core.events import Attendance, Event, Gap, Message, OptOut, PollVote, Reaction
from core.record.entries import END, START, Notice, keys_of, sender_key
from core.record.record import marks_key

_log = tables.log.c


def unfile(log: Log, numbers: Collection[int], again: Iterable[str] = ()) -> list[Event]:
    """What rested on those entries is listed to be read and judged again, as is `again`. Returns the events."""
    stored, changes = StoredRecord(log, log.cursor), Changes(log.channel_id)
    agenda, keys = Agenda(SqlStorage(stored, END)), set()
    going = [entry for chunk in chunks(set(numbers)) for entry in log.where(_log.seq.in_(chunk), *EVENTS_ONLY)]
    for seq, _, event in going:
        if isinstance(event, Message) and (turn := stored.turn(event.id)):
            changes.file(turn, None)
            if turn.acts:
                agenda.replaced(None, turn)  # a later act may hold a label that was taken from these
        elif isinstance(event, Attendance | Gap | OptOut):
            changes.file(notice := Notice(event, (event.at, seq)), None)
            # A wider gap or a longer absence takes the place of one that goes.
            keys |= keys_of(notice) if isinstance(event, Attendance) else set()
        elif isinstance(event, Reaction | PollVote):
            keys.add(marks_key(event.message_id))
    agenda.changed(keys, START, END[0])
    changes.write(log)
    for ids in chunks(message_keys({*agenda, *again})):
        these = select(_log.seq).where(_log.channel_id == log.channel_id, _log.key.in_(ids))
        progress.reread(log, log.db.scalars(these).all())
    for chunk in chunks(entry.seq for entry in going if isinstance(entry.event, Message)):
        for table in (needs, rereads):
            log.db.execute(delete(table).where(table.c.channel_id == log.channel_id, table.c.seq.in_(chunk)))
    return [entry.event for entry in going]


def drop_names(log: Log, erased: Iterable[Event], until: float) -> None:
    """Drop those who appeared only in the erased events, and the names that the others had given up by then."""
    stored, changes = StoredRecord(log, log.cursor), Changes(log.channel_id)
    known = stored.people()
    named = {
        each.id for event in erased for each in (person_of(event), *(getattr(event, "mentions", ()) or ())) if each
    }
    for person_id in named & known.keys():
        names = known[person_id]
        given_up = len(list(takewhile(lambda name: name[0][0] <= until, names[1:])))
        quoted_id = json.dumps(person_id, ensure_ascii=False)
        traces = select(_log.seq).filter_by(channel_id=log.channel_id).limit(1)
        traces = traces.where(_log.body.contains(f'id":{quoted_id}', autoescape=True))
        if next(stored.after(sender_key(person_id), START), None) is None and log.db.scalar(traces) is None:
            changes.set_names(person_id, ())
        elif given_up:
            changes.set_names(person_id, names[given_up:])
    changes.write(log)
