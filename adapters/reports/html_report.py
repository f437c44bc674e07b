"""The report as one HTML page that needs no script, font or picture from elsewhere."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from adapters.reports import wording
from adapters.reports.outline import byline, left_out_note, outline_of
from adapters.reports.style import Style
from adapters.reports.timeline import MOST_CHANNELS, charts_of
from core.report import Report

_MOST, _MOST_CONTRADICTIONS = 500, 2000


def render(report: Report, style: Style) -> str:
    return _template().render(
        outline=outline_of(report, style, most=_MOST, most_contradictions=_MOST_CONTRADICTIONS),
        charts=charts_of(report, style),
        channels=len(report.channels),
        most_channels=MOST_CHANNELS,
        wording=wording,
        byline=byline,
        left_out_note=left_out_note,
    )


@cache
def _template() -> Template:
    loader = PackageLoader("adapters.reports", "page")
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template("report.html")
