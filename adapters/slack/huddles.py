"""Who is in which huddle.

Slack says that a person entered a call without naming its channel, and may not name the call when they leave. The
channel's notice of the huddle has the call's id, and can come before or after. So each person's latest changes are
kept in time order, and joins and leaves are read off them whenever either half arrives.
"""

from bisect import insort
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from cachetools import FIFOCache

from adapters.slack.translation.fields import Record, part, string
from adapters.slack.translation.history import after
from core.events import Channel, Event, Join, Leave, MeetingStart, Person

_CHANGES_KEPT = 20
_CALLS_KEPT = 2_000


@dataclass(frozen=True, slots=True, order=True)
class _Change:
    at: float
    inside: bool
    call: str
    person: Person = field(compare=False)


class Huddles:
    def __init__(self) -> None:
        self._calls: FIFOCache[str, tuple[Channel, float]] = FIFOCache(_CALLS_KEPT)  # where and when each started
        self._changes: dict[str, list[_Change]] = {}

    def changed(self, person: Person, user: Record, at: float) -> list[tuple[Channel, Event]]:
        """Take in a user_huddle_changed event. Returns what it means for the huddles whose channels are known."""
        profile = part(user, "profile")
        inside = profile.get("huddle_state") == "in_a_huddle"
        self._note(_Change(at, inside, string(profile, "huddle_state_call_id"), person))
        return [
            (self._calls[call][0], self._after_start(call, move))
            for call, move in _moves(self._changes[person.id])
            if move.at >= at and call in self._calls
        ]

    def match(self, channel: Channel, events: Iterable[Event]) -> list[Event]:
        """Learn a channel's huddles from its events, new or stored. Returns the joins and leaves known for them."""
        calls = set()
        for event in events:
            if isinstance(event, MeetingStart):
                calls.add(event.meeting)
                self._calls[event.meeting] = channel, event.at
            elif isinstance(event, Join | Leave) and event.meeting and (isinstance(event, Leave) or event.timed):
                stored = _Change(event.at, isinstance(event, Join), event.meeting, event.person)
                # One that was heard here is still held under Slack's own stamp.
                held = self._changes.get(event.person.id, ())
                if not any((int(each.at), each.inside) == (int(stored.at), stored.inside) for each in held):
                    self._note(stored)
        if not calls:
            return []
        moves = (each for changes in self._changes.values() for each in _moves(changes))
        return [self._after_start(call, move) for call, move in moves if call in calls and call in self._calls]

    def _after_start(self, call: str, move: Join | Leave) -> Event:
        return replace(move, at=after(self._calls[call][1], move.at))

    def _note(self, change: _Change) -> None:
        changes = self._changes.setdefault(change.person.id, [])
        if change not in changes:
            insort(changes, change)
            del changes[:-_CHANGES_KEPT]


def _moves(changes: list[_Change]) -> Iterator[tuple[str, Join | Leave]]:
    current = "" if changes[0].inside else changes[0].call
    for change in changes:
        call = change.call if change.inside else ""
        if call == current:
            continue
        if current:
            yield current, Leave(at=change.at, person=change.person, meeting=current)
        if call:
            yield call, Join(at=change.at, person=change.person, meeting=call)
        current = call
