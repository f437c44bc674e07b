"""The report as a Word document."""

import io
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import cast

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Mm, Pt, RGBColor
from docx.styles.style import ParagraphStyle
from docx.text.paragraph import Paragraph

from adapters.reports import word_markup, wording
from adapters.reports.cells import Cell
from adapters.reports.outline import FindingCard, Outline, Section, VoteCard, byline, left_out_note, outline_of
from adapters.reports.style import Style
from core.findings import Verdict
from core.report import Report

_MOST, _MOST_CONTRADICTIONS = 100, 500
_TEXT_WIDTH, _LETTER, _PADDING = 170, 1.7, 4.5  # mm, on A4
_HEADING_FILL = "F2F4F7"


def render(report: Report, style: Style) -> bytes:
    return _Writer().write(outline_of(report, style, most=_MOST, most_contradictions=_MOST_CONTRADICTIONS))


class _Writer:
    def __init__(self) -> None:
        self._document = Document()
        self._links = 0
        self._style_ids: dict[str, str] = {}
        page = self._document.sections[0]
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
        self._define("Normal", 10.5, after=6)
        self._define("Title", 24, bold=True, after=2)
        self._define("Heading 1", 15, bold=True, before=20, after=4)
        self._define("Heading 2", 11.5, bold=True, before=12, after=1)
        self._define("Headline", 13, bold=True, before=12, after=10)
        self._define("Aside", 9.5, colour=wording.MUTED, after=4)
        self._define("Table Text", 9.5, before=3, after=3)
        self._define("Footer", 8.5, colour=wording.MUTED)
        for verdict in wording.VERDICTS:
            evidence = self._define(f"Evidence {verdict}", 9.5, after=2)
            evidence.paragraph_format.left_indent = Mm(4)
            word_markup.rule_on_the_left(evidence, wording.colours(verdict)[0])

    def write(self, outline: Outline) -> bytes:
        properties = self._document.core_properties
        properties.title = f"{wording.TITLE}: {outline.subject}"[:255]
        properties.author = properties.last_modified_by = "OnRecord"
        properties.created = properties.modified = datetime.now(UTC)
        properties.comments = ""
        footer = self._document.sections[0].footer.paragraphs[0]
        footer.add_run(f"{wording.TITLE}  ·  page ")
        word_markup.add_page_number(footer)

        self._paragraph("Title", wording.TITLE)
        self._paragraph("Aside", "  ·  ".join(filter(None, (outline.subject, outline.period, outline.filters))))
        self._paragraph("Headline", outline.headline)
        counts = [
            ([Cell(word.capitalize(), verdict=word)], [Cell(f"{count:,}")], [Cell(wording.MEANINGS[word])])
            for word, count in outline.counts.items()
        ]
        self._table(("Verdict", "Claims", "Meaning"), counts)
        self._paragraph("Aside", f"{wording.NOTE} {outline.absent}").paragraph_format.space_before = Pt(8)
        for section in outline.sections:
            self._section(section)
        file = io.BytesIO()
        self._document.save(file)
        return file.getvalue()

    def _section(self, section: Section) -> None:
        self._paragraph("Heading 1", f"{section.title} ({section.count:,})")
        for finding in section.findings:
            self._finding(finding)
        for vote in section.votes:
            self._vote(vote)
        if section.table:
            self._table(section.table.columns, [[[cell] for cell in row] for row in section.table.rows])
        if section.left_out:
            self._paragraph("Aside", left_out_note(section)).paragraph_format.space_before = Pt(8)

    def _finding(self, card: FindingCard) -> None:
        ink, fill = wording.colours(card.verdict)
        heading = self._paragraph("Heading 2")
        label = heading.add_run(f"\xa0{card.word}\xa0")
        label.font.color.rgb = RGBColor.from_string(ink)
        word_markup.shade_run(label, fill)
        heading.add_run(f"  “{card.claim.text}”")
        severity = [Cell(f"severity: {card.severity}")] if card.severity else []
        self._byline([*byline(card.claim, card.channel), *severity])
        self._paragraph("Normal", card.explanation).paragraph_format.keep_with_next = bool(card.evidence)
        for quote in card.evidence:
            paragraph = self._paragraph(f"Evidence {card.verdict or Verdict.UNVERIFIABLE}")
            self._cells(paragraph, byline(quote))
            paragraph.runs[0].bold = True
            paragraph.add_run(f": {quote.shown}")

    def _vote(self, card: VoteCard) -> None:
        self._paragraph("Heading 2", f"“{card.call.text}”")
        self._byline(byline(card.call, card.channel))
        if card.tallies:
            rows = [([Cell(tally.option)], [Cell(tally.count)], tally.voters) for tally in card.tallies]
            self._table(("Option", "Votes", "Ballots"), rows, shares=(4, 2, 11))
        if card.caveat:
            self._paragraph("Aside", card.caveat)

    def _byline(self, cells: Iterable[Cell]) -> None:
        paragraph = self._paragraph("Aside")
        paragraph.paragraph_format.keep_with_next = True
        self._cells(paragraph, cells, "  ·  ")

    def _table(
        self, columns: Sequence[str], rows: Sequence[Sequence[list[Cell]]], shares: Sequence[float] = ()
    ) -> None:
        lines = [[[Cell(name)] for name in columns], *rows]
        shares = shares or _widths(zip(*lines, strict=True))
        table = self._document.add_table(0, len(columns))
        table.autofit = False
        word_markup.rule_between_rows(table, wording.RULE)
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Mm(_TEXT_WIDTH * share / sum(shares))
        for number, line in enumerate(lines):
            row = table.add_row()
            word_markup.keep_whole(row, heading=not number)
            for box, cells in zip(row.cells, line, strict=True):
                paragraph = self._styled(box.paragraphs[0], "Table Text")
                paragraph.paragraph_format.keep_with_next = number < min(3, len(rows))
                self._cells(paragraph, cells)
                verdict = cells[0].verdict if cells else None
                if verdict or not number:
                    ink, fill = wording.colours(verdict) if verdict else (wording.INK, _HEADING_FILL)
                    paragraph.runs[0].bold = True
                    paragraph.runs[0].font.color.rgb = RGBColor.from_string(ink)
                    word_markup.shade_cell(box, fill)

    def _cells(self, paragraph: Paragraph, cells: Iterable[Cell], between: str = ", ") -> None:
        for place, cell in enumerate(cells):
            if place:
                paragraph.add_run(between)
            run = paragraph.add_run(cell.text)
            if cell.url:
                self._links += 1
                run.font.color.rgb = RGBColor.from_string(wording.LINK)
                run.font.underline = True
                word_markup.link(paragraph, run, cell.url, self._links)

    def _paragraph(self, style: str, text: str = "") -> Paragraph:
        return self._styled(self._document.add_paragraph(text), style)

    def _styled(self, paragraph: Paragraph, style: str) -> Paragraph:
        # Setting a style by name searches all of the template's, which takes longer than the rest together.
        paragraph._p.style = self._style_ids[style]
        return paragraph

    def _define(
        self, name: str, size: float, *, bold: bool = False, colour: str = wording.INK, before: int = 0, after: int = 0
    ) -> ParagraphStyle:
        styles = self._document.styles
        style = cast(
            ParagraphStyle, styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        )
        word_markup.drop_theme(style)
        style.font.name, style.font.size, style.font.bold = "Calibri", Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
        self._style_ids[name] = style.style_id
        return style


def _widths(columns: Iterable[Iterable[list[Cell]]]) -> list[float]:
    """Each column gets room for its longest word, and the rest of the page goes to those with long text."""
    needs, wants = [], []
    for column in columns:
        texts = [cell.text for cells in column for cell in cells]
        needs.append(_PADDING + _LETTER * min(20, max(len(word) for text in texts for word in text.split())))
        wants.append(_PADDING + _LETTER * min(45, max(map(len, texts))))
    if sum(wants) <= _TEXT_WIDTH or sum(needs) >= _TEXT_WIDTH:
        return wants if sum(wants) <= _TEXT_WIDTH else needs
    share = (_TEXT_WIDTH - sum(needs)) / (sum(wants) - sum(needs))
    return [need + (want - need) * share for need, want in zip(needs, wants, strict=True)]
