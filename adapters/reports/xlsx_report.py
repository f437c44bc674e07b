"""The report as a workbook: a summary, then a sheet to sort and filter for each part."""

import io
import math
from datetime import datetime
from typing import Any

from xlsxwriter import Workbook  # type: ignore[import-untyped]

from adapters.reports import tables, wording
from adapters.reports.cells import Cell, Table
from adapters.reports.outline import Outline, outline_of
from adapters.reports.style import Style
from core.findings import Verdict
from core.report import Report

# Excel's own limits.
_MOST_ROWS, _MOST_LINKS, _LONGEST_TEXT, _TALLEST_ROW = 1_048_575, 65_000, 32_767, 409
_WIDEST_COLUMN = 52
_LINE_HEIGHT = 15
_SHEETS = (tables.findings, tables.evidence, tables.tallies, tables.ballots, *tables.RECORD, *tables.SOURCES)


def render(report: Report, style: Style) -> bytes:
    file = io.BytesIO()
    # Text is only ever written with write_string, and these are the second lock on that door.
    with Workbook(file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as workbook:
        book = _Book(workbook)
        book.add_summary(report, outline_of(report, style, most=0))
        for make in _SHEETS:
            if (table := make(report, style)).rows:
                book.add_table(table.without_empty_columns())
    return file.getvalue()


class _Book:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._formats: dict[tuple[tuple[str, object], ...], Any] = {}

    def add_summary(self, report: Report, outline: Outline) -> None:
        title = f"{wording.TITLE}: {outline.subject}"
        self._workbook.set_properties({"title": title[:255], "author": "OnRecord"})
        sheet = self._sheet("Summary")
        sheet.set_column(0, 0, 24)
        sheet.set_column(1, 1, 11)
        sheet.set_column(2, 2, 72)
        sheet.write_string(0, 0, title, self._format(bold=True, font_size=18, font_color=f"#{wording.INK}"))
        sheet.write_string(
            1, 0, f"{outline.period} {outline.filters}".strip(), self._format(font_color=f"#{wording.MUTED}")
        )
        sheet.write_string(3, 0, outline.headline, self._format(bold=True, font_size=12))
        counts: list[tuple[Cell, ...]] = [
            (Cell(word.capitalize(), verdict=word), Cell("", value=count), Cell(wording.MEANINGS[word]))
            for word, count in outline.counts.items()
        ]
        self._write(sheet, 5, Table("", ("Verdict", "Claims", "Meaning"), counts))
        sheet.write_string(11, 0, wording.NOTE, self._format(italic=True, font_color=f"#{wording.MUTED}"))
        held = [("Messages", report.totals.messages), ("People", report.totals.people)]
        held += [(part.title, part.count) for part in outline.sections if not part.verdict]
        rows: list[tuple[Cell, ...]] = [(Cell(name), Cell("", value=count)) for name, count in held]
        self._write(sheet, 13, Table("", ("On record", "Count"), rows))
        sheet.write_string(15 + len(rows), 0, outline.absent, self._format(font_color=f"#{wording.MUTED}"))

    def add_table(self, table: Table) -> None:
        sheet = self._sheet(table.title)
        if len(table.rows) > _MOST_ROWS:
            note = Cell(f"{len(table.rows) - _MOST_ROWS + 1:,} more rows do not fit; the JSON report has them all.")
            table = Table(table.title, table.columns, [*table.rows[: _MOST_ROWS - 1], (note,)])
        widths = [
            min(_WIDEST_COLUMN, max(len(name) + 5, *(len(row[place].text) + 3 for row in table.rows[:500])))
            for place, name in enumerate(table.columns)
        ]
        for place, width in enumerate(widths):
            sheet.set_column(place, place, width)
        self._write(sheet, 0, table)
        # Excel fits a row to its text only when someone edits it, and previews never do.
        for number, row in enumerate(table.rows, 1):
            lines = max(math.ceil(len(cell.text) / (width - 2)) for cell, width in zip(row, widths, strict=False))
            sheet.set_row(number, min(_TALLEST_ROW, _LINE_HEIGHT * max(1, lines) + 4))
        sheet.autofilter(0, 0, len(table.rows), len(table.columns) - 1)
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)

    def _sheet(self, name: str) -> Any:
        sheet = self._workbook.add_worksheet(name)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&L&A&RPage &P of &N")
        return sheet

    def _write(self, sheet: Any, top: int, table: Table) -> None:
        heading = self._format(bold=True, font_color="#FFFFFF", bg_color=f"#{wording.INK}", valign="vcenter")
        sheet.set_row(top, 22)
        for place, name in enumerate(table.columns):
            sheet.write_string(top, place, name, heading)
        for number, row in enumerate(table.rows, top + 1):
            for place, cell in enumerate(row):
                self._write_cell(sheet, number, place, cell, linked=bool(cell.url) and number <= _MOST_LINKS)

    def _write_cell(self, sheet: Any, row: int, column: int, cell: Cell, *, linked: bool) -> None:
        look: dict[str, object] = {"valign": "top", "align": "left", "text_wrap": True, "bottom": 1}
        look |= {"bottom_color": f"#{wording.RULE}", **_verdict_look(cell.verdict)}
        if linked:
            look |= {"font_color": f"#{wording.LINK}", "underline": 1}
            # What is written to the cell next replaces its text, and keeps the link.
            sheet.write_url(row, column, cell.url)
        if isinstance(cell.value, datetime):
            sheet.write_datetime(row, column, cell.value, self._format(**look, num_format="d mmm yyyy, hh:mm"))
        elif cell.value is not None and abs(cell.value) < 10**15:
            sheet.write_number(row, column, cell.value, self._format(**look, num_format="#,##0"))
        else:
            sheet.write_string(row, column, _as_text(cell.text[: _LONGEST_TEXT - 1]), self._format(**look))

    def _format(self, **look: object) -> Any:
        key = tuple(look.items())
        if key not in self._formats:
            self._formats[key] = self._workbook.add_format(look)
        return self._formats[key]


def _as_text(text: str) -> str:
    # XlsxWriter takes a string between these tags for its own rich text, and would write it out as XML.
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def _verdict_look(verdict: Verdict | None) -> dict[str, object]:
    ink, fill = wording.colours(verdict)
    return {"bold": True, "font_color": f"#{ink}", "bg_color": f"#{fill}"} if verdict else {}
