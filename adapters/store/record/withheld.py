"""Contradictions that wait for a model's reading. They are stored as pending, so no surface can show one early."""

import json
import time
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import delete, insert, select, update

from adapters.store.database import tables
from adapters.store.database.record_tables import withheld
from adapters.store.database.transactions import Database
from adapters.store.log.entries import Log, message_keys
from adapters.store.record import findings
from core.events import Channel
from core.findings import Finding, Status
from core.judge import Judge
from core.judging.remarks import awaiting_model
from core.text.periods import WEEK


def deadlines(log: Log) -> dict[str, float]:
    query = select(withheld.c.message_id, withheld.c.until).filter_by(channel_id=log.channel_id)
    return dict(log.db.execute(query).all())


def withhold(
    log: Log, judge: Judge, changed: Sequence[Finding], *, ended: Collection[str], quiet: Collection[str]
) -> tuple[list[Finding], dict[str, list[str]]]:
    """The findings to store, and for each message that begins to wait, the ids of those that the model must read."""
    kept, waiting = [], dict[str, list[str]]()
    for finding in changed:
        unread = _unread_behind(log, judge, finding) if finding.is_contradiction else []
        earlier = findings.with_id(log, finding.id) if unread else None
        exempt = ended if earlier and earlier.status is Status.PENDING else quiet
        if not unread or finding.message_id in exempt or (earlier and earlier.is_contradiction):
            kept.append(finding)
        elif (pending := awaiting_model(finding)) != earlier:
            kept.append(pending)
            waiting.setdefault(finding.message_id, []).extend(unread)
    return kept, waiting


def save(log: Log, waiting: Mapping[str, Sequence[str]], *, ended: Collection[str], until: float) -> None:
    for message_id in {*ended, *waiting}:
        this = {"channel_id": log.channel_id, "message_id": message_id}
        log.db.execute(delete(withheld).filter_by(**this))
        if unread := waiting.get(message_id):
            log.db.execute(insert(withheld).values(**this, until=until, unread=json.dumps(unread)))


def _unread_behind(log: Log, judge: Judge, red: Finding) -> list[str]:
    """An imported claim, or one older than the model reads back, is the rules' alone."""
    [key], claim = message_keys([red.message_id]), judge.record.turn(red.message_id)
    is_imported = log.db.scalar(select(tables.log.c.imported).filter_by(channel_id=log.channel_id, key=key))
    if claim is None or is_imported or (claim.message.edited_at or red.at) < time.time() - WEEK:
        return []
    cited = (judge.record.turn(item.message_id) for item in red.evidence if item.message_id)
    return [turn.id for turn in (claim, *cited) if turn and judge.lacks_reading(turn.message)]


class Withheld:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def unread(self, channel: Channel) -> dict[str, list[str]]:
        """As `withhold` returned them."""
        query = select(withheld.c.message_id, withheld.c.unread).join(tables.channels).filter_by(key=channel.key)
        return await self._database.read(lambda db: {row[0]: json.loads(row[1]) for row in db.execute(query)})

    async def release(self, channel: Channel, message_id: str) -> None:
        """End a message's wait. The next step judges it."""
        here = select(tables.channels.c.id).filter_by(key=channel.key).scalar_subquery()
        change = update(withheld).filter_by(channel_id=here, message_id=message_id).values(until=0)
        await self._database.write(lambda db: db.execute(change), channel=channel)
