"""The report for a terminal."""

from adapters.reports import wording
from adapters.reports.style import Style
from core.report import Report


def render(report: Report, style: Style) -> str:
    lines = [wording.headline(report)]
    for finding in wording.ranked(report.findings):
        lines += ["", wording.clean(f"{wording.verdict_word(finding)} {finding.sender}: {finding.claim}")]
        lines.append(wording.clean(finding.explanation))
    return "\n".join([*lines, "", wording.NOTE, ""])
