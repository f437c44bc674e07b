"""Mark the meetings in a transcript, with those who spoke in them as their attendees."""

import re
from collections.abc import Iterator, Sequence

from core.events import UNKNOWN_SPEAKER, Event, Join, MeetingEnd, MeetingStart, Message

_MEETBOT = re.compile(r"\s*#(start|end)meeting\b(.*)", re.IGNORECASE)


def as_meeting(events: Sequence[Event], title: str, *, ended: bool = True) -> Iterator[Event]:
    messages = [event for event in events if isinstance(event, Message)]
    if not messages:
        yield from events
        return
    start, meeting = events[0].at, f"from-{messages[0].id}"
    yield MeetingStart(at=start, meeting=meeting, title=title)
    speakers = {message.sender.id: message.sender for message in messages if not message.sender.bot}
    speakers.pop(UNKNOWN_SPEAKER.id, None)
    yield from (Join(at=start, person=person, meeting=meeting, timed=False) for person in speakers.values())
    yield from events
    if ended:
        yield MeetingEnd(at=events[-1].at, meeting=meeting)


def with_meetbot_meetings(events: Sequence[Event]) -> Iterator[Event]:
    """Each stretch from #startmeeting to #endmeeting is a meeting."""
    held: list[Event] = []
    title = ""
    for event in events:
        command = _MEETBOT.match(event.text) if isinstance(event, Message) else None
        if command and command[1].lower() == "start" and not title:
            title = command[2].strip() or "Meeting"
        if not title:
            yield event
            continue
        held.append(event)
        if command and command[1].lower() == "end":
            yield from as_meeting(held, title)
            held, title = [], ""
    yield from as_meeting(held, title, ended=False)
