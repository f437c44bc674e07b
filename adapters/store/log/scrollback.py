"""A stretch of one channel's messages, with all that is needed to show them as a chat."""

from dataclasses import dataclass, fields

from sqlalchemy import ColumnElement, Connection, select, tuple_

from adapters.store.database import tables
from adapters.store.database.tables import log, outbox
from adapters.store.database.transactions import Database
from adapters.store.log.encoding import FINDING, MESSAGE
from adapters.store.log.entries import Log, message_keys
from adapters.store.record import findings
from adapters.store.state.outbox import Delivery, State
from core.events import Channel, Event, Message
from core.findings import Finding

_HOUR = 3600
_ORDER = tuple_(log.c.at, log.c.seq)


@dataclass(frozen=True, slots=True, kw_only=True)
class Stretch:
    events: list[Event]  # the messages, the roots of their threads, and what was done to them
    findings: list[Finding]
    deliveries: list[Delivery]  # the replies to these messages, and any other of the hour before them
    imported: set[str]  # the ids of the messages that came from a file
    earlier: str | None  # the id of the message before these
    later: str | None


class Scrollback:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, channel: Channel, *, around: str | None, size: int) -> Stretch:
        """The newest messages or, if the one that is asked for is not among them, those around it."""
        return await self._database.read(lambda db: _stretch(Log.for_reading(db, channel), around, size))

    async def imported(self, channel: Channel) -> list[Event]:
        """The messages that came from files, as they were first worded."""
        wanted = log.c.type == MESSAGE, log.c.imported
        entries = await self._database.read_apart(lambda db: Log.for_reading(db, channel).where(*wanted))
        return [entry.event for entry in entries]


def _stretch(place: Log, around: str | None, size: int) -> Stretch:
    db, here = place.db, (log.c.channel_id == place.channel_id, log.c.type == MESSAGE)
    ids = select(log.c.message_id).where(*here)
    backwards = ids.order_by(log.c.at.desc(), log.c.seq.desc()).limit(size + 1)
    shown, later = list(db.scalars(backwards)), None
    if around and around not in shown[:size] and (order := _order_of(place, around)):
        onwards = ids.where(tuple_(*order) < _ORDER).order_by(log.c.at, log.c.seq).limit(size // 2 + 1)
        following = list(db.scalars(onwards))
        later = following.pop() if len(following) > size // 2 else None
        shown = [*reversed(following), *db.scalars(backwards.where(tuple_(*order) >= _ORDER))]
    earlier, shown = next(iter(shown[size:]), None), shown[:size]
    events = _events_of(place, shown)
    roots = list({each.thread for each in events if isinstance(each, Message) and each.thread} - set(shown))
    events, shown = [*_events_of(place, roots), *events], [*shown, *roots]
    found = select(tables.findings.c.id).filter_by(channel_id=place.channel_id)
    since = min((each.at for each in events), default=0) - _HOUR
    until = max((each.at for each in events), default=0) + _HOUR
    return Stretch(
        events=events,
        findings=findings.with_ids(place, db.scalars(found.where(tables.findings.c.message_id.in_(shown))).all()),
        deliveries=_deliveries(db, place, outbox.c.message_id.in_(shown) | outbox.c.sent_at.between(since, until)),
        imported=set(db.scalars(select(log.c.message_id).where(_among(place, shown), log.c.imported))),
        earlier=earlier,
        later=later,
    )


def _order_of(place: Log, message_id: str) -> tuple[float, int] | None:
    row = place.db.execute(select(log.c.at, log.c.seq).where(_among(place, [message_id]))).first()
    return (row.at, row.seq) if row else None


def _among(place: Log, message_ids: list[str]) -> ColumnElement[bool]:
    return (log.c.channel_id == place.channel_id) & log.c.key.in_(message_keys(message_ids))


def _events_of(place: Log, message_ids: list[str]) -> list[Event]:
    return [entry.event for entry in place.where(log.c.message_id.in_(message_ids), log.c.type != FINDING)]


def _deliveries(db: Connection, place: Log, condition: ColumnElement[bool]) -> list[Delivery]:
    query = select(*(outbox.c[field.name] for field in fields(Delivery)))
    rows = db.execute(query.where(outbox.c.channel_id == place.channel_id, condition))
    return [Delivery(**{**row._asdict(), "state": State(row.state)}) for row in rows]
