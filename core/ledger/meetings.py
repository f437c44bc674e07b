"""Meetings and who attended: huddles and calls from the platform, and meetings that are held in the channel."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from core.events import NO_TIME, UNKNOWN_SPEAKER, Join, Leave, MeetingEnd, MeetingStart, Person
from core.findings import Evidence
from core.language.periods import HOUR
from core.language.subjects import terms_of
from core.ledger import meeting_words as wording
from core.ledger.people import People
from core.ledger.said import Said
from core.ledger.topics import MEETING
from core.ledger.view import View

# A meeting that nobody closes is taken to last this long at most, and surely only for its first stretch.
_LONGEST = 4 * HOUR
_LONGEST_THREAD = 12 * HOUR
_SURELY_ON = HOUR / 3
_MOST_MESSAGES = 400


@dataclass(slots=True)
class Attendee:
    person: Person
    evidence: list[Evidence]
    is_certain: bool
    seconds: float | None = None
    joined_at: float | None = None


@dataclass(eq=False, kw_only=True)
class Meeting:
    title: str
    name: frozenset[str]  # the terms by which it may be called
    start: float
    end: float | None = None
    url: str | None = None
    opening: Said | None = None  # None for a huddle or a call
    is_elsewhere: bool = False  # announced here, but held out of sight
    attendees: dict[str, Attendee] = field(default_factory=dict)
    absences: dict[str, Evidence] = field(default_factory=dict)  # by person: where someone said that they were away

    def attend(self, person: Person, evidence: Evidence, *, is_certain: bool) -> Attendee:
        attendee = self.attendees.setdefault(person.id, Attendee(person, [], is_certain))
        if is_certain and not attendee.is_certain:
            attendee.is_certain, attendee.evidence = True, []
        if is_certain == attendee.is_certain and len(attendee.evidence) < 2:
            attendee.evidence.append(evidence)
        return attendee


def read_meetings(view: View, people: People) -> list[Meeting]:
    """Oldest first."""
    meetings = _calls(view)
    history = view.history
    openings = [
        (position, title)
        for position, said in enumerate(history)
        if said.topics & MEETING and (title := wording.opens(said))
    ]
    openings = sorted([*openings, *_implied_openings(history, openings)])
    ends_at = -1
    for number, (position, title) in enumerate(openings):
        name = terms_of(title) - wording.GENERIC
        # "Roll call!" inside a meeting opens no other.
        if (
            position <= ends_at
            and (not name or name <= meetings[-1].name)
            and history[position].at - meetings[-1].start < HOUR / 2
        ):
            continue
        rivals = {
            at
            for at, other in openings[number + 1 : number + 6]
            if _is_another(history[position], name, history[at], other)
        }
        meeting = Meeting(
            title=title,
            name=name | wording.other_names(history[position]),
            start=history[position].at,
            url=history[position].message.url,
            opening=history[position],
        )
        ends_at = _hold(meeting, history, position, rivals, people)
        meetings.append(meeting)
    return sorted(meetings, key=lambda meeting: meeting.start)


def _implied_openings(history: list[Said], openings: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Whoever closes a meeting by name shows that their earlier word of it was its opening."""
    opened = [position for position, _ in openings]
    for position, said in enumerate(history):
        if not said.topics & MEETING or not wording.closes(said, frozenset(), by_host=True):
            continue
        last_opening = opened[max(0, bisect_right(opened, position) - 1) :][:1]
        if last_opening and last_opening[0] <= position and said.at - history[last_opening[0]].at <= _LONGEST:
            continue
        for at in range(position - 1, max(-1, position - 60), -1):
            earlier = history[at]
            if said.at - earlier.at > _LONGEST:
                break
            title = earlier.topics & MEETING and earlier.sender.id == said.sender.id and wording.names_meeting(earlier)
            if title and terms_of(title) & terms_of(said.text):
                yield at, title
                break


def _is_another(opening: Said, name: frozenset[str], later: Said, title: str) -> bool:
    return later.at - opening.at >= HOUR / 2 or not terms_of(title) - wording.GENERIC <= name


def _hold(meeting: Meeting, history: list[Said], start: int, rivals: set[int], people: People) -> int:
    """Take attendance from what follows an opening, and return the position at which the meeting ends."""
    opening = history[start]
    following = list(enumerate(history[start : start + _MOST_MESSAGES], start))
    replies = [(at, said) for at, said in following[1:] if said.thread == opening.root]
    is_threaded = (
        opening.thread is not None or wording.asks_for_thread(opening) or len({s.sender.id for _, s in replies}) > 1
    )
    within = [
        following[0],
        *(replies if is_threaded else (pair for pair in following[1:] if pair[1].thread in (None, opening.id))),
    ]
    meeting.is_elsewhere = wording.is_held_elsewhere(opening)
    spoken: list[Said] = []
    last = start
    for at, said in within:
        if at in rivals or said.at - opening.at > (_LONGEST_THREAD if is_threaded else _LONGEST):
            break
        spoken.append(said)
        last = at
        if at > start and wording.closes(said, meeting.name, by_host=said.sender.id == opening.sender.id):
            meeting.end = said.at
            break
    is_inviting = wording.invites(opening)
    for said in spoken:
        is_on = meeting.end is not None or is_threaded or (is_inviting and said.at - opening.at <= _SURELY_ON)
        _take_attendance(meeting, said, people, is_on=is_on and not meeting.is_elsewhere)
    return last


def _take_attendance(meeting: Meeting, said: Said, people: People, *, is_on: bool) -> None:
    present, absent = wording.reported_attendance(said, people)
    for person in present:
        meeting.attend(person, said.cite("attendance"), is_certain=not said.unsure)
    meeting.absences.update((person.id, said.cite()) for person in absent)
    if said.sender == UNKNOWN_SPEAKER:
        return
    if wording.makes_excuses(said):
        meeting.absences.setdefault(said.sender.id, said.cite())
        meeting.attend(said.sender, said.cite(), is_certain=False)
    else:
        is_answer = said.at - meeting.start <= _SURELY_ON and wording.answers_roll_call(said)
        meeting.attend(said.sender, said.cite(), is_certain=is_on or is_answer)


def _calls(view: View) -> list[Meeting]:
    calls: dict[str, Meeting] = {}
    for _, event in view.notices:
        if not isinstance(event, MeetingStart | MeetingEnd | Join | Leave) or event.meeting is None:
            continue
        meeting = calls.setdefault(event.meeting, Meeting(title="Call", name=frozenset(), start=event.at))
        if isinstance(event, MeetingStart):
            meeting.title, meeting.name, meeting.url = event.title, terms_of(event.title) - wording.GENERIC, event.url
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
