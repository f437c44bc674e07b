"""A channel for tests of the rules: say things, and get back what the judge makes of them."""

from datetime import UTC, datetime

from core.events import (
    Deletion,
    Edit,
    Gap,
    Join,
    Leave,
    MeetingEnd,
    MeetingStart,
    Message,
    Objection,
    OptOut,
    PollVote,
    Reaction,
    Strike,
)
from core.findings import Verdict
from core.judge import Judge
from core.rules import Rules
from tests.fakes.chatter import GENERAL, person

GREEN, RED, YELLOW, GREY = Verdict.SUPPORTED, Verdict.CONTRADICTED, Verdict.DISPUTED, Verdict.UNVERIFIABLE
MINUTE, HOUR, DAY = 60, 3600, 86400
MONDAY_MORNING = datetime(2026, 2, 2, 9, tzinfo=UTC).timestamp()


class Chat:
    """Things happen ten minutes apart, since a ballot changed moments ago leaves the old tally merely disputed."""

    def __init__(self, **rules):
        self.judge = Judge(GENERAL, rules=Rules(**rules))
        self.now = MONDAY_MORNING
        self.events = []
        self.last = None  # the id of the latest message

    def wait(self, seconds):
        self.now += seconds

    def happen(self, event_type, *, after=10 * MINUTE, **fields):
        """Returns the findings that are new or changed."""
        self.wait(after)
        self.events.append(event_type(at=self.now, **fields))
        return self.judge.advance(self.events[-1:])

    def say(self, sender, text, **fields):
        """Returns the findings on this message."""
        self.last = f"m{len(self.events)}"
        changed = self.happen(Message, id=self.last, sender=_someone(sender), text=text, **fields)
        return [finding for finding in changed if finding.message_id == self.last]

    def post(self, sender, text, **fields):
        """Returns the message's id."""
        self.say(sender, text, **fields)
        return self.last

    def play(self, *lines, **fields):
        """Lines read "name: text". Returns the messages' ids."""
        return [self.post(*line.split(": ", 1), **fields) for line in lines]

    def verdict(self, sender, text, **fields):
        """The verdict on the one claim in a message; None where it makes none."""
        findings = self.say(sender, text, **fields)
        assert len(findings) <= 1, findings
        return findings[0].verdict if findings else None

    def accusations(self, sender, text, **fields):
        return [finding for finding in self.say(sender, text, **fields) if finding.is_contradiction]

    def edit(self, message_id, text, **fields):
        return self.happen(Edit, message_id=message_id, text=text, **fields)

    def delete(self, message_id):
        return self.happen(Deletion, message_id=message_id)

    def react(self, name, message_id, emoji, **fields):
        return self.happen(Reaction, message_id=message_id, person=_someone(name), emoji=emoji, **fields)

    def choose(self, name, message_id, option, **fields):
        return self.happen(PollVote, message_id=message_id, person=_someone(name), option=option, **fields)

    def strike(self, message_id, author):
        return self.happen(Strike, message_id=message_id, author_id=author, person=_someone("mod"))

    def object_to(self, finding):
        return self.happen(Objection, message_id=finding.message_id, finding_id=finding.id, person=_someone("mod"))

    def opt_out(self, name, *, out=True):
        return self.happen(OptOut, person=_someone(name), out=out)

    def outage(self, *, thread=None):
        """Five minutes in which nobody was listening."""
        return self.happen(Gap, after=MINUTE, until=self.now + 6 * MINUTE, reason="an outage", thread=thread)

    def huddle(self, *names, title="Huddle", heard=False):
        """A call that these people attend from start to end."""
        meeting = f"call{len(self.events)}"
        self.happen(MeetingStart, meeting=meeting, title=title, heard=heard)
        for name in names:
            self.happen(Join, after=1, person=_someone(name), meeting=meeting)
        self.wait(15 * MINUTE)
        for name in names:
            self.happen(Leave, after=1, person=_someone(name), meeting=meeting)
        self.happen(MeetingEnd, after=1, meeting=meeting)

    def idle(self, messages):
        """Small talk, a second apart, delivered in one batch."""
        first = len(self.events)
        for number in range(first, first + messages):
            self.wait(1)
            self.events.append(Message(id=f"m{number}", at=self.now, sender=_someone("zed"), text="nice weather"))
        self.judge.advance(self.events[first:])

    def hold_vote(self, **where):
        """Three for Postgres (Bo, Cy, Dee) and one for Redis (Eli). Returns the call's id and the ballots' ids."""
        return self.play(
            "ana: Vote: Postgres or Redis?",
            "bo: I vote for Postgres",
            "cy: I vote for Postgres",
            "dee: I vote for Postgres",
            "eli: I vote for Redis",
            **where,
        )

    @property
    def contradictions(self):
        """Those that stand now."""
        return [finding for finding in self.judge.findings if finding.is_contradiction]


def cited(finding):
    return {item.message_id for item in finding.evidence}


def _someone(name_or_person):
    return person(name_or_person.capitalize()) if isinstance(name_or_person, str) else name_or_person
