"""The requests on record."""

from core.record.record import Record
from core.summary import MentionSummary


def list_mentions(record: Record, since: float, until: float) -> tuple[MentionSummary, ...]:
    return ()
