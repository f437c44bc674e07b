"""The minutes of a meeting, a thread or any stretch of talk, drawn up when asked for so as to follow corrections."""

from collections.abc import Sequence

from core.acts.people import Request
from core.events import END_OF_TIME
from core.record.decisions import list_decisions
from core.record.entries import ALL, LAST_ARRIVAL, Turn, line_key
from core.record.meetings import Meeting, summary_of
from core.record.record import Record, acts_in
from core.record.requests import answers_to
from core.record.tasks import list_actions
from core.record.votes import list_votes
from core.summary import AttendeeSummary, MeetingSummary, Minutes

_NEXT_FEW = 3  # messages


def minutes_of(record: Record, meeting: Meeting) -> Minutes:
    """A call's minutes take in what was typed in the channel while it lasted."""
    turns = meeting.turns
    if meeting.opening is None:
        end = max([END_OF_TIME if meeting.end is None else meeting.end, *(turn.order[0] for turn in turns)])
        turns = list(record.turns(ALL, (meeting.start, 0), (end, LAST_ARRIVAL)))[::-1]
    return _minutes(record, summary_of(record, meeting), turns)


def thread_turns(record: Record, root_id: str) -> list[Turn]:
    return [turn for turn in (record.turn(root_id), *reversed(list(record.turns(line_key(root_id))))) if turn]


def minutes_among(record: Record, title: str, turns: Sequence[Turn]) -> Minutes:
    """For talk that nobody called a meeting. Whoever spoke attended."""
    firsts = {turn.message.sender.id: turn for turn in reversed(turns)}
    attendees = (
        AttendeeSummary(source=turn.cite(), seconds=None) for turn in sorted(firsts.values(), key=lambda t: t.order)
    )
    start, end, url = turns[0].order[0], turns[-1].order[0], turns[0].message.url
    return _minutes(
        record, MeetingSummary(title=title, start=start, end=end, url=url, attendees=tuple(attendees)), turns
    )


def _minutes(record: Record, meeting: MeetingSummary, turns: Sequence[Turn]) -> Minutes:
    said = frozenset(turn.id for turn in turns)
    period = (record, turns[0].order[0], turns[-1].order[0]) if turns else (record, meeting.start, meeting.start)
    votes = [
        vote
        for vote in list_votes(*period)
        if not said.isdisjoint(e.message_id for e in (vote.call, *(b.source for b in vote.ballots)))
    ]
    decisions = [each for each in list_decisions(*period) if each.source.message_id in said]
    actions = [each for each in list_actions(*period) if each.source.message_id in said]
    settled = {source.message_id for each in decisions for source in (each.question, each.proposal) if source}
    settled |= {source.message_id for each in actions for source in (each.source, each.request) if source}
    settled |= {vote.call.message_id for vote in votes}
    return Minutes(
        meeting=meeting,
        said=said,
        votes=tuple(votes),
        decisions=tuple(decisions),
        actions=tuple(actions),
        questions=tuple(
            filed.cite()
            for place, turn in enumerate(turns)
            for filed in acts_in(turn, Request)
            if turn.id not in settled and _is_open(record, filed.act, turn, turns[place + 1 : place + 1 + _NEXT_FEW])
        ),
    )


def _is_open(record: Record, request: Request, turn: Turn, after: Sequence[Turn]) -> bool:
    """A question to the room is answered by whoever speaks next, for all that we can tell."""
    answers = answers_to(record, turn)
    if answers:
        return all(each.act.holding for each in answers)
    others = {each.message.sender.id for each in after} - {turn.message.sender.id}
    return not any(others.intersection(who) for who in request.asked) if request.asked else not others
