"""The votes on record."""

from core.record.record import Record
from core.summary import VoteSummary


def list_votes(record: Record, since: float, until: float) -> tuple[VoteSummary, ...]:
    return ()
