"""Send the digests that are due."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from adapters.store.state.digests import Subscription
from adapters.store.state.modes import Mode
from adapters.store.state.preferences import Member
from bot.config.logs import describe
from bot.features.lists import actions_in
from bot.surfaces.chat.context import ChatContext
from bot.surfaces.chat.items import button, urgency
from bot.surfaces.chat.phrasing import section_of_more
from bot.surfaces.chat.report import (
    MOST_MESSAGES,
    contradiction_sections,
    contradictions_in,
    count_lines,
    open_part,
    report_file,
    summary_sections,
)
from bot.surfaces.chat.times import next_due
from core.chat.cards import Card, Code, Line, Moment, Section, Strong
from core.chat.items import bulleted, lines_of
from core.chat.lines import and_more, name_of
from core.events import Channel
from core.report import ChannelReport, Filters
from core.summary import ActionSummary
from core.text.periods import DAY

logger = logging.getLogger(__name__)

_MOST_CHANNELS = 6
_MOST_CONTRADICTIONS = 2
_MOST_OWN = 5
_LONGEST_PERIOD = 31 * DAY


async def send_due_digests(context: ChatContext, now: float) -> None:
    """However long the bot was away, each person gets one."""
    for subscription in await context.store.digests.due(now):
        member = subscription.member
        if context.is_ready(member.platform, context.channels_of(member)):
            try:
                await _send(context, subscription, now)
            except Exception as error:
                logger.warning("a digest for %s was not sent (%s)", member.person_id, describe(error))


async def _send(context: ChatContext, subscription: Subscription, now: float) -> None:
    card = await _compose(context, subscription, now)
    member, digests = subscription.member, context.store.digests
    # A direct message cannot be looked up, so it counts as sent before it is: never twice, at worst not at all.
    spent = replace(subscription, due_at=next_due(subscription.schedule, now))
    if await digests.move_on(subscription, spent):
        await context.platforms[member.platform].send_direct(member.workspace, member.person_id, card)
        # Short of this, the next digest covers this one's period too.
        await digests.move_on(spent, replace(spent, covered_until=now))


async def _compose(context: ChatContext, subscription: Subscription, now: float) -> Card:
    member = subscription.member
    filters = Filters(since=max(subscription.covered_until, now - _LONGEST_PERIOD), until=now)
    active: list[tuple[ChannelReport, int]] = []
    cut_at: dict[Channel, float] = {}
    tasks: list[tuple[Channel, ActionSummary]] = []
    for channel in context.channels_of(member):
        if await context.platforms[member.platform].can_read(channel, member.person_id):
            start = await context.store.start_within(channel, filters.since, messages=MOST_MESSAGES)
            part, withheld = await open_part(context, channel, replace(filters, since=start))
            own = await actions_in(
                context.store, channel, "open", owner_id=member.person_id, since=now - _LONGEST_PERIOD
            )
            tasks += ((channel, each) for each in reversed(own))
            if start > filters.since:
                cut_at[channel] = start
            if part.summary.messages or part.summary.meetings:
                active.append((part, withheld))
    active.sort(
        key=lambda each: (-len(contradictions_in(each[0])), -len(each[0].summary.decisions), -each[0].summary.messages)
    )
    tasks.sort(key=lambda pair: urgency(pair[1]))
    zone = ZoneInfo(subscription.schedule.zone)
    opening = "Since " if active else "Nothing was recorded in the channels that you can read since "
    sections = [
        Section(lines=((opening, Moment(filters.since, with_date=True), "."),)),
        *_for_you(member, tasks, [part for part, _ in active], f"{datetime.fromtimestamp(now, zone):%Y-%m-%d}"),
        *(section for each in active[:_MOST_CHANNELS] for section in _sections(context, member, *each)),
        *(_cut_short(channel, start) for channel, start in list(cut_at.items())[:_MOST_CHANNELS]),
        *section_of_more(len(active) - _MOST_CHANNELS, " in the full report"),
        Section(lines=(("To stop this digest, type ", Code("/audit digest off"), " in any channel."),)),
    ]
    buttons = (button(f"Done {n}", "done", task, place) for n, (place, task) in enumerate(tasks[:_MOST_OWN], 1))
    file = await report_file([part for part, _ in active], filters, zone) if active else None
    return Card(title="Your OnRecord digest", sections=tuple(sections), buttons=tuple(buttons), file=file)


def _cut_short(channel: Channel, start: float) -> Section:
    limit = f"Of #{name_of(channel.label)} this covers the last {MOST_MESSAGES:,} messages, from "
    return Section(lines=((limit, Moment(start, with_date=True), "."),))


def _for_you(
    member: Member, tasks: Sequence[tuple[Channel, ActionSummary]], parts: Sequence[ChannelReport], today: str
) -> Iterator[Section]:
    lines: list[Line] = []
    for number, (channel, task) in enumerate(tasks[:_MOST_OWN], 1):
        note = "Due today: " if task.due_date == today else "Overdue: " if (task.due_date or today) < today else ""
        lines.append((f"{number}. ", Strong(note), *lines_of(task)[0], f" in #{name_of(channel.label)}"))
    if lines:
        rest = and_more(len(tasks) - len(lines), ": see ", Code("/audit actions mine"))
        yield Section(heading="Your action items", lines=(*lines, *rest))
    mentions = (each for part in parts for each in part.summary.mentions)
    if waiting := [each.source for each in mentions if each.waiting and each.person_id == member.person_id]:
        lines = [line for source in waiting[-_MOST_OWN:] for line in bulleted(source)]
        yield Section(heading="Waiting for your answer", lines=(*lines, *and_more(len(waiting) - len(lines))))


def _sections(context: ChatContext, member: Member, part: ChannelReport, withheld: int) -> list[Section]:
    """Less what is listed as the reader's own."""
    summary = replace(
        part.summary,
        actions=tuple(each for each in part.summary.actions if each.done or each.owner_id != member.person_id),
        mentions=tuple(each for each in part.summary.mentions if each.source.sender_id == member.person_id),
    )
    shown = contradictions_in(part)[:_MOST_CONTRADICTIONS]
    return [
        Section(heading=f"#{name_of(part.channel.label)}", lines=count_lines(part, withheld, brief=True)),
        *summary_sections(summary),
        *contradiction_sections(part, shown, silent=context.roster.mode(part.channel) is Mode.SILENT),
    ]
