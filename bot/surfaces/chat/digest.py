"""`/audit digest`: choosing a schedule, and sending the digests that are due."""

import logging
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from zoneinfo import ZoneInfo

from adapters.store.state.digests import Schedule, Subscription
from adapters.store.state.modes import Mode
from adapters.store.state.preferences import Member
from bot.config.logs import describe
from bot.features.lists import actions_in
from bot.surfaces.chat.context import ChatContext, DeclinedError, member_of
from bot.surfaces.chat.items import button, lateness, urgency
from bot.surfaces.chat.phrasing import chosen, section_of_more
from bot.surfaces.chat.report import (
    MOST_MESSAGES,
    contradiction_sections,
    contradictions_in,
    count_lines,
    open_part,
    report_file,
    summary_sections,
)
from bot.surfaces.chat.times import iana_name, minute_of_day, next_due, zone_like
from core.chat.cards import Card, Code, Line, Moment, Section, Strong
from core.chat.items import bulleted, credit_of, task_words, undated
from core.chat.lines import and_more, in_quotes, name_of
from core.chat.requests import Command
from core.events import Channel
from core.report import ChannelReport, Filters
from core.summary import ActionSummary
from core.text.periods import DAY, WEEK, WEEKDAYS

CHOICES = ("daily", "weekly", "now", "off")
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_EXAMPLE = Code("/audit digest weekly friday 16:30 Europe/Paris")
_NINE = 9 * 60
logger = logging.getLogger(__name__)

_MOST_CHANNELS = 6
_MOST_CONTRADICTIONS = 2
_MOST_OWN = 5
_LONGEST_PERIOD = 31 * DAY


async def digest(context: ChatContext, command: Command) -> Card:
    digests, member = context.store.digests, member_of(command)
    before = await digests.of(member)
    if not command.argument:
        if before:
            return _describe(before)
        return Card.saying(
            "You get no digest. It has your action items and the news of each channel that you can read. To see one: ",
            Code("/audit digest now"),
            ". To get it by direct message: ",
            Code("/audit digest daily"),
            " or ",
            _EXAMPLE,
        )
    first, *rest = re.sub(r"(?<=\d) (?=[ap]m\b)", "", command.argument.lower()).split()
    cadence = chosen(first, CHOICES, "/audit digest")
    if cadence == "now":
        since = before.covered_until if before else time.time() - WEEK
        return await _compose(context, member, await context.clock_of(command), since, time.time())
    if cadence == "off":
        await digests.cancel(member)
        return Card.saying("Your digest is off." if before else "You were getting no digest.")
    weekday, minute, typed_zone = _details(rest)
    if cadence == "daily" and weekday is not None:
        raise DeclinedError("A daily digest takes no day. For one day a week: ", _EXAMPLE)
    zone = typed_zone or await context.zone_of(command.channel, command.person.id)
    schedule = Schedule(weekday=(weekday or 0) if cadence == "weekly" else None, minute=minute, zone=zone or "UTC")
    due = next_due(schedule, time.time())
    start = before.covered_until if before else due - (DAY if cadence == "daily" else WEEK)
    subscription = Subscription(member=member, schedule=schedule, due_at=due, covered_until=start)
    await digests.save(subscription)
    unknown: Line = (
        "I am not told your time zone here, so I use UTC. To give it: ",
        Code(f"/audit digest {cadence} 09:00 Europe/Paris"),
    )
    return _describe(subscription, *(() if zone else (unknown,)))


def _details(words: list[str]) -> tuple[int | None, int, str | None]:
    """The day, the minute and the zone, given in any order."""
    weekday, minute, place = None, _NINE, []
    for word in words:
        if word in WEEKDAYS or word.removesuffix("s") in WEEKDAYS:
            weekday = WEEKDAYS.get(word, WEEKDAYS.get(word.removesuffix("s")))
        elif (clock := minute_of_day(word)) is not None:
            minute = clock
        elif word not in ("at", "on", "in"):
            place.append(word)
    zone = iana_name(" ".join(place))
    if zone or not place:
        return weekday, minute, zone
    near = zone_like("_".join(place))
    advice = (" Did you mean ", Code(near), "?") if near else (" Write it as in ", _EXAMPLE, ".")
    raise DeclinedError(
        f"I cannot read {in_quotes(name_of(' '.join(place)))} as a day, a time or a time zone.", *advice
    )


def _describe(subscription: Subscription, *notes: Line) -> Card:
    schedule = subscription.schedule
    day = "day" if schedule.weekday is None else DAYS[schedule.weekday].capitalize()
    zone = " UTC" if schedule.zone == "UTC" else f", {schedule.zone} time"
    lines: tuple[Line, ...] = (
        (
            "Your digest comes ",
            Strong(f"every {day} at {schedule.minute // 60:02}:{schedule.minute % 60:02}{zone}"),
            ".",
        ),
        *notes,
        (
            "The next is due ",
            Moment(subscription.due_at, with_date=True),
            ", by direct message, on the channels that you can read then.",
        ),
        ("To see it so far: ", Code("/audit digest now"), ". To stop it: ", Code("/audit digest off")),
    )
    return Card(sections=(Section(lines=lines),))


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
    member, digests = subscription.member, context.store.digests
    card = await _compose(context, member, ZoneInfo(subscription.schedule.zone), subscription.covered_until, now)
    how = Section(lines=(("To stop this digest, type ", Code("/audit digest off"), " in any channel."),))
    card = replace(card, sections=(*card.sections, how))
    # A direct message cannot be looked up, so it counts as sent before it is: never twice, at worst not at all.
    spent = replace(subscription, due_at=next_due(subscription.schedule, now))
    if await digests.move_on(subscription, spent):
        await context.platforms[member.platform].send_direct(member.workspace, member.person_id, card)
        # Short of this, the next digest covers this one's period too.
        await digests.move_on(spent, replace(spent, covered_until=now))


async def _compose(context: ChatContext, member: Member, zone: ZoneInfo, since: float, now: float) -> Card:
    filters = Filters(since=max(since, now - _LONGEST_PERIOD), until=now)
    active: list[tuple[ChannelReport, int]] = []
    cut_at: dict[Channel, float] = {}
    tasks: list[tuple[Channel, ActionSummary]] = []
    for channel in context.channels_of(member):
        if await context.platforms[member.platform].can_read(channel, member.person_id):
            start = await context.store.start_within(channel, filters.since, messages=MOST_MESSAGES)
            part, withheld = await open_part(context, channel, replace(filters, since=start))
            recent = await actions_in(context.store, channel, "all", since=now - _LONGEST_PERIOD)
            tasks += ((channel, it) for it in reversed(recent) if it.owner_id == member.person_id and not it.done)
            part = _with_those_finished(part, recent, start)
            if start > filters.since:
                cut_at[channel] = start
            if part.summary.messages or part.summary.meetings:
                active.append((part, withheld))
    active.sort(
        key=lambda each: (-len(contradictions_in(each[0])), -len(each[0].summary.decisions), -each[0].summary.messages)
    )
    tasks.sort(key=lambda pair: urgency(pair[1]))
    opening = "Since " if active else "Nothing was recorded in the channels that you can read since "
    sections = [
        Section(lines=((opening, Moment(filters.since, with_date=True), "."),)),
        *_for_you(member, tasks, [part for part, _ in active], datetime.fromtimestamp(now, zone).date()),
        *(section for each in active[:_MOST_CHANNELS] for section in _sections(context, member, *each)),
        *(_cut_short(channel, start) for channel, start in list(cut_at.items())[:_MOST_CHANNELS]),
        *section_of_more(len(active) - _MOST_CHANNELS, " in the full report"),
    ]
    buttons = (button(f"Done {n}", "done", task, place) for n, (place, task) in enumerate(tasks[:_MOST_OWN], 1))
    file = await report_file([part for part, _ in active], filters, zone) if active else None
    return Card(title="Your OnRecord digest", sections=tuple(sections), buttons=tuple(buttons), file=file)


def _with_those_finished(part: ChannelReport, tasks: Sequence[ActionSummary], since: float) -> ChannelReport:
    """That a task is done is news too, however long ago it was given."""
    finished = (task for task in tasks if task.done_in and (task.source.at or 0) < since <= (task.done_in.at or 0))
    return replace(part, summary=replace(part.summary, actions=(*finished, *part.summary.actions)))


def _cut_short(channel: Channel, start: float) -> Section:
    limit = f"Of #{name_of(channel.label)} this covers the last {MOST_MESSAGES:,} messages, from "
    return Section(lines=((limit, Moment(start, with_date=True), "."),))


def _for_you(
    member: Member, tasks: Sequence[tuple[Channel, ActionSummary]], parts: Sequence[ChannelReport], today: date
) -> Iterator[Section]:
    lines: list[Line] = []
    for number, (channel, task) in enumerate(tasks[:_MOST_OWN], 1):
        where = f" in #{name_of(channel.label)}"
        lines.append((f"{number}. ", *lateness(task, today), task_words(task), *undated(credit_of(task)), where))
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
