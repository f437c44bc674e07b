"""Reading across channels: sets of channels, and findings a page at a time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, Connection, Select, or_, select, tuple_

from adapters.store.database.api_tables import findings
from adapters.store.database.tables import channels
from adapters.store.log.entries import Log
from adapters.store.record import findings as current
from core.events import END_OF_TIME, NO_TIME, Channel
from core.findings import Finding, Status, Verdict

_found = findings.c

# Some channels: their keys, a query for their keys, or None for all.
Keys: TypeAlias = Collection[str] | Select[str] | None


class Bookmark(NamedTuple):
    """A finding's place among all of them, which no change to it moves."""

    at: float
    message_seq: int
    channel_id: int
    finding_id: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    channels: Keys = None
    since: float = NO_TIME
    until: float = END_OF_TIME
    verdicts: Collection[Verdict] = ()
    statuses: Collection[Status] = ()  # none means all but the withdrawn
    kinds: Collection[str] = ()
    sender: str | None = None


def public_keys(*, and_platform: str, alone: Channel | None = None) -> Select[str]:
    """With `alone`, the other channels of its platform are left out."""
    listed = channels.alias().c
    keys = select(listed.key).where(listed.public | (listed.platform == and_platform))
    return keys.where((listed.platform != alone.platform) | (listed.key == alone.key)) if alone else keys


def within(channel_id: ColumnElement[int], keys: Keys) -> list[ColumnElement[bool]]:
    return [] if keys is None else [channel_id.in_(select(channels.c.id).where(channels.c.key.in_(keys)))]


def newest_findings(
    db: Connection, selection: Selection, *, before: Bookmark | None, limit: int
) -> tuple[list[Finding], Bookmark | None]:
    """Newest message first, and where the next page begins if there is one."""
    place = _found.at, _found.message_seq, _found.channel_id, _found.id
    query = select(*place).where(*_conditions(selection))
    if before:
        earlier = tuple_(*place[1:]) < before[1:]
        query = query.where(_found.at <= before.at, or_(_found.at < before.at, earlier))
    rows = db.execute(query.order_by(*(column.desc() for column in place)).limit(limit + 1))
    marks = [Bookmark._make(row) for row in rows]
    page = findings_at(db, [(mark.channel_id, mark.finding_id) for mark in marks[:limit]])
    return list(page.values()), marks[limit - 1] if len(marks) > limit else None


def findings_at(db: Connection, places: Sequence[tuple[int, str]]) -> dict[tuple[int, str], Finding]:
    """By their channel's number and their id, in the order given."""
    ids: dict[int, list[str]] = {}
    for channel_id, finding_id in places:
        ids.setdefault(channel_id, []).append(finding_id)
    found = {
        (channel_id, finding.id): finding
        for channel_id, channel in _channels(db, channels.c.id.in_(ids)).items()
        for finding in current.with_ids(Log.for_reading(db, channel), ids[channel_id])
    }
    return {place: found[place] for place in places if place in found}


def _channels(db: Connection, *conditions: ColumnElement[bool]) -> dict[int, Channel]:
    query = select(channels.c.id, channels.c.platform, channels.c.workspace, channels.c.platform_id, channels.c.name)
    rows = db.execute(query.where(*conditions).order_by(channels.c.id))
    return {
        number: Channel(platform=platform, workspace=workspace, id=platform_id, name=name)
        for number, platform, workspace, platform_id, name in rows
    }


def _conditions(selection: Selection) -> list[ColumnElement[bool]]:
    statuses = selection.statuses or set(Status) - {Status.WITHDRAWN}
    conditions = [*within(_found.channel_id, selection.channels), _found.at.between(selection.since, selection.until)]
    for column, values in [
        (_found.status, statuses),
        (_found.verdict, selection.verdicts),
        (_found.kind, selection.kinds),
        (_found.sender_id, [selection.sender, selection.sender.casefold()] if selection.sender else []),
    ]:
        if values:
            conditions.append(column.in_(values))
    return conditions
