"""Counts over the whole store, which are the same from every process. None of them reads the log."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from adapters.store.database.tables import channels, findings, model_calls, outbox
from core.findings import Status
from core.text.periods import DAY


@dataclass(frozen=True, slots=True, kw_only=True)
class Workload:
    recording: int  # channels
    unjudged: int  # entries of the log
    deliveries_due: int
    oldest_due_at: float | None
    spent_in_a_day: float


def workload(db: Connection, now: float) -> Workload:
    recording = select(func.count()).select_from(channels).where(channels.c.recording, channels.c.readable)
    unjudged = select(func.sum(channels.c.head - channels.c.cursor))
    # A delivery that is waiting for a retry is not due yet, but is still owed.
    owed = (outbox.c.due_at <= now) | (outbox.c.failures > 0)
    due, oldest = db.execute(select(func.count(), func.min(outbox.c.due_at)).where(outbox.c.due_at > 0, owed)).one()
    spent = select(func.sum(model_calls.c.cost)).where(model_calls.c.at > now - DAY)
    return Workload(
        recording=db.scalar(recording) or 0,
        unjudged=int(db.scalar(unjudged) or 0),
        deliveries_due=due,
        oldest_due_at=oldest,
        spent_in_a_day=float(db.scalar(spent) or 0),
    )


def findings_by_outcome(db: Connection) -> dict[str, int]:
    """By verdict where the finding is done, and otherwise by status. It scans the findings."""
    query = select(findings.c.status, findings.c.verdict, func.count()).group_by(findings.c.status, findings.c.verdict)
    counts: dict[str, int] = {}
    for status, verdict, count in db.execute(query):
        outcome = verdict if status == Status.DONE and verdict else status
        counts[outcome] = counts.get(outcome, 0) + count
    return counts
