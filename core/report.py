"""The one report model, from which every format is rendered."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from core.errors import OnFailure, note_on
from core.events import END_OF_TIME, NO_TIME, Channel, Gap, Message
from core.findings import Finding, Severity, Status, Verdict
from core.record.entries import ALL, LAST_ARRIVAL
from core.record.meetings import meetings_between
from core.record.minutes import minutes_of
from core.record.record import Record
from core.record.summarise import summarise
from core.summary import TELLER, Minutes, Summary

# Transcripts that give only a time of day, or the time into a recording, count from zero. This is in 1973.
_FIRST_DATE = 1e8
_SLICES = 60


def has_date(at: float) -> bool:
    return at >= _FIRST_DATE


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    """What a report shows. Claims are judged against the whole record all the same."""

    since: float = NO_TIME
    until: float = END_OF_TIME
    channels: tuple[str, ...] = ()  # names, ids or keys; none means all
    verdicts: tuple[Verdict, ...] = ()

    def admits(self, channel: Channel) -> bool:
        return not self.channels or any(is_called(channel, name) for name in self.channels)

    def shows(self, finding: Finding) -> bool:
        return not self.verdicts or finding.verdict in self.verdicts


def is_called(channel: Channel, name: str) -> bool:
    return name in (channel.id, channel.key) or name.lstrip("#").casefold() == channel.label.lstrip("#").casefold()


@dataclass(frozen=True, slots=True, kw_only=True)
class Skipped:
    """Records of one file that were not read as messages, for one reason."""

    file: str
    reason: str
    count: int
    places: tuple[str, ...] = ()  # where the first few are


@dataclass(frozen=True, slots=True, kw_only=True)
class Timeline:
    """A channel's period from 0 to 1: by time or, in a transcript without times, by position."""

    by_time: bool = False
    activity: tuple[int, ...] = ()  # messages in each of some equal slices
    places: Mapping[str, float] = field(default_factory=dict)  # of the messages with a claim, a vote or a decision


@dataclass(frozen=True, slots=True, kw_only=True)
class ChannelReport:
    channel: Channel
    summary: Summary
    findings: tuple[Finding, ...]  # all of the period, oldest first, withdrawn ones included
    minutes: tuple[Minutes, ...] = ()
    first: float = NO_TIME  # when the period's first and last messages were sent
    last: float = NO_TIME
    timeline: Timeline = field(default_factory=Timeline)


def report_on(
    channel: Channel,
    record: Record,
    findings: Iterable[Finding],
    filters: Filters | None = None,
    *,
    on_failure: OnFailure | None = None,
) -> ChannelReport:
    """One channel's part of a report. It does not hold on to the record."""
    since, until = (filters.since, filters.until) if filters else (NO_TIME, END_OF_TIME)
    messages = [turn.message for turn in record.turns(ALL, (since, 0), (until, LAST_ARRIVAL))][::-1]
    try:
        summary = summarise(record, since=since, until=until)
        held = meetings_between(record, since, until) if summary.meetings else []
        minutes = tuple(minutes_of(record, meeting) for meeting in held)
    except Exception as error:
        if on_failure is None:
            raise
        on_failure(error, note_on(error, f"the votes, meetings and decisions in {channel.key!r} were not summed up"))
        summary, minutes = _bare_summary(messages), ()
    within = tuple(sorted((finding for finding in findings if since <= finding.at <= until), key=attrgetter("at")))
    if not messages:
        return ChannelReport(channel=channel, summary=summary, findings=within)
    sources = (*(vote.call for vote in summary.votes), *(decision.source for decision in summary.decisions))
    return ChannelReport(
        channel=channel,
        summary=summary,
        findings=within,
        minutes=minutes,
        first=messages[0].at,
        last=messages[-1].at,
        timeline=_timeline(messages, {item.message_id for item in within} | {item.message_id for item in sources}),
    )


def _bare_summary(messages: Sequence[Message]) -> Summary:
    reason = "OnRecord ran into a fault of its own, so votes, meetings, mentions and decisions are not listed"
    gaps = (Gap(at=messages[0].at, until=messages[-1].at, reason=reason),) if messages else ()
    return Summary(messages=len(messages), people=frozenset(message.sender.id for message in messages), gaps=gaps)


def _timeline(messages: Sequence[Message], marked: set[str | None]) -> Timeline:
    first, last = messages[0].at, messages[-1].at
    if first == last or has_date(first) != has_date(last):
        steps = max(1, len(messages) - 1)
        return Timeline(places={each.id: at / steps for at, each in enumerate(messages) if each.id in marked})
    moments = (first + (last - first) * step / _SLICES for step in range(1, _SLICES))
    edges = [0, *(bisect_left(messages, moment, key=attrgetter("at")) for moment in moments), len(messages)]
    return Timeline(
        by_time=True,
        activity=tuple(after - before for before, after in pairwise(edges)),
        places={each.id: (each.at - first) / (last - first) for each in messages if each.id in marked},
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Totals:
    """A withdrawn finding is not counted; one without a verdict counts only as a claim."""

    messages: int
    people: int
    claims: int
    supported: int
    contradicted: int
    disputed: int
    unverifiable: int

    def of(self, verdict: Verdict) -> int:
        count: int = getattr(self, verdict.value)
        return count

    @property
    def contradiction_rate(self) -> float:
        """The share of claims that were contradicted."""
        return self.contradicted / self.claims if self.claims else 0.0


def totals_of(channels: Iterable[ChannelReport]) -> Totals:
    messages, people = 0, set[tuple[str, str, str]]()
    verdicts = Counter[Verdict | None]()
    for part in channels:
        messages += part.summary.messages
        spoke = part.summary.people - {TELLER.id}
        people.update((part.channel.platform, part.channel.workspace, person) for person in spoke)
        verdicts.update(finding.verdict for finding in part.findings if finding.status is not Status.WITHDRAWN)
    return Totals(
        messages=messages,
        people=len(people),
        claims=verdicts.total(),
        **{verdict.value: verdicts[verdict] for verdict in Verdict},
    )


@dataclass(frozen=True, kw_only=True)
class Report:
    channels: tuple[ChannelReport, ...]
    filters: Filters = Filters()
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()  # what a model was asked to do, and did not

    @cached_property
    def totals(self) -> Totals:
        """Of the period and the channels, whichever verdicts are shown."""
        return totals_of(self.channels)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Those that stand and are shown, channel by channel."""
        return tuple(item for item in self._all if item.status is not Status.WITHDRAWN and self.filters.shows(item))

    @property
    def withdrawn(self) -> tuple[Finding, ...]:
        return tuple(item for item in self._all if item.status is Status.WITHDRAWN)

    def reaches(self, severity: Severity) -> bool:
        """Whether a contradiction is at least this severe, whichever verdicts are shown."""
        return any(item.is_contradiction and item.severity.rank >= severity.rank for item in self._all)

    @property
    def _all(self) -> Iterable[Finding]:
        return (finding for part in self.channels for finding in part.findings)
