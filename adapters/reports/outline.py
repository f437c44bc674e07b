"""A report as sections of cleaned text, so that every format says the same things and only lays them out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from adapters.reports import tables, wording
from adapters.reports.cells import Cell, Table, moment_cell, source_cell
from adapters.reports.style import Style
from adapters.reports.wording import clean
from core.findings import Evidence, Finding, Verdict
from core.report import Report
from core.summary import VoteSummary


@dataclass(frozen=True, slots=True)
class Quote:
    sender: str
    place: Cell
    text: str
    verbatim: bool = True  # False for our own words about what someone did, such as "joined"

    @property
    def shown(self) -> str:
        return f"“{self.text}”" if self.verbatim else self.text


@dataclass(frozen=True, slots=True, kw_only=True)
class FindingCard:
    id: str
    verdict: Verdict | None
    word: str
    severity: str
    kind: str
    claim: Quote
    channel: str  # empty where the report has only one
    explanation: str
    evidence: list[Quote]


@dataclass(frozen=True, slots=True, kw_only=True)
class Tally:
    option: str
    certain: int
    possible: int
    voters: list[Cell]

    @property
    def count(self) -> str:
        return f"{self.certain}" if self.certain == self.possible else f"{self.certain} to {self.possible}"


@dataclass(frozen=True, slots=True, kw_only=True)
class VoteCard:
    call: Quote
    channel: str
    tallies: list[Tally]
    caveat: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    """It has findings, votes or a table."""

    title: str
    total: int
    verdict: Verdict | None = None
    findings: Sequence[FindingCard] = ()
    votes: Sequence[VoteCard] = ()
    table: Table | None = None

    @property
    def count(self) -> int:
        """The number beside the title."""
        return self.table.stands_for if self.table and self.table.stands_for else self.total

    @property
    def left_out(self) -> int:
        return self.total - len(self.findings) - len(self.votes) - len(self.table.rows if self.table else ())


@dataclass(frozen=True, slots=True, kw_only=True)
class Outline:
    subject: str
    period: str
    headline: str
    filters: str
    counts: dict[Verdict, int]
    sections: list[Section]
    absent: str  # names what the record has none of


def outline_of(
    report: Report, style: Style, *, most: int | None = None, most_contradictions: int | None = None
) -> Outline:
    """`most` caps each section; `most_contradictions` gives that section a cap of its own."""
    several = len(report.channels) > 1
    sections = []
    ranked = wording.ranked(report.findings)
    for verdict in (*wording.VERDICTS, None):
        findings = [finding for finding in ranked if finding.verdict is verdict]
        cap = most_contradictions or most if verdict is Verdict.CONTRADICTED else most
        title = f"{verdict.capitalize()} claims" if verdict else "Claims without a verdict"
        cards = [_finding_card(finding, style, several) for finding in findings[:cap]]
        sections += [Section(title=title, total=len(findings), verdict=verdict, findings=cards)] * bool(findings)

    votes = [(clean(part.channel.label), vote) for part in report.channels for vote in part.summary.votes]
    vote_cards = [_vote_card(vote, label * several, style) for label, vote in votes[:most]]
    record = [Section(title="Votes", total=len(votes), votes=vote_cards), *_tables(tables.RECORD, report, style, most)]
    sections += [section for section in (*record, *_tables(tables.SOURCES, report, style, most)) if section.total]
    absent = [section.title.lower().replace("attendance", "meetings") for section in record if not section.total]
    absent = [title for title in absent if title != "minutes"]
    return Outline(
        subject=wording.subject(report),
        period=wording.period(report, style.zone),
        headline=wording.headline(report),
        filters=wording.filter_note(report, style.zone),
        counts={verdict: report.totals.of(verdict) for verdict in wording.VERDICTS},
        sections=sections,
        absent=f"There are no {wording.either(absent)} to report." if absent else "",
    )


def _tables(
    makers: Sequence[Callable[[Report, Style], Table]], report: Report, style: Style, most: int | None
) -> Iterator[Section]:
    for make in makers:
        table = make(report, style)
        shown = replace(table, rows=table.rows[:most]).without_empty_columns()
        yield Section(title=table.title, total=len(table.rows), table=shown)


def _quote(evidence: Evidence, style: Style) -> Quote:
    return Quote(clean(evidence.sender), source_cell(evidence, style), clean(evidence.quote), evidence.is_verbatim)


def _finding_card(finding: Finding, style: Style, several: bool) -> FindingCard:
    place = moment_cell(finding.at, style, url=finding.url, message_id=finding.message_id)
    return FindingCard(
        id=clean(finding.id),
        verdict=finding.verdict,
        word=wording.verdict_word(finding),
        severity=wording.severity_word(finding),
        kind=wording.kind_word(finding.kind),
        claim=Quote(clean(finding.sender), place, clean(finding.claim)),
        channel=clean(finding.channel) * several,
        explanation=clean(finding.explanation),
        evidence=[_quote(item, style) for item in finding.evidence],
    )


def _vote_card(vote: VoteSummary, channel: str, style: Style) -> VoteCard:
    voters: dict[str, list[Cell]] = {}
    for ballot in sorted(vote.ballots, key=lambda ballot: ballot.doubt is not None):
        name = ballot.source.sender + (f" (in doubt: {ballot.doubt})" if ballot.doubt else "")
        voters.setdefault(ballot.option, []).append(Cell(clean(name), url=wording.web_link(ballot.source.url)))
    tallies = [
        Tally(option=clean(row.option), certain=row.certain, possible=row.possible, voters=voters.pop(row.option, []))
        for row in vote.options
    ]
    # What is left are ballots that fit no one option, such as unclear ones.
    tallies += [
        Tally(option=clean(name), certain=0, possible=len(cells), voters=cells) for name, cells in voters.items()
    ]
    caveats = {
        "Nobody voted.": not vote.ballots,
        "A range runs from the certain ballots to all that may count.": any(
            row.possible > row.certain for row in tallies
        ),
        wording.HIDDEN_BALLOTS: not vote.whole,
    }
    caveat = " ".join(text for text, applies in caveats.items() if applies)
    return VoteCard(call=_quote(vote.call, style), channel=channel, tallies=tallies, caveat=caveat)


def byline(quote: Quote, channel: str = "") -> list[Cell]:
    """Who said it, where and when: the parts that there are."""
    return [cell for cell in (Cell(quote.sender), Cell(channel), quote.place) if cell.text]


def left_out_note(section: Section) -> str:
    return f"{section.left_out:,} more are not shown here; the .xlsx and JSON reports list them all."
