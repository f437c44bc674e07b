"""Each finding as it now stands: a projection of the revisions in the log."""

from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import ColumnElement, and_, delete, insert, select

from adapters.store.database import tables
from adapters.store.database.statements import insert_new
from adapters.store.database.tables import citations, findings
from adapters.store.log.encoding import decode_finding
from adapters.store.log.entries import ENTRIES, Log, chunks, message_keys
from core.findings import Finding

_CURRENT = ENTRIES.join(
    findings, and_(findings.c.channel_id == tables.log.c.channel_id, findings.c.seq == tables.log.c.seq)
)


def save(log: Log, changed: Sequence[Finding], *, quiet: Collection[str] = ()) -> None:
    """The revisions of those on the messages in `quiet` are no news, and are logged as if imported."""
    for chunk in chunks(changed):
        _save(log, chunk, quiet)
    cite(log, ((finding.id, item.message_id) for finding in changed for item in finding.evidence if item.message_id))


def cite(log: Log, pairs: Iterable[tuple[str, str]]) -> None:
    """Note for each finding's id a message whose words it may hold, so that erasing finds it."""
    if rows := [{"channel_id": log.channel_id, "finding_id": one, "message_id": other} for one, other in set(pairs)]:
        log.db.execute(insert_new(log.db, citations), rows)


def in_period(log: Log, since: float, until: float) -> list[Finding]:
    return _where(log, findings.c.at.between(since, until))


def on_message(log: Log, message_id: str) -> list[Finding]:
    return _where(log, findings.c.message_id == message_id)


def with_id(log: Log, finding_id: str) -> Finding | None:
    return next(iter(_where(log, findings.c.id == finding_id)), None)


def with_ids(log: Log, finding_ids: Sequence[str]) -> list[Finding]:
    return _where(log, findings.c.id.in_(finding_ids))


def _where(log: Log, condition: ColumnElement[bool]) -> list[Finding]:
    """In the order of their messages, then of their claims."""
    here = findings.c.channel_id == log.channel_id, condition
    arrival = dict(log.db.execute(select(findings.c.id, findings.c.message_seq).where(*here)).all())
    if not arrival:
        return []
    found = [decode_finding(body, words) for (*_, body), words in log.rows(_CURRENT.where(*here), {})]
    return sorted(found, key=lambda finding: (finding.at, arrival[finding.id], finding.span[0]))


def _save(log: Log, changed: list[Finding], quiet: Collection[str]) -> None:
    db, here = log.db, {"channel_id": log.channel_id}
    ids = [finding.id for finding in changed]
    arrivals = select(tables.log.c.message_id, tables.log.c.seq).filter_by(**here)
    keys = message_keys({finding.message_id for finding in changed})
    arrival = dict(db.execute(arrivals.where(tables.log.c.key.in_(keys))).all())
    rows = [
        {
            **here,
            "id": finding.id,
            "seq": seq,
            "message_id": finding.message_id,
            "message_seq": arrival[finding.message_id],
            "at": finding.at,
            "sender_id": finding.sender_id,
            "kind": finding.kind,
            "status": finding.status,
            "verdict": finding.verdict,
        }
        for finding, seq in zip(changed, log.append_findings(changed, quiet), strict=True)
    ]
    db.execute(delete(findings).filter_by(**here).where(findings.c.id.in_(ids)))
    db.execute(insert(findings), rows)
