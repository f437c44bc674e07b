"""The report as Markdown. It has no colour, so each verdict gets a coloured dot."""

import re
from collections.abc import Iterable, Iterator

from adapters.reports import wording
from adapters.reports.cells import Cell
from adapters.reports.outline import FindingCard, Section, VoteCard, byline, outline_of
from adapters.reports.style import Style
from core.report import Report

_MARKUP = re.compile(r"[\\`*_\[\]|~$#]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
# Entities, because some renderers honour no backslash before HTML.
_HTML = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def render(report: Report, style: Style) -> str:
    outline = outline_of(report, style)
    counts = (
        (f"{wording.mark(word)} {word.capitalize()}", f"{count:,}", wording.MEANINGS[word])
        for word, count in outline.counts.items()
    )
    blocks = [
        f"# {wording.TITLE}: {_text(outline.subject)}",
        _text(outline.period),
        _text(outline.filters),
        f"**{outline.headline}**",
        _table(("Verdict", "Claims", "Meaning"), counts),
        f"> {wording.NOTE}",
        *(block for section in outline.sections for block in _section(section)),
        outline.absent,
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(section: Section) -> Iterator[str]:
    yield f"## {section.title} ({section.count:,})"
    for finding in section.findings:
        yield from _finding(finding)
    for vote in section.votes:
        yield from _vote(vote)
    if section.table:
        yield _table(section.table.columns, (map(_cell, row) for row in section.table.rows))


def _finding(card: FindingCard) -> Iterator[str]:
    severity = f" ({card.severity})" if card.severity else ""
    yield f"### {wording.mark(card.verdict)} {card.word}{severity}: “{_text(card.claim.text)}”"
    yield _cells(byline(card.claim, card.channel))
    yield _text(card.explanation)
    yield "\n".join(f"- {_cells(byline(quote))}: {_text(quote.shown)}" for quote in card.evidence)


def _vote(card: VoteCard) -> Iterator[str]:
    yield f"### “{_text(card.call.text)}”"
    yield _cells(byline(card.call, card.channel))
    if card.tallies:
        rows = ((_text(tally.option), tally.count, _cells(tally.voters)) for tally in card.tallies)
        yield _table(("Option", "Votes", "Ballots"), rows)
    yield card.caveat


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text).translate(_HTML)


def _cell(cell: Cell) -> str:
    if not cell.url:
        return _text(cell.text)
    return f"[{_text(cell.text)}]({cell.url.replace('(', '%28').replace(')', '%29')})"


def _cells(cells: Iterable[Cell]) -> str:
    return ", ".join(map(_cell, cells))


def _table(columns: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (columns, ["---"] * len(columns), *rows))
