"""A meeting's minutes, made from the record whenever they are asked for, so that they follow its corrections."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from adapters.store.store import Store
from bot.pipeline.meetings.notices import DISCARD_MINUTES, POST_MINUTES, UNCLEAR
from core.chat.cards import Button, Card, File, Line, Link, Moment, Section, Span, Strong
from core.chat.lines import shortened
from core.events import END_OF_TIME, Channel, Gap, MeetingEnd, MeetingStart, Message
from core.findings import Finding, Status, Verdict
from core.judge import Judge
from core.record.entries import CALLS, meeting_key
from core.record.record import Record
from core.record.summarise import summarise
from core.summary import AttendeeSummary, Summary, VoteSummary

_LONGEST_QUOTE = 160


@dataclass(frozen=True, slots=True)
class MinutesKey:
    """What a button must carry, since it may be pressed in a direct message, and after a restart."""

    channel: Channel
    milliseconds: int
    host_id: str

    @property
    def start(self) -> float:
        return self.milliseconds / 1000

    @property
    def value(self) -> str:
        return f"{self.channel.workspace}/{self.channel.id}/{self.milliseconds}/{self.host_id}"

    @classmethod
    def of(cls, platform: str, value: str) -> "MinutesKey":
        workspace, channel_id, milliseconds, host_id = value.split("/")
        return cls(Channel(platform=platform, workspace=workspace, id=channel_id), int(milliseconds), host_id)


def as_draft(minutes: Card, key: MinutesKey) -> Card:
    buttons = (
        Button(label="Post the minutes", action=POST_MINUTES, value=key.value),
        Button(label="Discard", action=DISCARD_MINUTES, value=key.value),
    )
    return replace(minutes, buttons=buttons)


async def minutes_of(store: Store, channel: Channel, start: float) -> Card | None:
    """None where no such meeting is on record."""
    held = await store.consult(channel, partial(_held, start))
    if held is None:
        return None
    opening, end, said, summary, unheard = held
    attendees = [each for meeting in summary.meetings if meeting.url == opening.url for each in meeting.attendees]
    findings = [finding for finding in await store.findings(channel, since=start, until=end) if _is_notable(finding)]
    gaps = [gap for gap in summary.gaps if gap.until > start]

    parts: dict[str, list[Line]] = {
        "Attendance": [(", ".join(_attendee(each, unheard) for each in attendees) or "Nobody.",)],
        "Votes": [line for vote in summary.votes for line in _vote(vote)],
        "Decisions": [(_linked(each.source.quote, each.source.url),) for each in summary.decisions],
        "Findings": [_finding(finding) for finding in findings],
        "Not heard": [(Moment(gap.at), f", {_length(gap.until - gap.at)}: {gap.reason}") for gap in gaps],
    }
    when: Line = (Moment(start, with_date=True), "" if end == END_OF_TIME else f", {_length(end - start)}")
    day = datetime.fromtimestamp(start, UTC).strftime("%Y-%m-%d-%H%M")
    return Card(
        title=f"Minutes: {opening.title}",
        sections=(
            Section(lines=(when,)),
            *(Section(heading=heading, lines=tuple(lines)) for heading, lines in parts.items() if lines),
        ),
        file=File(name=f"transcript-{day}.txt", content=_transcript([*said, *gaps]).encode()) if said else None,
    )


def _held(start: float, judge: Judge) -> tuple[MeetingStart, float, list[Message], Summary, set[str]] | None:
    record = judge.record
    notices = [notice.event for notice in record.notices(CALLS, (start, 0))][::-1]
    opening = next((each for each in notices if isinstance(each, MeetingStart) and each.at == start), None)
    if opening is None:
        return None
    ends = (each.at for each in notices if isinstance(each, MeetingEnd) and each.meeting == opening.meeting)
    said = [turn.message for turn in record.turns(meeting_key(opening.meeting))][::-1]
    end = max([next(ends, END_OF_TIME), *(message.at for message in said)])
    unheard = {person.id for person in Record(judge.storage, judge.rules, (end, 0)).unrecorded(start)}
    return opening, end, said, summarise(record, since=start, until=end), unheard


def _is_notable(finding: Finding) -> bool:
    return finding.status is Status.DONE and finding.verdict in (Verdict.CONTRADICTED, Verdict.DISPUTED)


def _length(seconds: float) -> str:
    return f"{round(seconds / 60)} min" if seconds >= 60 else f"{max(1, round(seconds))} s"


def _linked(text: str, url: str | None) -> Span:
    text = shortened(text, _LONGEST_QUOTE)
    return Link(text, url) if url else text


def _attendee(attendee: AttendeeSummary, unheard: set[str]) -> str:
    notes = [] if attendee.seconds is None else [_length(attendee.seconds)]
    notes += ["not transcribed"] if attendee.source.sender_id in unheard else []
    return attendee.source.sender + (f" ({', '.join(notes)})" if notes else "")


def _vote(vote: VoteSummary) -> Iterator[Line]:
    yield (_linked(vote.call.quote, vote.call.url), "" if vote.whole else " (part of it may have been missed)")
    for option in vote.options:
        voters = [each.source.sender for each in vote.ballots if each.option == option.option and not each.doubt]
        doubt = f", perhaps {option.possible}" if option.possible > option.certain else ""
        yield (Strong(f"{option.option}: {option.certain}"), doubt + (f" ({', '.join(voters)})" if voters else ""))


def _finding(finding: Finding) -> Line:
    claim = _linked(f'"{finding.claim}"', finding.url)
    return (Strong(f"{finding.verdict}:".capitalize()), f" {finding.sender}, ", claim, f". {finding.headline}")


def _transcript(events: list[Message | Gap]) -> str:
    def line(event: Message | Gap) -> str:
        when = datetime.fromtimestamp(event.at, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
        if isinstance(event, Gap):
            return f"[{when}] (not heard for {_length(event.until - event.at)})\n"
        return f"[{when}] {event.sender.name}: {event.text}{UNCLEAR if event.unsure else ''}\n"

    return "".join(map(line, sorted(events, key=lambda event: event.at)))
