"""What is newest across all channels. Each question is answered from an index, however long the log."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, Connection, Row, bindparam, func, select

from adapters.store.database import tables
from adapters.store.database.tables import channels, log, model_calls
from adapters.store.database.transactions import Database
from adapters.store.log.encoding import FINDING, MESSAGE, decode_event, decode_finding
from adapters.store.log.entries import ENTRIES, HERE, Log
from adapters.store.record import findings
from core.events import END_OF_TIME, Channel, Event, MeetingEnd, MeetingStart, Message, Objection
from core.findings import Finding, Status, Verdict
from core.record.entries import wordings

_Row: TypeAlias = Row[*tuple[Any, ...]]

_findings = tables.findings.c
_PLACE = channels.c.platform, channels.c.workspace, channels.c.platform_id, channels.c.name
# Spelt out, so that the log's indexes, which all begin with the channel, are used.
_ANYWHERE = log.c.channel_id.in_(select(channels.alias().c.id))
_ENTRY = ENTRIES.where(HERE, log.c.seq == bindparam("seq"))
_TIME_OF = select(log.c.at).where(HERE, log.c.key == bindparam("key"))
_FINDING_NAMED = select(_findings.channel_id, _findings.seq).filter_by(
    channel_id=bindparam("channel"), id=bindparam("id")
)
_LONGEST_MEETING = 12 * 3600


class Found(NamedTuple):
    channel: Channel
    finding: Finding


class Objected(NamedTuple):
    channel: Channel
    finding: Finding
    objection: Objection


@dataclass(frozen=True, slots=True)
class Meeting:
    number: int  # of its start in the log
    channel: Channel
    start: MeetingStart
    ended_at: float | None

    def is_running(self, now: float) -> bool:
        """A crash can leave a meeting without an end."""
        return self.ended_at is None and now - self.start.at < _LONGEST_MEETING


class Outlay(NamedTuple):
    model: str
    purpose: str
    calls: int
    cost: float


class Overview:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def findings(self, *, channel_key: str, verdict: Verdict | None, skip: int, limit: int) -> list[Found]:
        """The newest claims first. An empty key stands for every channel, and what is withdrawn has no verdict."""
        wanted = [_findings.verdict == verdict, _findings.status != Status.WITHDRAWN] if verdict else []
        wanted += [channels.c.key == channel_key] if channel_key else []
        query = select(_findings.channel_id, _findings.seq, *_PLACE).join_from(tables.findings, channels).where(*wanted)
        query = query.order_by(_findings.at.desc(), _findings.message_seq.desc()).offset(skip).limit(limit)

        def read(db: Connection) -> list[Found]:
            rows = db.execute(query).all()
            found = [
                Found(_channel(row), decode_finding(*entry))
                for row, entry in zip(rows, _entries(db, rows), strict=True)
            ]
            return sorted(found, key=lambda each: (-each.finding.at, each.finding.message_id, each.finding.span))

        return await self._database.read(read)

    async def cases(self, *, skip: int, limit: int) -> list[Objected]:
        """The findings that were marked "Not right", the latest first."""

        def read(db: Connection) -> list[Objected]:
            cases: list[Objected] = []
            for row, event in _newest(db, "objection", skip=skip, limit=limit):
                if isinstance(event, Objection):
                    named = db.execute(_FINDING_NAMED, {"channel": row.channel_id, "id": event.finding_id}).all()
                    cases += (Objected(_channel(row), decode_finding(*each), event) for each in _entries(db, named))
            return cases

        return await self._database.read(read)

    async def meetings(self, *, limit: int) -> list[Meeting]:
        """Those that were transcribed, the latest first."""
        # Whether one was heard is in no column.
        heard = log.c.body.contains('"heard":true')

        def read(db: Connection) -> list[Meeting]:
            return [
                Meeting(row.id, _channel(row), event, _end_of(db, row.channel_id, event))
                for row, event in _newest(db, "meeting_start", heard, skip=0, limit=limit)
                if isinstance(event, MeetingStart)
            ]

        return await self._database.read(read)

    async def transcript(self, meeting: Meeting, *, limit: int) -> tuple[list[Message], list[Finding]]:
        """The last of what was said, as it now reads, and what was found in it."""
        during = meeting.start.at, END_OF_TIME if meeting.ended_at is None else meeting.ended_at + 60

        def read(db: Connection) -> tuple[list[Message], list[Finding]]:
            place = Log.for_reading(db, meeting.channel)
            here = log.c.channel_id == place.channel_id, log.c.type == MESSAGE, log.c.at.between(*during)
            spoken = select(log.c.message_id).where(*here, log.c.body.contains('"meeting":'))
            ids = db.scalars(spoken.order_by(log.c.at.desc(), log.c.seq.desc()).limit(limit)).all()
            turns = wordings(entry.event for entry in place.where(log.c.message_id.in_(ids), log.c.type != FINDING))
            said = [
                each.message for each in turns if not each.deleted and each.message.meeting == meeting.start.meeting
            ]
            return said, findings.in_period(place, said[0].at, said[-1].at) if said else []

        return await self._database.read(read)

    async def active_channels(self) -> list[Channel]:
        """Those with messages, the one with the latest first."""
        spoken = log.c.channel_id == channels.c.id, log.c.type == MESSAGE
        latest = select(func.max(log.c.at)).where(*spoken).scalar_subquery()
        rows = await self._database.read(lambda db: db.execute(select(*_PLACE, latest.label("latest"))).all())
        return [
            _channel(row) for row in sorted((row for row in rows if row.latest is not None), key=lambda r: -r.latest)
        ]

    async def outlays(self, since: float) -> list[Outlay]:
        """The dearest first."""
        calls, cost = model_calls.c, func.sum(model_calls.c.cost)
        query = select(calls.model, calls.purpose, func.count(), cost).where(calls.at >= since)
        query = query.group_by(calls.model, calls.purpose).order_by(cost.desc())
        return await self._database.read(lambda db: [Outlay(*row) for row in db.execute(query)])

    async def costs(self, edges: Sequence[float]) -> list[float]:
        """What was spent between each of these times and the next."""
        at, cost = model_calls.c.at, func.coalesce(func.sum(model_calls.c.cost), 0)
        periods = pairwise(edges)
        query = select(*(select(cost).where(at >= start, at < end).scalar_subquery() for start, end in periods))
        return await self._database.read(lambda db: [float(each) for each in db.execute(query).one()])


def _channel(row: _Row) -> Channel:
    return Channel(platform=row.platform, workspace=row.workspace, id=row.platform_id, name=row.name)


def _entries(db: Connection, rows: Sequence[_Row]) -> list[tuple[str, dict[str, str]]]:
    """The body and the words of the entry at each row's `channel_id` and `seq`."""
    found = (db.execute(_ENTRY, {"channel": row.channel_id, "seq": row.seq}).all() for row in rows)
    return [(parts[0].body, {part.slot: part.text for part in parts if part.slot}) for parts in found]


def _newest(
    db: Connection, kind: str, *conditions: ColumnElement[bool], skip: int, limit: int
) -> list[tuple[_Row, Event]]:
    query = select(log.c.id, log.c.channel_id, log.c.seq, *_PLACE).join_from(log, channels)
    query = query.where(_ANYWHERE, log.c.type == kind, *conditions).order_by(log.c.at.desc(), log.c.seq.desc())
    rows = db.execute(query.offset(skip).limit(limit)).all()
    return [(row, decode_event(kind, *entry)) for row, entry in zip(rows, _entries(db, rows), strict=True)]


def _end_of(db: Connection, channel_id: int, start: MeetingStart) -> float | None:
    key = MeetingEnd(at=start.at, meeting=start.meeting).key
    at: float | None = db.scalar(_TIME_OF, {"channel": channel_id, "key": key})
    return at
