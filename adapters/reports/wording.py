"""The words and colours that every format shares, and the cleaning that keeps users' text harmless."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, tzinfo

from core.chat.lines import counted
from core.events import END_OF_TIME, NO_TIME
from core.findings import WORLD, Finding, Severity, Status, Verdict
from core.report import Report, has_date
from core.text.periods import DAY

TITLE = "OnRecord report"
NOTE = (
    'Red means "contradicted by the cited evidence", not "lie". People misremember, and things happen off the record.'
)

HIDDEN_BALLOTS = "A gap in the record may hide ballots."

# The order in which reports list them: what needs attention comes first.
VERDICTS = (Verdict.CONTRADICTED, Verdict.DISPUTED, Verdict.SUPPORTED, Verdict.UNVERIFIABLE)
MEANINGS = {
    Verdict.CONTRADICTED: "False under every reasonable reading of the evidence",
    Verdict.DISPUTED: "True under some readings only, or partly true",
    Verdict.SUPPORTED: "The evidence bears the claim out",
    Verdict.UNVERIFIABLE: "The evidence at hand cannot settle it",
}
_MARKS = {Verdict.CONTRADICTED: "🔴", Verdict.DISPUTED: "🟡", Verdict.SUPPORTED: "🟢", Verdict.UNVERIFIABLE: "⚪"}
INK, MUTED, RULE, LINK = "1D2939", "5D6878", "DDE1E7", "2457B8"
# Text and background, as RGB. A claim that has no verdict is grey.
_COLOURS = {
    Verdict.CONTRADICTED: ("B42318", "FDE7E4"),
    Verdict.DISPUTED: ("855A00", "FEF3C7"),
    Verdict.SUPPORTED: ("17693A", "DDF4E4"),
    Verdict.UNVERIFIABLE: ("535B66", "EAECF0"),
}
_KINDS = {"vote_target": "Ballot", "presence": "Attendance"}

_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# Control characters, marks that reorder the text around them, and what XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_WEB_ADDRESS = re.compile(r"https?://[!#-;=?-\[\]_a-z~]{1,2000}", re.IGNORECASE | re.ASCII)


def clean(text: object) -> str:
    """Text on one line, with nothing in it that a terminal or a document would act on."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(_ESCAPE.sub("", str(text)).split()))


def web_link(url: str | None) -> str | None:
    return url if url and _WEB_ADDRESS.fullmatch(url) else None


def colours(verdict: Verdict | None) -> tuple[str, str]:
    return _COLOURS[verdict or Verdict.UNVERIFIABLE]


def mark(verdict: Verdict | None) -> str:
    return _MARKS[verdict or Verdict.UNVERIFIABLE]


def verdict_counts(count: Callable[[Verdict], int]) -> str:
    return "   ".join(f"{mark(verdict)} {count(verdict):,} {verdict}" for verdict in VERDICTS)


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Rows as lines of text, in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def either(names: list[str]) -> str:
    return " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def verdict_word(finding: Finding) -> str:
    if finding.verdict is None:
        return "Pending" if finding.status is Status.PENDING else "Not checked"
    return finding.verdict.capitalize()


def severity_word(finding: Finding) -> str:
    return "" if finding.severity is Severity.INFO else finding.severity.value


def kind_word(kind: str) -> str:
    return _KINDS.get(kind) or clean(kind).replace("_", " ").capitalize()


def ranked(findings: tuple[Finding, ...]) -> list[Finding]:
    """Contradictions first, the gravest on top; otherwise in the order in which they were said."""
    places = {verdict: place for place, verdict in enumerate((*VERDICTS, None))}
    severities = {severity: -severity.rank for severity in Severity}
    return sorted(findings, key=lambda finding: (places[finding.verdict], severities[finding.severity]))


def when(at: float | None, zone: tzinfo) -> str:
    """A moment; only the clock's time where the transcript has no date, and nothing where it has no time."""
    if at is None or at <= NO_TIME or at >= END_OF_TIME - DAY:
        return ""
    if has_date(at):
        moment = datetime.fromtimestamp(at, zone)
        return f"{moment.day} {moment:%b %Y, %H:%M}"
    day, seconds = divmod(int(at), DAY)
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}".removesuffix(":00")
    return f"day {day + 1}, {clock}" if day else clock


def stretch(start: float, end: float | None, zone: tzinfo) -> str:
    first, last = when(start, zone), when(end, zone)
    if not first:
        return last and f"until {last}"
    if not last or first == last:
        return first
    day, _, clock = last.rpartition(", ")
    return f"{first} to {clock if day and first.startswith(day) else last}"


def period(report: Report, zone: tzinfo) -> str:
    times = [at for part in report.channels for at in (part.first, part.last) if has_date(at)]
    return f"{stretch(min(times), max(times), zone)} ({zone})" if times else ""


def subject(report: Report) -> str:
    """Which channels the report is about."""
    labels = [clean(part.channel.label) for part in report.channels]
    return ", ".join(labels) if 0 < len(labels) <= 4 else counted(len(labels), "channel")


def headline(report: Report) -> str:
    return " ".join([_found(report), *map(clean, report.notes)])


def _found(report: Report) -> str:
    totals = report.totals
    read = f"{counted(totals.messages, 'message')} from {counted(totals.people, 'person', 'people')}"
    if not totals.claims:
        return f"No checkable claims were found in {read}."
    verb = "is" if totals.contradicted <= 1 else "are"
    found = f"{totals.contradicted:,}" if totals.contradicted else "None"
    witness = "the record or the web" if any(each.kind == WORLD for each in report.findings) else "the record"
    return f"{found} of {counted(totals.claims, 'claim')} in {read} {verb} contradicted by {witness}."


def filter_note(report: Report, zone: tzinfo) -> str:
    filters = report.filters
    since, until = when(filters.since, zone), when(filters.until, zone)
    parts = [
        since and f"from {since}",
        until and f"until {until}",
        filters.channels and f"in {clean(', '.join(filters.channels))}",
        filters.verdicts and f"listing only {' and '.join(filters.verdicts)} claims",
    ]
    return f"Filtered: {'; '.join(str(part) for part in parts if part)}." if any(parts) else ""
