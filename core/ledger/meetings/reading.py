"""Find the meetings that are held in a channel: where each opens, what is said in it, and where it ends."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from core.ledger.meetings import openings
from core.ledger.meetings.attendance import take_attendance
from core.ledger.meetings.calls import read_calls
from core.ledger.meetings.meeting import Meeting
from core.ledger.people import People
from core.ledger.said import Said
from core.ledger.topics import MEETING
from core.ledger.view import View
from core.text.periods import HOUR
from core.text.subjects import terms_of

# A meeting that nobody closes is taken to last this long at most, and surely only for its first stretch.
_LONGEST = 4 * HOUR
_LONGEST_THREAD = 12 * HOUR
_SURELY_ON = HOUR / 3
_MOST_MESSAGES = 400


def read_meetings(view: View, people: People, *, since: float) -> list[Meeting]:
    """Those that began from then on, oldest first."""
    history = view.history
    flagged = [position for position, said in enumerate(history) if said.topics & MEETING and said.at >= since]
    opened = {position: title for position in flagged if (title := openings.opens(history[position].text))}
    opened.update(list(_implied_openings(history, flagged, sorted(opened))))
    positions = sorted(opened)
    meetings: list[Meeting] = []
    ends_at = -1
    for number, position in enumerate(positions):
        opening, title = history[position], opened[position]
        # "Roll call!" inside a meeting opens no other.
        if position <= ends_at and not _is_another(meetings[-1], opening, title):
            continue
        name = (terms_of(title) - openings.GENERIC) | openings.other_names(opening)
        meeting = Meeting(title=title, name=name, start=opening.at, url=opening.message.url, opening=opening)
        rivals = {at for at in positions[number + 1 : number + 6] if _is_another(meeting, history[at], opened[at])}
        ends_at = _hold(meeting, history, position, rivals, people)
        meetings.append(meeting)
    calls = (call for call in read_calls(view) if (call.end or call.start + _LONGEST_THREAD) >= since)
    return sorted([*calls, *meetings], key=lambda meeting: meeting.start)


def _implied_openings(history: Sequence[Said], flagged: list[int], opened: list[int]) -> Iterator[tuple[int, str]]:
    """Whoever closes a meeting by name shows that their earlier word of it was its opening."""
    for number, position in enumerate(flagged):
        closing = history[position]
        last = bisect_right(opened, position) - 1
        is_open = last >= 0 and closing.at - history[opened[last]].at <= _LONGEST
        if is_open or not openings.closes(closing, frozenset(), by_host=True):
            continue
        for at in reversed(flagged[max(0, number - 10) : number]):
            earlier = history[at]
            is_theirs = earlier.sender.id == closing.sender.id and closing.at - earlier.at <= _LONGEST
            if is_theirs and (title := openings.names_meeting(earlier)) and terms_of(title) & terms_of(closing.text):
                yield at, title
                break


def _is_another(meeting: Meeting, later: Said, title: str) -> bool:
    return later.at - meeting.start >= HOUR / 2 or not terms_of(title) - openings.GENERIC <= meeting.name


def _hold(meeting: Meeting, history: Sequence[Said], start: int, rivals: set[int], people: People) -> int:
    """Take attendance from what follows an opening, and return the position at which the meeting ends."""
    opening = history[start]
    following = list(enumerate(history[start + 1 : start + _MOST_MESSAGES], start + 1))
    replies = [(at, said) for at, said in following if said.thread == opening.root]
    is_threaded = opening.thread or openings.asks_for_thread(opening) or len({s.sender.id for _, s in replies}) > 1
    spoken, last = [opening], start
    for at, said in replies if is_threaded else (pair for pair in following if pair[1].thread in (None, opening.id)):
        if at in rivals or said.at - opening.at > (_LONGEST_THREAD if is_threaded else _LONGEST):
            break
        spoken.append(said)
        last = at
        if openings.closes(said, meeting.name, by_host=said.sender.id == opening.sender.id):
            meeting.end = said.at
            break
    meeting.is_elsewhere = openings.is_held_elsewhere(opening)
    is_inviting = openings.invites(opening)
    for said in spoken:
        is_early = said.at - opening.at <= _SURELY_ON
        is_on = meeting.end is not None or bool(is_threaded) or (is_inviting and is_early)
        take_attendance(meeting, said, people, is_on=is_on and not meeting.is_elsewhere, is_early=is_early)
    return last
