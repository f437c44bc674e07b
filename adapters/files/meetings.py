"""Mark a transcript as one meeting, with those who spoke or wrote in it as its attendees."""

from collections.abc import Iterable
from dataclasses import replace

from adapters.files.conversation import Conversation
from core.events import UNKNOWN_SPEAKER, Channel, Event, Join, MeetingEnd, MeetingStart, Message

_MEETING = "transcript"  # the only one in its channel


def as_meeting(channel: Channel, events: Iterable[Event], *, spoken: bool) -> Conversation:
    held = [
        replace(event, meeting=_MEETING, spoken=spoken) if isinstance(event, Message) else event for event in events
    ]
    if not held:
        return Conversation(channel, [])
    speakers = {event.sender.id: event.sender for event in held if isinstance(event, Message)}
    known = [person for person in speakers.values() if not person.id.startswith(UNKNOWN_SPEAKER.id)]
    start = MeetingStart(at=held[0].at, meeting=_MEETING, title=channel.label, heard=spoken)
    joins = (Join(at=start.at, person=person, meeting=_MEETING, timed=False) for person in known)
    return Conversation(channel, [start, *joins, *held, MeetingEnd(at=held[-1].at, meeting=_MEETING)])
