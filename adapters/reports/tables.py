"""Each part of a report as a table."""

from collections.abc import Iterable, Iterator

from adapters.reports import wording
from adapters.reports.cells import Cell, Table, moment_cell, source_cell, text_cell, value_cell
from adapters.reports.style import Style
from core.chat.items import result_of, task_words, words_of
from core.chat.lines import duration, joined
from core.chat.minutes import attendee_line
from core.chat.plain import plain_line
from core.findings import Evidence, Finding
from core.report import Report, totals_of
from core.summary import TELLER, ActionSummary, DecisionSummary, Minutes, Summary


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
            text_cell(words_of(decision) + _mark(decision)),
            text_cell(decision.question and decision.question.quote),
            text_cell("; then ".join(map(words_of, decision.earlier))),
            text_cell(_decided_by(decision)),
            source_cell(decision.source, style),
        )
        for channel, summary in _summaries(report)
        for decision in summary.decisions
    ]
    return Table("Decisions", ("Channel", "Decided", "In answer to", "Replaced", "By", "When"), rows)


def _decided_by(decision: DecisionSummary) -> str:
    """Whoever proposed it, and then whoever settled it."""
    sources = (each for each in (decision.proposal, decision.source) if each and each.sender_id != TELLER.id)
    return ", ".join(dict.fromkeys(each.sender for each in sources))


def actions(report: Report, style: Style) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            channel,
            text_cell(words_of(action) + _mark(action)),
            text_cell(action.owner),
            text_cell(action.due_date or action.due),
            Cell(action.status.capitalize()),
            source_cell(action.source, style),
        )
        for channel, summary in _summaries(report)
        for action in summary.actions
    ]
    return Table("Action items", ("Channel", "What", "Who", "Due", "Status", "When"), rows)


def _mark(item: DecisionSummary | ActionSummary) -> str:
    return " (corrected)" if item.corrected else "" if item.sure else " (unconfirmed)"


def minutes(report: Report, style: Style) -> Table:
    """Each meeting's row, then a row for each thing that came of it."""
    rows: list[tuple[Cell, ...]] = []
    for part in report.channels:
        for held in part.minutes:
            meeting, entries = held.meeting, minute_entries(held, part.findings)
            where = f" in {part.channel.label}" * (len(report.channels) > 1)
            who = ", ".join(attendee.source.sender for attendee in meeting.attendees)
            start = moment_cell(meeting.start, style, url=meeting.url)
            rows += [(Cell("MEETING"), text_cell(meeting.title + where), text_cell(who), start)] * bool(entries)
            rows += (
                (Cell(kind.capitalize()), text_cell(words), text_cell(name), source_cell(source, style))
                for kind, words, name, source in entries
            )
    return Table("Minutes", ("Item", "What", "Who", "When"), rows)


def minute_entries(held: Minutes, findings: Iterable[Finding]) -> list[tuple[str, str, str | None, Evidence]]:
    """The kind of each, its words, whose it is, and its moment."""
    doubted = [
        (
            f"“{f.claim}” {f.headline}",
            Evidence(message_id=f.message_id, sender=f.sender, quote=f.claim, url=f.url, at=f.at),
        )
        for f in held.corrections(findings)
    ]
    return [
        *(("vote", f"“{each.call.quote}” {result_of(each)}", each.call.sender, each.call) for each in held.votes),
        *(("decision", words_of(each) + _mark(each), _decided_by(each), each.source) for each in held.decisions),
        *(("action item", task_words(each) + _mark(each), each.owner, each.source) for each in held.actions),
        *(("open question", each.quote, each.sender, each) for each in held.questions),
        *(("correction", words, source.sender, source) for words, source in doubted),
    ]


def attendance(report: Report, style: Style) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            channel,
            text_cell(meeting.title),
            moment_cell(meeting.start, style, url=meeting.url),
            Cell(duration(meeting.end - meeting.start) if meeting.end and meeting.end > meeting.start else ""),
            value_cell(len(meeting.attendees)),
            text_cell(plain_line(joined(map(attendee_line, meeting.attendees)))),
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


RECORD = (decisions, actions, attendance, minutes, unanswered, gaps)
SOURCES = (channels, skipped)
