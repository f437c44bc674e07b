"""Only a person's own words go inside quotation marks, wherever evidence is shown."""

from adapters.reports.rendering import Format, render
from adapters.reports.style import Style
from core.chat.lines import cited
from core.chat.plain import plain_line
from core.events import Join, MeetingStart, Message, Poll, PollVote, Reaction
from core.judge import Judge
from core.report import Report, report_on
from tests.fakes.chatter import GENERAL, person

ANA, BO, CY, DI = map(person, ("Ana", "Bo", "Cy", "Di"))
EVENTS = [
    Message(id="1", at=1, sender=ANA, text="Vote: should we adopt Rust?"),
    Message(id="2", at=2, sender=BO, text="+1"),
    Reaction(at=3, message_id="1", person=CY, emoji="+1"),
    Message(id="3", at=4, sender=ANA, text="Cy didn't vote."),
    Message(id="4", at=5, sender=ANA, text="Lunch?", poll=Poll(options=("Tacos", "Pho"))),
    PollVote(at=6, message_id="4", person=DI, option=1),
    MeetingStart(at=7, meeting="m", title="Standup"),
    Join(at=8, person=DI, meeting="m"),
    Join(at=9, person=CY, meeting="m"),
]


def test_reactions_poll_answers_and_joins_are_told_and_not_quoted():
    judge = Judge(GENERAL)
    judge.advance(EVENTS)
    part = report_on(GENERAL, judge.record, judge.findings)
    sources = [ballot.source for vote in part.summary.votes for ballot in vote.ballots]
    sources += [attendee.source for meeting in part.summary.meetings for attendee in meeting.attendees]

    shown = [plain_line(cited(source)).partition(": ")[2] for source in sources]
    text = render(Report(channels=(part,)), Format.MARKDOWN, Style()).decode()

    assert shown == ['"+1"', "reacted :+1:", "chose Pho", "joined", "joined"]
    assert "reacted" in text
    assert "“reacted" not in text
