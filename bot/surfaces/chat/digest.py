"""`/audit digest`: choosing a schedule."""

import re
import time

from adapters.store.state.digests import Schedule, Subscription
from bot.surfaces.chat.context import ChatContext, DeclinedError, member_of
from bot.surfaces.chat.phrasing import chosen
from bot.surfaces.chat.times import iana_name, minute_of_day, next_due, zone_like
from core.chat.cards import Card, Code, Line, Moment, Section, Strong
from core.chat.lines import in_quotes, name_of
from core.chat.requests import Command
from core.text.periods import DAY, WEEK, WEEKDAYS

CADENCES = ("daily", "weekly", "off")
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_EXAMPLE = Code("/audit digest weekly friday 16:30 Europe/Paris")
_NINE = 9 * 60


async def digest(context: ChatContext, command: Command) -> Card:
    digests, member = context.store.digests, member_of(command)
    before = await digests.of(member)
    if not command.argument:
        if before:
            return _describe(before)
        return Card.saying(
            "You get no digest. For a report by direct message on all the channels that you can read, try ",
            Code("/audit digest daily"),
            " or ",
            _EXAMPLE,
            ".",
        )
    first, *rest = re.sub(r"(?<=\d) (?=[ap]m\b)", "", command.argument.lower()).split()
    cadence = chosen(first, CADENCES, "/audit digest")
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
    lines: tuple[Line, ...] = (
        (
            "Your digest comes ",
            Strong(f"every {day} at {schedule.minute // 60:02}:{schedule.minute % 60:02}, {schedule.zone} time"),
            ".",
        ),
        *notes,
        (
            "The next is due ",
            Moment(subscription.due_at, with_date=True),
            ", by direct message, on the channels that you can read then.",
        ),
        ("To stop it: ", Code("/audit digest off")),
    )
    return Card(sections=(Section(lines=lines),))
