"""Agents' settled claims, read from the bodies of the findings' revisions, which outlive the words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, bindparam, select

from adapters.store.database import tables
from adapters.store.database.transactions import Database
from adapters.store.log.encoding import FINDING, decode_finding
from adapters.store.log.entries import HERE, Log, chunks
from core.acts.votes import Declared
from core.events import Channel
from core.scores.outcomes import Change, Outcome, Revision, own_messages, whether_it_held

_log = tables.log.c
# Within a JSON string each quotation mark is escaped, so no name can pass for this.
_BY_A_BOT = _log.body.contains('"sender_is_bot":true', autoescape=True)
# Built once, since building a statement costs more than running it, and there may be thousands of channels.
_REVISIONS = select(_log.seq, _log.recorded_at, _log.body).where(
    HERE, _log.type == FINDING, _log.at >= bindparam("since"), _BY_A_BOT
)
_CHANGES = select(_log.message_id, _log.seq, _log.recorded_at, _log.type, _log.person_id).where(
    HERE, _log.message_id.in_(bindparam("ids", expanding=True))
)


async def agents_outcomes(database: Database, channels: Sequence[Channel], since: float) -> list[Outcome]:
    def read(db: Connection) -> list[Outcome]:
        return [each for channel in channels for each in _outcomes(Log.for_reading(db, channel), channel, since)]

    return await database.read_apart(read)


def _outcomes(log: Log, channel: Channel, since: float) -> Iterator[Outcome]:
    rows = log.db.execute(_REVISIONS, {"channel": log.channel_id, "since": since})
    histories: defaultdict[str, list[Revision]] = defaultdict(list)
    for seq, logged_at, body in sorted(map(tuple, rows)):
        finding = decode_finding(body, {})
        histories[finding.id].append(Revision(seq, logged_at, finding))
    exposed = {key: own_messages(revisions) for key, revisions in histories.items()}
    changes = _changes(log, set().union(*exposed.values()))
    for key, revisions in histories.items():
        finding = revisions[-1].finding
        # An edit or a deletion names nobody, and is taken for the author's.
        own = [change for each in exposed[key] for who, change in changes[each] if who in (None, finding.sender_id)]
        if finding.kind != Declared.kind and (held := whether_it_held(revisions, own)) is not None:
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
    for chunk in chunks(message_ids):
        rows = log.db.execute(_CHANGES, {"channel": log.channel_id, "ids": chunk})
        for message_id, seq, logged_at, name, person_id in rows:
            if name in ("edit", "deletion", "objection"):
                changes[message_id].append((person_id, Change(seq, logged_at, name == "objection")))
    return changes
