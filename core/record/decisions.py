"""The decisions on record."""

from core.record.record import Record
from core.summary import DecisionSummary


def list_decisions(record: Record, since: float, until: float) -> tuple[DecisionSummary, ...]:
    return ()
