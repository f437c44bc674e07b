"""The findings as CSV, one to a row, under the JSON's names."""

import csv
import io

from adapters.reports.json_report import finding_json
from adapters.reports.style import Style
from adapters.reports.wording import clean
from core.findings import Evidence
from core.report import Report

_COLUMNS = (
    *("id", "channel", "message_id", "timestamp", "sender", "claim", "kind", "status", "verdict", "severity"),
    *("claimed", "actual", "explanation", "url", "evidence"),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def render(report: Report, style: Style) -> str:
    text = io.StringIO()
    # Quoted, so that a spreadsheet that splits on semicolons finds no formula in the middle of a cell.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    text.write(",".join(_COLUMNS) + "\r\n")
    for finding in report.findings:
        row = finding_json(finding) | {"evidence": " | ".join(map(_cited, finding.evidence))}
        writer.writerow(_cell(row[column]) for column in _COLUMNS)
    # Without the mark, Excel reads UTF-8 as Windows-1252.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def _cited(evidence: Evidence) -> str:
    return f"{evidence.sender}: {evidence.quote}" + (f" ({evidence.url})" if evidence.url else "")


def _cell(value: object) -> int | str:
    if isinstance(value, int):
        return value
    text = "" if value is None else clean(value)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
