"""Minutes as a card."""

from collections.abc import Collection, Iterable

from core.chat.cards import Card, Line, Moment, Section, Strong
from core.chat.items import Listed, bulleted, sources_of, undated
from core.chat.lines import duration, in_quotes, joined, linked, name_of, shortened, when
from core.events import Gap
from core.findings import Evidence, Finding
from core.summary import TELLER, AttendeeSummary, MeetingSummary, Minutes


def meeting_line(meeting: MeetingSummary, label: str = "") -> Line:
    length = f", {duration(meeting.end - meeting.start)}" if meeting.end and meeting.end > meeting.start else ""
    return (linked(label or name_of(meeting.title), meeting.url), *when(meeting.start), length)


def attendee_line(attendee: AttendeeSummary, unheard: Collection[str] = ()) -> Line:
    notes = [] if attendee.seconds is None else [duration(attendee.seconds)]
    notes += ["not transcribed"] * (attendee.source.sender_id in unheard)
    return (name_of(attendee.source.sender) + (f" ({', '.join(notes)})" if notes else ""),)


def minutes_card(
    minutes: Minutes, findings: Iterable[Finding], *, gaps: Iterable[Gap] = (), unheard: Collection[str] = ()
) -> Card:
    """`unheard` has the ids of those who were left out of a transcript."""
    meeting = minutes.meeting
    attendees = (each for each in meeting.attendees if each.source.sender_id != TELLER.id)
    parts: dict[str, list[Line]] = {
        "Attendance": [joined(attendee_line(each, unheard) for each in attendees) or ("Nobody.",)],
        "Motions and votes": _listed(minutes.votes),
        "Decisions": _listed(minutes.decisions) or [("None was recorded.",)],
        "Action items": _listed(minutes.actions),
        "Open questions": _listed(minutes.questions),
        "Corrections": [_correction(each) for each in minutes.corrections(findings)],
        "Not heard": [(Moment(gap.at), f", {duration(gap.until - gap.at)}: {gap.reason}") for gap in gaps],
    }
    sections = (Section(heading=heading, lines=tuple(lines)) for heading, lines in parts.items() if lines)
    opening = Section(lines=(meeting_line(meeting, "Started"),))
    return Card(title=f"Minutes: {shortened(meeting.title, 80)}", sections=(opening, *sections))


def _listed(items: Iterable[Listed]) -> list[Line]:
    return [undated(line) for item in items for line in bulleted(item)]


def sources_in(minutes: Minutes) -> list[Evidence]:
    """All that its card may quote or name, but for the corrections."""
    items: tuple[Listed, ...] = (*minutes.votes, *minutes.decisions, *minutes.actions, *minutes.questions)
    return [*(source for item in items for source in sources_of(item)), *(e.source for e in minutes.meeting.attendees)]


def _correction(finding: Finding) -> Line:
    claim = linked(in_quotes(finding.claim), finding.url)
    return (Strong(f"{finding.verdict}:".capitalize()), f" {name_of(finding.sender)}, ", claim, f". {finding.headline}")
