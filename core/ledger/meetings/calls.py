"""Huddles and calls, from the platform's own notices and from what was said aloud in them."""

from core.events import NO_TIME, UNKNOWN_SPEAKER, Join, Leave, MeetingEnd, MeetingStart
from core.findings import Evidence
from core.ledger.meetings.meeting import Meeting
from core.ledger.meetings.openings import GENERIC
from core.ledger.view import View
from core.text.subjects import terms_of


def read_calls(view: View) -> list[Meeting]:
    calls: dict[str, Meeting] = {}
    for _, event in view.notices:
        if not isinstance(event, MeetingStart | MeetingEnd | Join | Leave) or event.meeting is None:
            continue
        meeting = calls.setdefault(event.meeting, Meeting(title="Call", name=frozenset(), start=event.at))
        if isinstance(event, MeetingStart):
            meeting.title, meeting.name, meeting.url = event.title, terms_of(event.title) - GENERIC, event.url
        elif isinstance(event, Join):
            _join(meeting, event)
        else:
            _leave(meeting, event)
    for said in view.history if calls else ():
        if said.message.meeting in calls and said.sender != UNKNOWN_SPEAKER:
            evidence = calls[said.message.meeting].attend(said.sender, said.cite(), is_certain=True).evidence
            # Their own words make the better proof, so they come before the join.
            evidence.sort(key=lambda item: item.message_id is None)
    return list(calls.values())


def _join(meeting: Meeting, join: Join) -> None:
    evidence = Evidence(
        message_id=None,
        sender=join.person.name,
        sender_id=join.person.id,
        quote="joined" if join.timed else "took part",
        url=meeting.url,
        at=None if join.at == NO_TIME else join.at,
        role="attendance",
    )
    attendee = meeting.attend(join.person, evidence, is_certain=True)
    # A platform may report one person both with and without times.
    attendee.evidence = [next((item for item in attendee.evidence if item.quote == "joined"), evidence)]
    if join.timed and attendee.joined_at is None:
        attendee.joined_at = join.at


def _leave(meeting: Meeting, event: Leave | MeetingEnd) -> None:
    if isinstance(event, MeetingEnd):
        meeting.end = event.at
    for attendee in meeting.attendees.values():
        if attendee.joined_at is not None and (isinstance(event, MeetingEnd) or event.person.id == attendee.person.id):
            attendee.seconds = (attendee.seconds or 0) + event.at - attendee.joined_at
            attendee.joined_at = None
