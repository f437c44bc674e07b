"""Meetings and who attended: huddles and calls, and meetings that are held in the channel."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from heapq import merge

from core.acts.people import MEETINGS, Attend, CloseMeeting, OpenMeeting, attendance_key
from core.events import NO_TIME, Join, Leave, MeetingEnd, MeetingStart
from core.findings import Evidence
from core.record.entries import CALLS, END, LAST_ARRIVAL, START, Filed, Notice, Order, Turn, line_key, meeting_key
from core.record.mentions import holders
from core.record.record import Record, acts_in
from core.summary import AttendeeSummary, MeetingSummary
from core.text.periods import HOUR

# A meeting that nobody closes is surely on for its first stretch, and may be for an hour.
_SURELY_ON, _SURELY_ON_MESSAGES = HOUR / 3, 30
_POSSIBLY_ON = HOUR
_THREAD_ON = 12 * HOUR


@dataclass(frozen=True, slots=True)
class Opening:
    """Enough of a meeting to tell whether it is the one that is meant."""

    meeting: str
    words: str  # its title, and the words that opened it
    order: Order
    turn: Turn | None = None  # None for a huddle or call


@dataclass(slots=True)
class Attendee:
    source: Evidence  # their first words, or else their join
    certain: bool
    seconds: float | None = None  # None where joins and leaves were not timed


@dataclass(slots=True, kw_only=True)
class Meeting:
    id: str
    title: str
    start: float
    end: float | None = None  # None until it is closed
    url: str | None = None
    thread: str | None = None  # the thread that it is held in, or that hangs from its opening message or notice
    opening: Turn | None = None  # None for a huddle or call
    out_of_sight: bool = False  # people may have attended without our seeing it
    turns: list[Turn] = field(default_factory=list)  # what was surely said in it, oldest first
    attendees: dict[str, Attendee] = field(default_factory=dict)  # by id, in order of appearance
    absences: dict[str, Evidence] = field(default_factory=dict)  # by id: where they were said to be away

    def admit(self, person_id: str, source: Evidence, *, certain: bool) -> None:
        known = self.attendees.setdefault(person_id, Attendee(source, certain))
        if certain and (not known.certain or (source.message_id and not known.source.message_id)):
            known.source, known.certain = source, True


def openings(record: Record, since: Order = START, until: Order = END) -> Iterator[Opening]:
    """Of meetings of both sorts, newest first."""
    written = (
        Opening(filed.turn.id, f"{filed.act.title}. {filed.turn.words(filed.act.span)}", filed.turn.order, filed.turn)
        for filed in record.acts(MEETINGS.key, OpenMeeting, since, until)
    )
    calls = (
        Opening(notice.event.meeting, notice.event.title, notice.order)
        for notice in record.notices(CALLS, since, until)
        if isinstance(notice.event, MeetingStart)
    )
    return merge(written, calls, key=lambda opening: opening.order, reverse=True)


def find_meeting(record: Record, meeting_id: str) -> Meeting | None:
    """By the id of its opening message, or of the huddle or call."""
    turn = record.turn(meeting_id)
    opened = acts_in(turn, OpenMeeting) if turn else []
    return _written(record, opened[0]) if opened else _call(record, meeting_id)


def meetings_between(record: Record, since: float, until: float) -> list[Meeting]:
    """Those that at least two people surely attended, oldest first."""
    found = (find_meeting(record, each.meeting) for each in openings(record, (since, 0), (until, LAST_ARRIVAL)))
    return [meeting for meeting in found if meeting and len(summary_of(record, meeting).attendees) > 1][::-1]


def list_meetings(record: Record, since: float, until: float) -> tuple[MeetingSummary, ...]:
    return tuple(summary_of(record, meeting) for meeting in meetings_between(record, since, until))


def summary_of(record: Record, meeting: Meeting) -> MeetingSummary:
    attendees = tuple(
        AttendeeSummary(
            source=replace(each.source, sender=record.person(person_id).name, sender_id=person_id), seconds=each.seconds
        )
        for person_id, each in meeting.attendees.items()
        if each.certain and person_id != "?"
    )
    return MeetingSummary(
        title=meeting.title, start=meeting.start, end=meeting.end, url=meeting.url, attendees=attendees
    )


def _call(record: Record, meeting_id: str) -> Meeting | None:
    entries = list(record.entries(meeting_key(meeting_id)))[::-1]
    if not entries:
        return None
    meeting = Meeting(id=meeting_id, title="Call", start=entries[0].order[0], out_of_sight=True)
    joined: dict[str, float] = {}
    for entry in entries:
        if not isinstance(entry, Notice):
            meeting.turns.append(entry)
            meeting.admit(entry.message.sender.id, entry.cite(), certain=True)
        elif isinstance(event := entry.event, MeetingStart):
            meeting.title, meeting.url, meeting.thread = event.title, event.url, event.message_id
        elif isinstance(event, Join):
            meeting.out_of_sight = False
            meeting.admit(event.person.id, _joining(event, meeting.url), certain=True)
            if event.timed:
                joined.setdefault(event.person.id, event.at)
        elif isinstance(event, Leave | MeetingEnd):
            meeting.end = event.at if isinstance(event, MeetingEnd) else meeting.end
            for person_id in [each for each in joined if isinstance(event, MeetingEnd) or each == event.person.id]:
                attendee = meeting.attendees[person_id]
                attendee.seconds = (attendee.seconds or 0) + event.at - joined.pop(person_id)
    return meeting


def _joining(join: Join, url: str | None) -> Evidence:
    return Evidence(
        message_id=None,
        sender=join.person.name,
        sender_id=join.person.id,
        quote="joined" if join.timed else "took part",
        url=url,
        at=None if join.at == NO_TIME else join.at,
        role="attendance",
    )


def _written(record: Record, opened: Filed[OpenMeeting]) -> Meeting:
    opening, key = opened.turn, attendance_key(opened.turn.id)
    closings = list(record.acts(key, CloseMeeting, opening.order))
    closing = next((each for each in closings if each.act.sure), closings[0] if closings else None)
    meeting = Meeting(
        id=opening.id,
        title=opened.act.title,
        start=opening.order[0],
        end=closing.turn.order[0] if closing else None,
        url=opening.message.url,
        thread=opening.root,
        opening=opening,
        out_of_sight=opened.act.elsewhere,
    )
    for turn, certain in _written_during(record, opened, closing):
        meeting.turns += [turn] * certain
        if not any(filed.act.absent and not filed.act.who for filed in acts_in(turn, Attend)):
            meeting.admit(turn.message.sender.id, turn.cite(), certain=certain and not opened.act.elsewhere)
    for filed in reversed(list(record.acts(key, Attend, opening.order))):
        who = holders(record, filed.act.who) or [filed.turn.message.sender.id]
        for person_id in who:
            if filed.act.absent and filed.act.sure and len(who) == 1:
                meeting.absences.setdefault(person_id, filed.cite())
            elif not (filed.act.absent and filed.act.who):
                source = filed.cite("attendance" if filed.act.who else "message")
                meeting.admit(person_id, source, certain=filed.act.sure and len(who) == 1)
    return meeting


def _written_during(
    record: Record, opened: Filed[OpenMeeting], closing: Filed[CloseMeeting] | None
) -> list[tuple[Turn, bool]]:
    """The messages that may be part of a meeting, oldest first, each with whether it surely is."""
    opening, start = opened.turn, opened.turn.order[0]
    after = (start, opening.order[1] + 1)
    closed = (closing.turn.order[0], closing.turn.order[1] + 1) if closing else None
    until = closed if closed and closing and closing.act.sure else max(closed or START, (start + _POSSIBLY_ON, 0))
    if not closed:
        until = min([until, *(each.order for each in openings(record, after, until) if each.turn)])
    replies = list(record.turns(line_key(opening.root), after))[::-1]
    beside = [] if opening.message.thread else list(record.turns(line_key(None), after, until))[::-1]
    in_thread = {turn.message.sender.id for turn in replies} - {opening.message.sender.id}
    is_threaded = len(in_thread) > (1 if closing and not closing.turn.message.thread else 0)
    surely_until = closed or ((start + _SURELY_ON, 0) if opened.act.sure else after)
    thread_until = closed if closed and closing and closing.act.sure else (start + _THREAD_ON, 0)
    during = [(opening, True), *((turn, turn.order < thread_until) for turn in replies)]
    for count, turn in enumerate(beside):
        is_on = turn.order < surely_until and (closed is not None or count < _SURELY_ON_MESSAGES)
        during.append((turn, is_on and not is_threaded))
    return sorted(during, key=lambda each: each[0].order)
