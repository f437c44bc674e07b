"""Sum a ledger up for people to read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.events import END_OF_TIME, NO_TIME, Gap
from core.ledger.archive import DECISION_TERM, Archive
from core.ledger.decisions.exchange import statements_at
from core.ledger.decisions.standing import Decision, decisions_among
from core.ledger.decisions.statement import Statement
from core.ledger.ledger import Ledger
from core.ledger.meetings.meeting import Meeting
from core.ledger.meetings.reading import read_meetings
from core.ledger.mentions import mentioned_in
from core.ledger.people import People
from core.ledger.requests import Fit, asks, replies_to
from core.ledger.said import Said
from core.ledger.topics import DECIDING
from core.ledger.view import View
from core.ledger.votes.reading import read_votes
from core.ledger.votes.tally import Tally
from core.ledger.votes.vote import ABSTAIN, OUT, Origin, Vote
from core.summary import (
    AttendeeSummary,
    BallotSummary,
    DecisionSummary,
    MeetingSummary,
    MentionSummary,
    OptionSummary,
    Summary,
    VoteSummary,
)
from core.text.periods import DAY
from core.text.words import stems

_MOST_ARCHIVED_DECISIONS = 500


def summarise(ledger: Ledger, *, since: float = NO_TIME, until: float = END_OF_TIME) -> Summary:
    """What was said, voted, attended, asked and decided in a period, going by all that the ledger holds."""
    view = View(ledger, window=None)
    people = People(view)
    spoken = [said for said in view.history if since <= said.at <= until]
    votes = read_votes(view, people, now=NO_TIME, informal_from=len(view.history))
    meetings = read_meetings(view, people, since=since)
    decisions = decisions_among(_deciding(view, people))
    return Summary(
        messages=len(spoken),
        people=frozenset(said.sender.id for said in spoken),
        votes=tuple(
            _vote(vote, view)
            for vote in votes
            if vote.latest.at >= since and vote.call.at <= until and _is_worth_listing(vote)
        ),
        meetings=tuple(
            _meeting(m) for m in meetings if since <= m.start <= until and (m.opening is None or _was_held(m))
        ),
        mentions=tuple(_mentions(view.history, people, since, until)),
        decisions=tuple(
            _decision(decision) for decision in decisions if since <= decision.history[-1].said.at <= until
        ),
        gaps=tuple(gap for _, gap in view.notices if isinstance(gap, Gap) and gap.until >= since and gap.at <= until),
    )


def standing_decisions(ledger: Ledger, archive: Archive, search: str = "") -> tuple[DecisionSummary, ...]:
    """The decisions that stand, however old, whose words include those of `search`. Oldest first."""
    view = View(ledger)
    people = People(view)
    wanted = stems(search)
    older = (
        archive.search([DECISION_TERM, *wanted], before=view.oldest.id, limit=_MOST_ARCHIVED_DECISIONS)
        if view.oldest
        else []
    )
    statements = [
        statement
        for message in reversed(older)
        if not view.is_struck(message.id, message.sender.id)
        for statement in statements_at([Said(message, (message.at, 0))], [0], people)
    ]
    return tuple(
        _decision(decision)
        for decision in decisions_among([*statements, *_deciding(view, people)])
        if any(wanted <= stems(" ".join(said.text for said in (s.said, *s.grounds))) for s in decision.history)
    )


def _deciding(view: View, people: People) -> list[Statement]:
    positions = (
        at
        for at, said in enumerate(view.history)
        if said.topics & DECIDING and not view.is_struck(said.id, said.sender.id)
    )
    return statements_at(view.history, positions, people)


def _decision(decision: Decision) -> DecisionSummary:
    def one(statement: Statement, earlier: tuple[DecisionSummary, ...] = ()) -> DecisionSummary:
        source = statement.said.cite("decision", around=statement.clause.span()[0])
        value = ", ".join(value.text for value in statement.values) or "agreed"
        return DecisionSummary(
            subject=decision.history[0].title if statement.values else statement.clause.text(),
            value=value,
            source=source,
            earlier=earlier,
        )

    return one(decision.history[-1], tuple(map(one, decision.history[:-1])))


def _is_worth_listing(vote: Vote) -> bool:
    """A stray "+1" or "I vote we go home" is no vote to report."""
    certain = sum(not ballot.doubt for ballot in vote.ballots)
    if vote.origin is Origin.CALLED:
        return certain > 0 or vote.is_listed or any(ballot.mark for ballot in vote.ballots)
    return certain > 1 if vote.origin is not Origin.CAST else certain > 1 or "vot" in vote.call.text.lower()


def _vote(vote: Vote, view: View) -> VoteSummary:
    tally = Tally(vote)
    counts = [*tally.ranking(), *([(ABSTAIN, tally.count([ABSTAIN]))] if tally.count([ABSTAIN]).certain else [])]
    return VoteSummary(
        call=vote.call.cite(),
        thread=vote.call.thread,
        options=tuple(
            OptionSummary(option=option.label, certain=count.certain, possible=count.most) for option, count in counts
        ),
        ballots=tuple(
            BallotSummary(
                option=ballot.option.label if ballot.option else "unclear", source=ballot.cite(), doubt=ballot.doubt
            )
            for ballot in tally.ballots()
            if ballot.option is not OUT or ballot.doubt
        ),
        whole=not any(
            gap.until >= vote.call.at and gap.at <= vote.latest.at + DAY and gap.thread in (None, vote.call.root)
            for gap in view.recorded_gaps
        ),
    )


def _was_held(meeting: Meeting) -> bool:
    return sum(attendee.is_certain for attendee in meeting.attendees.values()) > 1


def _meeting(meeting: Meeting) -> MeetingSummary:
    attendees = (
        AttendeeSummary(source=replace(a.evidence[0], sender=a.person.name, sender_id=a.person.id), seconds=a.seconds)
        for a in meeting.attendees.values()
        if a.is_certain
    )
    return MeetingSummary(
        title=meeting.title, start=meeting.start, end=meeting.end, url=meeting.url, attendees=tuple(attendees)
    )


def _mentions(history: Sequence[Said], people: People, since: float, until: float) -> Iterator[MentionSummary]:
    for position, said in enumerate(history):
        if ("@" not in said.text and not said.message.mentions) or not since <= said.at <= until:
            continue
        mentioned = {group[0].id: group[0] for group in mentioned_in(said, people) if len(group) == 1}
        is_request = bool(mentioned) and asks(said)
        for person in mentioned.values():
            replies = replies_to(history, position, people, by=person) if is_request else []
            answer = replies[0].said.cite() if replies and replies[0].fit is not Fit.UNRELATED else None
            yield MentionSummary(
                source=said.cite(around=said.text.find("@")),
                person=person.name,
                person_id=person.id,
                asks=is_request,
                answer=answer,
            )
