"""The meetings on record."""

from core.record.record import Record
from core.summary import MeetingSummary


def list_meetings(record: Record, since: float, until: float) -> tuple[MeetingSummary, ...]:
    return ()
