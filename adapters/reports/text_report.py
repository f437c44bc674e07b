"""The report for a terminal, or as a plain text file."""

import textwrap
from collections.abc import Iterator

from adapters.reports import wording
from adapters.reports.cells import Table
from adapters.reports.outline import FindingCard, Section, VoteCard, byline, outline_of
from adapters.reports.style import Style
from core.findings import Verdict
from core.report import Report

_BOLD, _DIM = "1", "2"
_COLOURS = {Verdict.CONTRADICTED: "1;31", Verdict.DISPUTED: "1;33", Verdict.SUPPORTED: "1;32"}
_MOST, _MOST_CONTRADICTIONS, _MOST_QUOTES = 5, 20, 8
_LONGEST_BAR = 20
_NARROWEST_COLUMN = 18


def render(report: Report, style: Style) -> str:
    return "".join(f"{line}\n" for line in _Page(style).lines(report))


class _Page:
    def __init__(self, style: Style) -> None:
        self._style = style

    def lines(self, report: Report) -> Iterator[str]:
        most, reds = (_MOST, _MOST_CONTRADICTIONS) if self._style.brief else (None, None)
        outline = outline_of(report, self._style, most=most, most_contradictions=reds)
        yield from self._wrapped(f"{wording.TITLE}: {outline.subject}", code=_BOLD)
        yield from self._wrapped(outline.period, code=_DIM)
        yield from self._wrapped(outline.filters, code=_DIM)
        yield ""
        yield from self._wrapped(outline.headline)
        if report.totals.claims:
            counts = outline.counts.items()
            yield "  ".join(self._paint(f"{n:,} {word}", _COLOURS.get(word, "") if n else _DIM) for word, n in counts)
        for section in outline.sections:
            yield from self._section(section)
        yield ""
        yield from self._wrapped(outline.absent, code=_DIM)
        yield from self._wrapped(wording.NOTE, code=_DIM)

    def _section(self, section: Section) -> Iterator[str]:
        yield ""
        yield self._paint(f"{section.title} ({section.count:,})", _BOLD)
        for finding in section.findings:
            yield from self._finding(finding)
        for vote in section.votes:
            yield from self._vote(vote)
        if section.table:
            yield from self._table(section.table)
        if section.left_out:
            yield self._paint(f"  … and {section.left_out:,} more; add --all, or --output report.html", _DIM)

    def _finding(self, card: FindingCard) -> Iterator[str]:
        label = card.word.upper() + (f" ({card.severity})" if card.severity else "")
        said = ", ".join(cell.text for cell in byline(card.claim, card.channel))
        yield ""
        yield f"  {self._paint(label, _COLOURS.get(card.verdict or Verdict.UNVERIFIABLE, _BOLD))}  {said}"
        yield from self._wrapped(card.claim.shown, 4, _BOLD)
        yield from self._wrapped(card.explanation, 4)
        yield from self._link(card.claim.place.url, 4)
        # In a terminal, only what needs attention is worth its evidence.
        most = None if not self._style.brief else _MOST_QUOTES * (card.verdict is not Verdict.SUPPORTED)
        for quote in card.evidence[:most]:
            said = ", ".join(cell.text for cell in byline(quote))
            yield from self._wrapped(f"- {said}: {quote.shown}", 4, hanging=2)
            yield from self._link(quote.place.url, 6)
        if most and len(card.evidence) > most:
            yield self._paint(f"    … and {len(card.evidence) - most:,} more; add --all", _DIM)

    def _vote(self, card: VoteCard) -> Iterator[str]:
        yield ""
        said = ", ".join(cell.text for cell in byline(card.call, card.channel))
        yield from self._wrapped(f"{said}: {card.call.shown}", 2)
        scale = min(1, _LONGEST_BAR / max((tally.possible or 1 for tally in card.tallies), default=1))
        width = min(30, max((len(tally.option) for tally in card.tallies), default=0))
        for tally in card.tallies:
            bar = "█" * round(tally.certain * scale) + "░" * round((tally.possible - tally.certain) * scale)
            voters = ", ".join(voter.text for voter in tally.voters)
            yield from self._wrapped(f"{tally.option:<{width}}  {bar} {tally.count}  {voters}", 4, hanging=width + 2)
        yield from self._wrapped(card.caveat, 4, _DIM)

    def _table(self, table: Table) -> Iterator[str]:
        rows = [table.columns, *(tuple(cell.text for cell in row) for row in table.rows)]
        widths = [min(self._style.width, max(map(len, column))) for column in zip(*rows, strict=True)]
        while sum(widths) + 2 * len(widths) > self._style.width and max(widths) > _NARROWEST_COLUMN:
            widths[widths.index(max(widths))] -= 1
        for row in rows:
            cells = [
                [text] if len(text) <= width else textwrap.wrap(text, width)
                for text, width in zip(row, widths, strict=True)
            ]
            for depth in range(max(map(len, cells))):
                pieces = (
                    "".join(cell[depth : depth + 1]).ljust(width) for cell, width in zip(cells, widths, strict=True)
                )
                yield self._paint(f"  {'  '.join(pieces)}".rstrip(), _DIM if row is table.columns else "")

    def _link(self, url: str | None, indent: int) -> Iterator[str]:
        if url:
            yield " " * indent + self._paint(url, _DIM)

    def _wrapped(self, text: str, indent: int = 0, code: str = "", *, hanging: int = 0) -> Iterator[str]:
        first, later = " " * indent, " " * (indent + hanging)
        if 0 < len(text) <= self._style.width - indent:
            yield self._paint(first + text.rstrip(), code)
            return
        for line in textwrap.wrap(text, self._style.width, initial_indent=first, subsequent_indent=later):
            yield self._paint(line, code)

    def _paint(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if code and self._style.colour else text
