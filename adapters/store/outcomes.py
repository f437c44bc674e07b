"""Agents' settled claims, read from the bodies of the findings' revisions, which outlive the words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, select

from adapters.store import tables
from adapters.store.database import Database
from adapters.store.encoding import FINDING, decode_finding
from adapters.store.log import Log, chunks
from core.events import Channel
from core.scores.outcomes import Change, Outcome, Revision, own_messages, whether_it_held

_log = tables.log.c
# Within a JSON string each quotation mark is escaped, so no name can pass for this.
_BY_A_BOT = _log.body.contains('"sender_is_bot":true', autoescape=True)


async def agents_outcomes(database: Database, channels: Sequence[Channel], since: float) -> list[Outcome]:
    def read(db: Connection) -> list[Outcome]:
        return [each for channel in channels for each in _outcomes(Log.for_reading(db, channel), channel, since)]

    return await database.read_apart(read)


def _outcomes(log: Log, channel: Channel, since: float) -> Iterator[Outcome]:
    query = select(_log.seq, _log.recorded_at, _log.body).filter_by(channel_id=log.channel_id, type=FINDING)
    histories: defaultdict[str, list[Revision]] = defaultdict(list)
    for seq, logged_at, body in sorted(map(tuple, log.db.execute(query.where(_log.at >= since, _BY_A_BOT)))):
        finding = decode_finding(body, {})
        histories[finding.id].append(Revision(seq, logged_at, finding))
    exposed = {key: own_messages(revisions) for key, revisions in histories.items()}
    changes = _changes(log, set().union(*exposed.values()))
    for key, revisions in histories.items():
        finding = revisions[-1].finding
        # An edit or a deletion names nobody, and is taken for the author's.
        own = [change for each in exposed[key] for who, change in changes[each] if who in (None, finding.sender_id)]
        if (held := whether_it_held(revisions, own)) is not None:
            yield Outcome(
                agent=f"{channel.platform}:{channel.workspace}:{finding.sender_id}",
                sender_id=finding.sender_id,
                name=finding.sender or finding.sender_id,
                at=finding.at,
                kind=finding.kind,
                check=finding.check,
                held=held,
            )


def _changes(log: Log, message_ids: set[str]) -> defaultdict[str, list[tuple[str | None, Change]]]:
    changes: defaultdict[str, list[tuple[str | None, Change]]] = defaultdict(list)
    query = select(_log.message_id, _log.seq, _log.recorded_at, _log.type, _log.person_id)
    for chunk in chunks(message_ids):
        these = query.where(_log.channel_id == log.channel_id, _log.message_id.in_(chunk))
        for message_id, seq, logged_at, name, person_id in log.db.execute(these):
            if name in ("edit", "deletion", "objection"):
                changes[message_id].append((person_id, Change(seq, logged_at, name == "objection")))
    return changes
