"""Claims about who was at a meeting: "Bo wasn't at standup", "Ana missed the call"."""

from core.acts.people import Present
from core.findings import Evidence, Ruling
from core.judging.absence import from_absence, is_here, why_incomplete
from core.judging.doubt import for_each_person, under_every_reading
from core.judging.mention import conversation_start
from core.record.entries import END, LAST_ARRIVAL, Turn, sender_key
from core.record.meetings import Meeting, find_meeting
from core.record.record import Record


def check_present(claim: Present, turn: Turn, record: Record) -> Ruling:
    if held := [meeting for each in claim.meetings if (meeting := find_meeting(record, each))]:
        return for_each_person(claim.people, lambda who: under_every_reading(_at(m, claim, who, record) for m in held))
    if claim.unnamed and record.rules.closed_world:
        return for_each_person(claim.people, lambda person_id: _in_conversation(claim, person_id, turn, record))
    return Ruling.unverifiable("No such meeting is on record here.")


def _at(meeting: Meeting, claim: Present, person_id: str, record: Record) -> Ruling:
    name, attendee = record.person(person_id).name, meeting.attendees.get(person_id)
    if attendee and attendee.certain:
        return _from_presence(claim, f'{name} took part in "{meeting.title}".', attendee.source)
    if attendee:
        return Ruling.disputed(f'{name} may have taken part in "{meeting.title}".', [attendee.source])
    excuse = meeting.absences.get(person_id)
    until = END if meeting.end is None else (meeting.end, LAST_ARRIVAL)
    doubt = why_incomplete(record, [person_id], (meeting.start, 0), until, meeting.thread)
    if meeting.out_of_sight and not excuse:
        doubt = "The record does not show everyone who attended."
    # The platform lists everyone who joins its own call, but a silent reader of the channel leaves no trace.
    here = is_here(claim, record) or not meeting.opening
    evidence = [excuse] if excuse else [meeting.opening.cite()] if meeting.opening else []
    shown = f'The record does not show {name} in "{meeting.title}".'
    return from_absence(claim, shown, evidence, actual="absent", here=here and person_id[0] != "?", doubt=doubt)


def _in_conversation(claim: Present, person_id: str, turn: Turn, record: Record) -> Ruling:
    """Where nothing happens outside the channel, to write in it is to be present."""
    name, thread, root = record.person(person_id).name, turn.message.thread, record.turn(turn.message.thread)
    since = root.order if root else conversation_start(turn, record)
    if said := next((each for each in record.turns(sender_key(person_id), since) if thread in (None, each.root)), None):
        return _from_presence(claim, f"{name} took part in this conversation.", said.cite())
    doubt = why_incomplete(record, [person_id], since, thread=thread)
    shown = f"{name} has not written in this conversation."
    return from_absence(claim, shown, [], actual="absent", here=True, doubt=doubt)


def _from_presence(claim: Present, shown: str, source: Evidence) -> Ruling:
    return (Ruling.contradicted if claim.negated else Ruling.supported)(shown, [source], actual="present")
