"""Lay out the HTML page's timeline: a chart for each channel, with a lane for each verdict."""

from collections.abc import Iterable
from dataclasses import dataclass

from adapters.reports import wording
from adapters.reports.style import Style
from adapters.reports.wording import clean
from core.findings import Verdict
from core.report import ChannelReport, Report, totals_of

MOST_CHANNELS = 8
_STEPS = 200  # marks that fall on the same step would hide each other


@dataclass(frozen=True, slots=True)
class Mark:
    percent: float
    title: str
    finding_id: str = ""


@dataclass(frozen=True, slots=True)
class Lane:
    name: str
    look: str
    marks: list[Mark]


@dataclass(frozen=True, slots=True, kw_only=True)
class Chart:
    channel: str
    lanes: list[Lane]
    activity: list[tuple[int, float]]  # a slice's messages, and its bar's height in percent
    start: str
    end: str


def charts_of(report: Report, style: Style) -> list[Chart]:
    """Of the channels with the most contradictions, then the most messages."""
    totals = [(totals_of([part]), part) for part in report.channels if part.summary.messages > 1]
    totals.sort(key=lambda entry: (-entry[0].contradicted, -entry[0].messages))
    charts = (_chart(part, report, style) for _, part in totals[:MOST_CHANNELS])
    return [chart for chart in charts if chart.lanes or chart.activity]


def _chart(part: ChannelReport, report: Report, style: Style) -> Chart:
    timeline, summary = part.timeline, part.summary

    def lane(name: str, look: str, items: Iterable[tuple[str | None, str, str]]) -> Lane:
        marks: dict[int, Mark] = {}
        for message_id, title, finding_id in items:
            if (place := timeline.places.get(message_id or "")) is not None and 0 <= place <= 1:
                marks.setdefault(round(place * _STEPS), Mark(round(100 * place, 1), clean(title), finding_id))
        return Lane(name, look, list(marks.values()))

    def claims(verdict: Verdict) -> Lane:
        shown = (item for item in part.findings if item.verdict is verdict and report.filters.shows(item))
        items = ((item.message_id, f"{item.sender}: {item.claim}", item.id) for item in shown if not item.withdrawal)
        return lane(verdict.capitalize(), verdict, items)

    lanes = [
        *map(claims, wording.VERDICTS),
        lane("Votes", "event", ((vote.call.message_id, vote.call.quote, "") for vote in summary.votes)),
        lane("Decisions", "event", ((item.source.message_id, item.source.quote, "") for item in summary.decisions)),
    ]
    busiest = max(timeline.activity, default=1)
    return Chart(
        channel=clean(part.channel.label),
        lanes=[lane for lane in lanes if lane.marks],
        activity=[(count, round(100 * count / busiest, 1)) for count in timeline.activity],
        start=(timeline.by_time and wording.when(part.first, style.zone)) or "first message",
        end=(timeline.by_time and wording.when(part.last, style.zone)) or "last message",
    )
