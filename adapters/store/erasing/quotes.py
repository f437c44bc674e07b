"""Take erased words out of the findings that quote them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, select

from adapters.store.database import tables
from adapters.store.database.tables import citations, words
from adapters.store.log.encoding import FINDING, decode_finding
from adapters.store.log.entries import ENTRIES, HERE, Log, chunks
from adapters.store.record import findings
from adapters.store.state import outbox
from core.findings import Finding, Status, Withdrawal
from core.judging.findings import withdrawn

_log = tables.log.c


def ever_about(log: Log, message_ids: Collection[str]) -> list[Finding]:
    """The findings on these messages, and those of which any revision rests on one."""
    ids: set[str] = set()
    for chunk in chunks(message_ids):
        for table, column in ((tables.findings, tables.findings.c.id), (citations, citations.c.finding_id)):
            query = select(column).where(table.c.channel_id == log.channel_id, table.c.message_id.in_(chunk))
            ids.update(log.db.scalars(query))
    return [finding for chunk in chunks(ids) for finding in findings.with_ids(log, chunk)]


def worded_revisions(log: Log, current: Sequence[Finding]) -> dict[str, dict[int, Finding]]:
    """For each finding's id, those of its revisions that still have words, by their numbers in the log."""
    revisions: dict[str, dict[int, Finding]] = {finding.id: {} for finding in current}
    for ids in chunks({finding.message_id for finding in current}):
        # The type is compared as an expression, so that the planner keeps to the index on message ids.
        query = ENTRIES.where(HERE, _log.message_id.in_(ids), _log.type + "" == FINDING)
        for (seq, _, _, body), text in log.rows(query, {}):
            if any(text.values()) and (revision := decode_finding(body, text)).id in revisions:
                revisions[revision.id][seq] = revision
    return revisions


def taken_back(finding: Finding, reason: Withdrawal) -> Finding:
    """Withdrawn, without the evidence or anything made from it. Verdict, kind and sender stay, for the scores."""
    if reason is Withdrawal.CLAIM_DELETED or finding.status is not Status.WITHDRAWN:
        finding = withdrawn(finding, reason)
    if reason is not Withdrawal.EVIDENCE_CHANGED:
        finding = replace(finding, claim="")
    return unexplained(finding)


def unexplained(finding: Finding) -> Finding:
    """With no words but those of its claim."""
    claimed = finding.claimed if str(finding.claimed) in finding.claim else _number(finding.claimed)
    return replace(finding, evidence=(), explanation="", hint=None, claimed=claimed, actual=_number(finding.actual))


def supersede(log: Log, cleaned: Sequence[Finding]) -> list[ColumnElement[bool]]:
    """Make these the findings' last revisions. Returns the conditions that find the earlier ones' words."""
    revisions = worded_revisions(log, cleaned)
    stored = {each.id: each for ids in chunks(revisions) for each in findings.with_ids(log, ids)}
    changed = [finding for finding in cleaned if finding != stored[finding.id]]
    findings.save(log, changed)
    outbox.note_changes(log, changed)
    last = select(tables.findings.c.seq).filter_by(channel_id=log.channel_id)
    kept = {seq for ids in chunks(revisions) for seq in log.db.scalars(last.where(tables.findings.c.id.in_(ids)))}
    earlier = (seq for numbered in revisions.values() for seq in numbered if seq not in kept)
    return [words.c.seq.in_(numbers) for numbers in chunks(earlier)]


def _number(value: int | str | None) -> int | None:
    return value if isinstance(value, int) else None
