from dataclasses import replace

import pytest

from core.events import Channel, Gap
from core.findings import Evidence, Finding, Severity, Status, Verdict
from core.report import ChannelReport, Report, Skipped, Timeline
from core.summary import (
    ActionSummary,
    AttendeeSummary,
    BallotSummary,
    DecisionSummary,
    MeetingSummary,
    MentionSummary,
    Minutes,
    OptionSummary,
    Summary,
    VoteSummary,
)

MORNING = 1772442840.0  # 2 March 2026, 09:14 UTC


def full_report(words=lambda place: place, *, at=MORNING, url="https://chat.example/m/1", copies=1):
    """A report with something in every section. `words` makes each piece of users' text from its place's name."""
    source = Evidence(message_id="1", sender=words("witness"), quote=words("quote"), url=url, at=at or None)
    findings = tuple(
        Finding(
            id=f"{verdict}{copy}",
            channel=words("channel"),
            channel_key="file:local:1",
            message_id="2",
            thread=None,
            at=at,
            url=url,
            sender=words("speaker"),
            sender_id="speaker",
            sender_is_bot=False,
            claim=words("claim"),
            span=(0, 5),
            kind="vote_count",
            status=Status.DONE,
            verdict=verdict,
            severity=Severity.ERROR if verdict is Verdict.CONTRADICTED else Severity.INFO,
            claimed=5,
            actual=words("actual"),
            explanation=words("explanation"),
            hint=None,
            evidence=(source,),
        )
        for verdict in Verdict
        for copy in range(copies)
    )
    vote = VoteSummary(
        call=source,
        thread=None,
        options=(OptionSummary(option=words("option"), certain=1, possible=2),),
        ballots=(BallotSummary(option=words("option"), source=source, doubt=words("doubt")),),
        whole=False,
    )
    attendees = (AttendeeSummary(source=source, seconds=600),)
    summary = Summary(
        messages=9,
        people=frozenset({"speaker", "witness"}),
        votes=(vote,),
        meetings=(MeetingSummary(title=words("meeting"), start=at, end=None, url=url, attendees=attendees),),
        mentions=(MentionSummary(source=source, person=words("asked"), person_id="asked", asks=True, answer=None),),
        decisions=(
            DecisionSummary(text=words("decision"), subject=words("subject"), value=words("value"), source=source),
        ),
        actions=(ActionSummary(text=words("task"), owner=words("owner"), source=source, sure=False),),
        gaps=(Gap(at=0, until=at, reason=words("Outage")),),
    )
    minutes = Minutes(
        meeting=summary.meetings[0],
        said=frozenset("12"),
        votes=summary.votes,
        decisions=summary.decisions,
        actions=summary.actions,
        questions=(replace(source, quote=words("open")),),
    )
    part = ChannelReport(
        minutes=(minutes,),
        channel=Channel(platform="file", workspace="local", id="1", name=words("channel")),
        summary=summary,
        findings=findings,
        first=at,
        last=at,
        timeline=Timeline(places={"1": 0, "2": 1}),
    )
    return Report(channels=(part,), skipped=(Skipped(file=words("file"), reason="a notice", count=3),))


@pytest.fixture(scope="session")
def make_report():
    return full_report
