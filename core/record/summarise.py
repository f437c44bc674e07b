"""The record of a period as lists for people to read."""

from core.events import END_OF_TIME, NO_TIME
from core.record.decisions import list_decisions
from core.record.entries import ALL, LAST_ARRIVAL
from core.record.meetings import list_meetings
from core.record.record import Record
from core.record.requests import list_mentions
from core.record.tasks import list_actions
from core.record.votes import list_votes
from core.summary import Summary


def summarise(record: Record, *, since: float = NO_TIME, until: float = END_OF_TIME) -> Summary:
    senders = [turn.message.sender.id for turn in record.turns(ALL, (since, 0), (until, LAST_ARRIVAL))]
    return Summary(
        messages=len(senders),
        people=frozenset(senders),
        votes=list_votes(record, since, until),
        meetings=list_meetings(record, since, until),
        mentions=list_mentions(record, since, until),
        decisions=list_decisions(record, since, until),
        actions=list_actions(record, since, until),
        gaps=tuple(gap for gap in reversed(record.gaps(since)) if gap.at <= until),
    )
