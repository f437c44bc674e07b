"""A meeting, and who was at it."""

from dataclasses import dataclass, field

from core.events import Person
from core.findings import Evidence
from core.ledger.said import Said

MOST_EVIDENCE = 2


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
        if is_certain == attendee.is_certain and len(attendee.evidence) < MOST_EVIDENCE:
            attendee.evidence.append(evidence)
        return attendee
