"""Each part of a report as a table."""

from collections.abc import Iterator

from adapters.reports import wording
from adapters.reports.cells import Cell, Table, moment_cell, source_cell, text_cell, value_cell
from adapters.reports.style import Style
from core.findings import Finding
from core.report import Report, totals_of
from core.summary import AttendeeSummary, Summary


def _summaries(report: Report) -> Iterator[tuple[Cell, Summary]]:
    """Each channel's summary, with its name where there are several to tell apart."""
    for part in report.channels:
        yield text_cell(part.channel.label if len(report.channels) > 1 else ""), part.summary


def _verdict(finding: Finding) -> Cell:
    return Cell(wording.verdict_word(finding), verdict=finding.verdict)


def findings(report: Report, style: Style) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            _verdict(finding),
            Cell(wording.severity_word(finding)),
            text_cell(finding.sender),
            text_cell(finding.claim),
            text_cell(finding.explanation),
            moment_cell(finding.at, style, url=finding.url, message_id=finding.message_id),
            text_cell(finding.channel),
            Cell(wording.kind_word(finding.kind)),
            value_cell(finding.claimed),
            value_cell(finding.actual),
            text_cell(finding.id),
        )
        for finding in wording.ranked(report.findings)
    ]
    columns = ("Verdict", "Severity", "Who", "Claim", "What the record shows", "When", "Channel", "Kind")
    return Table("Findings", (*columns, "Claimed", "Actual", "Finding"), rows)


def evidence(report: Report, style: Style) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            _verdict(finding),
            text_cell(finding.claim),
            text_cell(item.sender),
            text_cell(item.quote),
            source_cell(item, style),
            text_cell(finding.id),
        )
        for finding in wording.ranked(report.findings)
        for item in finding.evidence
    ]
    return Table("Evidence", ("Verdict", "Claim", "Evidence from", "Said or did", "When", "Finding"), rows)


def tallies(report: Report, style: Style) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            channel,
            text_cell(vote.call.quote),
            source_cell(vote.call, style),
            text_cell(option.option),
            value_cell(option.certain),
            value_cell(option.possible),
            Cell("" if vote.whole else wording.HIDDEN_BALLOTS),
        )
        for channel, summary in _summaries(report)
        for vote in summary.votes
        for option in vote.options
    ]
    return Table("Votes", ("Channel", "Vote", "Opened", "Option", "Certain", "Possible", "Note"), rows)


def ballots(report: Report, style: Style) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            channel,
            text_cell(vote.call.quote),
            text_cell(ballot.source.sender),
            text_cell(ballot.option),
            text_cell(ballot.source.quote),
            source_cell(ballot.source, style),
            text_cell(ballot.doubt),
        )
        for channel, summary in _summaries(report)
        for vote in summary.votes
        for ballot in vote.ballots
    ]
    return Table("Ballots", ("Channel", "Vote", "Voter", "Option", "Ballot", "When", "Why it may not count"), rows)


def decisions(report: Report, style: Style) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            channel,
            text_cell(decision.subject),
            text_cell(decision.value),
            text_cell(", then ".join(earlier.value for earlier in decision.earlier)),
            text_cell(decision.source.sender),
            text_cell(decision.source.quote),
            source_cell(decision.source, style),
        )
        for channel, summary in _summaries(report)
        for decision in summary.decisions
    ]
    return Table("Decisions", ("Channel", "Subject", "Decided", "Was before", "By", "In their words", "When"), rows)


def _attendee(attendee: AttendeeSummary) -> str:
    return attendee.source.sender + ("" if attendee.seconds is None else f" ({wording.duration(attendee.seconds)})")


def attendance(report: Report, style: Style) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            channel,
            text_cell(meeting.title),
            moment_cell(meeting.start, style, url=meeting.url),
            Cell(wording.duration(meeting.end - meeting.start) if meeting.end and meeting.end > meeting.start else ""),
            value_cell(len(meeting.attendees)),
            text_cell(", ".join(map(_attendee, meeting.attendees))),
        )
        for channel, summary in _summaries(report)
        for meeting in summary.meetings
    ]
    return Table("Attendance", ("Channel", "Meeting", "Started", "Lasted", "People", "Known to have been there"), rows)


def unanswered(report: Report, style: Style) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            channel,
            text_cell(mention.person),
            text_cell(mention.source.sender),
            text_cell(mention.source.quote),
            source_cell(mention.source, style),
        )
        for channel, summary in _summaries(report)
        for mention in summary.mentions
        if mention.waiting
    ]
    return Table("Unanswered mentions", ("Channel", "Waiting on", "Asked by", "Request", "When"), rows)


def gaps(report: Report, style: Style) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            channel,
            moment_cell(gap.at, style),
            moment_cell(gap.until, style),
            Cell("One thread" if gap.thread else "The whole channel"),
            text_cell(gap.reason[:1].upper() + gap.reason[1:]),
        )
        for channel, summary in _summaries(report)
        for gap in summary.gaps
    ]
    return Table("Gaps in the record", ("Channel", "From", "Until", "Affects", "Why"), rows)


def channels(report: Report, style: Style) -> Table:
    parts = [(part, totals_of([part])) for part in report.channels] if len(report.channels) > 1 else []
    rows: list[tuple[Cell, ...]] = [
        (
            text_cell(part.channel.label),
            *map(value_cell, (totals.messages, totals.people, totals.claims, totals.contradicted)),
            Cell(wording.stretch(part.first, part.last, style.zone)),
        )
        for part, totals in sorted(parts, key=lambda entry: (-entry[1].contradicted, -entry[1].messages))
    ]
    return Table("Channels", ("Channel", "Messages", "People", "Claims", "Contradicted", "Period"), rows)


def skipped(report: Report, style: Style) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            # A report gets forwarded, and the folders on its author's machine are nobody's business.
            text_cell(item.file.replace("\\", "/").rpartition("/")[2]),
            value_cell(item.count),
            text_cell(item.reason[:1].upper() + item.reason[1:]),
            text_cell("; ".join(item.places) + ("; …" if 0 < len(item.places) < item.count else "")),
        )
        for item in report.skipped
    ]
    records = sum(item.count for item in report.skipped)
    return Table("Not read as messages", ("File", "Records", "What they are", "Where"), rows, records)


RECORD = (decisions, attendance, unanswered, gaps)
SOURCES = (channels, skipped)
