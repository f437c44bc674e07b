"""Tables of cleaned text, with the links, numbers and dates behind it."""

from dataclasses import dataclass, replace
from datetime import datetime

from adapters.reports.style import Style
from adapters.reports.wording import clean, web_link, when
from core.findings import Evidence, Verdict
from core.report import has_date


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    url: str | None = None
    value: int | datetime | None = None  # for a spreadsheet to sort and sum
    verdict: Verdict | None = None


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    stands_for: int = 0  # how many things the rows count, where each counts several

    def without_empty_columns(self) -> "Table":
        kept = [place for place in range(len(self.columns)) if any(row[place].text for row in self.rows)]
        rows = [tuple(row[place] for place in kept) for row in self.rows]
        return replace(self, columns=tuple(self.columns[place] for place in kept), rows=rows)


def text_cell(text: object) -> Cell:
    return Cell("" if text is None else clean(text))


def value_cell(value: int | str | None) -> Cell:
    return Cell(f"{value:,}", value=value) if isinstance(value, int) else text_cell(value)


def moment_cell(at: float | None, style: Style, *, url: str | None = None, message_id: str | None = None) -> Cell:
    """When something was said, linked to it; the message's number where the transcript has no times."""
    text = when(at, style.zone)
    value = datetime.fromtimestamp(at, style.zone).replace(tzinfo=None) if text and at and has_date(at) else None
    return Cell(text or (f"message {clean(message_id)}" if message_id else ""), web_link(url), value)


def source_cell(evidence: Evidence, style: Style) -> Cell:
    return moment_cell(evidence.at, style, url=evidence.url, message_id=evidence.message_id)
