"""`/audit report [since]`, and the parts of it that a digest uses."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from operator import attrgetter
from zoneinfo import ZoneInfo

from adapters.reports.rendering import Format, render
from adapters.reports.style import Style
from adapters.reports.wording import verdict_counts
from adapters.store.state.modes import Mode
from bot.features.reporting import stored_report
from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable
from bot.surfaces.chat.items import urgency
from bot.surfaces.chat.phrasing import section_of_more, verdict_section
from bot.surfaces.chat.times import period_since
from core.chat.cards import Card, Code, File, Line, Moment, Section
from core.chat.items import Listed, bulleted, sources_of, undated
from core.chat.lines import and_more, counted, name_of
from core.chat.minutes import meeting_line
from core.chat.requests import Command
from core.events import Channel
from core.findings import Evidence, Finding, Status, Verdict
from core.report import ChannelReport, Filters, Report, totals_of
from core.summary import Summary

# A report holds its whole period in memory, and somebody is waiting for it.
MOST_MESSAGES = 20_000
_MOST_CONTRADICTIONS = 5
_MOST_LINES = 8
_IN_FULL = " in the full report"


async def report(context: ChatContext, command: Command) -> Shareable:
    channel = command.channel
    zone = await context.clock_of(command)
    since, period = period_since(command.argument or "7d", time.time(), zone)
    start = await context.store.start_within(channel, since, messages=MOST_MESSAGES)
    part, withheld = await open_part(context, channel, Filters(since=start))
    if not (part.summary.messages or part.summary.meetings):
        advice = (" For a longer period: ", Code("/audit report all")) if since else ()
        raise DeclinedError(f"Nothing is on record here for that period ({period}).", *advice)
    shown = contradictions_in(part)[:_MOST_CONTRADICTIONS]
    sections = [
        Section(lines=(*count_lines(part, withheld), *(_cut_short(start) if start > since else ()))),
        *contradiction_sections(part, shown, silent=context.roster.mode(channel) is Mode.SILENT),
        *summary_sections(part.summary),
    ]
    file = None if command.public else await report_file([part], Filters(since=start), zone)
    card = Card(title=f"Report on #{name_of(channel.label)}, {period}", sections=tuple(sections), file=file)
    return Shareable(card, findings=shown, sources=list(_sources(part.summary)))


async def open_part(context: ChatContext, channel: Channel, filters: Filters) -> tuple[ChannelReport, int]:
    """A channel's report less the corrections that are for their authors alone, and how many those are."""

    [part] = (await stored_report(context.store, [channel], filters)).channels

    def is_withheld(finding: Finding) -> bool:
        return finding.verdict in (Verdict.CONTRADICTED, Verdict.DISPUTED) and context.is_private(channel, finding)

    withheld = sum(is_withheld(finding) and finding.status is not Status.WITHDRAWN for finding in part.findings)
    findings = tuple(finding for finding in part.findings if not is_withheld(finding))
    # Someone who has opted out may well have answered.
    mentions = tuple(each for each in part.summary.mentions if context.has_heard(channel, each.person_id))
    return replace(part, findings=findings, summary=replace(part.summary, mentions=mentions)), withheld


async def report_file(parts: Sequence[ChannelReport], filters: Filters, zone: ZoneInfo) -> File:
    content = await asyncio.to_thread(
        render, Report(channels=tuple(parts), filters=filters), Format.HTML, Style(zone=zone)
    )
    subject = re.sub(r"\W+", "-", parts[0].channel.label)[:40] if len(parts) == 1 else "digest"
    return File(name=f"onrecord-{subject}-{datetime.now(zone):%Y-%m-%d}.html", content=content)


def count_lines(part: ChannelReport, withheld: int, *, brief: bool = False) -> tuple[Line, ...]:
    totals = totals_of([part])
    read = f"{counted(totals.messages, 'message')} from {counted(totals.people, 'person', 'people')}"
    claims = counted(totals.claims + withheld, "checkable claim") if totals.claims + withheld else "no checkable claim"
    lines: list[Line] = [(f"{read}." if brief else f"{read}, with {claims}.",)]
    if totals.claims and not brief:
        lines.append((verdict_counts(totals.of),))
    if withheld:
        lines.append(
            (f"Not shown: {counted(withheld, 'correction')} that only the author sees, with ", Code("/audit me"), ".")
        )
    return tuple(lines)


def _cut_short(start: float) -> tuple[Line, ...]:
    limit = f"A report here reads {MOST_MESSAGES:,} messages at most, so this one starts at "
    return ((limit, Moment(start, with_date=True), ". The operator's ", Code("onrecord report"), " has no limit."),)


def contradictions_in(part: ChannelReport) -> list[Finding]:
    """The newest first."""
    return [finding for finding in reversed(part.findings) if finding.is_contradiction]


def contradiction_sections(part: ChannelReport, shown: Sequence[Finding], *, silent: bool) -> list[Section]:
    sections = [verdict_section(finding) for finding in shown]
    if sections and silent:
        sections[0] = replace(sections[0], heading="I am silent here. This is what I would have said:")
    return [*sections, *section_of_more(len(contradictions_in(part)) - len(shown), _IN_FULL)]


def _lists(summary: Summary) -> dict[str, Sequence[Listed]]:
    """In each, what matters most comes first."""
    return {
        "Decisions": sorted(summary.decisions, key=attrgetter("sure"))[::-1],
        "Action items": sorted(summary.actions, key=urgency),
        "Votes": summary.votes[::-1],
        "Unanswered mentions": [each for each in reversed(summary.mentions) if each.waiting],
    }


def summary_sections(summary: Summary) -> Iterator[Section]:
    """The first few of each kind."""
    for heading, items in _lists(summary).items():
        shown = items[:_MOST_LINES]
        lines = [undated(line) for item in shown for line in bulleted(item)[: 1 if heading == "Votes" else None]]
        if lines:
            yield Section(heading=heading, lines=(*lines, *and_more(len(items) - len(shown), _IN_FULL)))
    if meetings := summary.meetings[-_MOST_LINES:]:
        lines = [("• ", *meeting_line(m), f": {counted(len(m.attendees), 'person', 'people')}") for m in meetings]
        yield Section(heading="Meetings", lines=(*lines, *and_more(len(summary.meetings) - len(lines), _IN_FULL)))
    if summary.gaps:
        yield Section(lines=((f"The record of this period has {counted(len(summary.gaps), 'gap')}.",),))


def _sources(summary: Summary) -> Iterator[Evidence]:
    """Whatever the lists above may show."""
    yield from (
        source for items in _lists(summary).values() for item in items[:_MOST_LINES] for source in sources_of(item)
    )
    yield from (attendee.source for meeting in summary.meetings[-_MOST_LINES:] for attendee in meeting.attendees)
