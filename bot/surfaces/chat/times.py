"""Times as people type them into a command, and when a schedule next comes round."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from adapters.store.state.digests import Schedule
from bot.surfaces.chat.context import DeclinedError
from core.chat.cards import Code
from core.chat.lines import in_quotes, name_of
from core.events import NO_TIME
from core.text.periods import DAY, HOUR, WEEK, WEEKDAYS

_UNITS = {"minute": 60, "hour": HOUR, "day": DAY, "week": WEEK, "month": 30 * DAY, "year": 365 * DAY}
_ABBREVIATIONS = {"m": "minute", "min": "minute", "h": "hour", "d": "day", "w": "week", "y": "year"}
_AGO = re.compile(r"(?:([1-9][0-9]{0,3}) ?)?([a-z]+?)s?(?: ago)?")
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.]([0-5][0-9]))?(am|pm)?")


def period_since(text: str, now: float, zone: ZoneInfo) -> tuple[float, str]:
    """When a period starts, and what to call it."""
    said = re.sub(r"^(?:since )?(?:the )?(?:last |past )?", "", " ".join(text.lower().split()))
    if said == "all":
        return NO_TIME, "all on record"
    if (ago := _AGO.fullmatch(said)) and (unit := _ABBREVIATIONS.get(ago[2], ago[2])) in _UNITS:
        count = int(ago[1] or 1)
        return max(NO_TIME, now - count * _UNITS[unit]), f"last {count} {unit}s" if count > 1 else f"last {unit}"
    today = datetime.fromtimestamp(now, zone).date()
    day = _day_named(said, today)
    if day is None:
        examples = Code("7d"), ", ", Code("12h"), ", ", Code("yesterday"), ", ", Code("monday"), ", "
        raise DeclinedError(
            f"I cannot read {in_quotes(name_of(text))} as a start. Try ",
            *examples,
            Code(str(today)),
            " or ",
            Code("all"),
            ".",
        )
    if day > today:
        raise DeclinedError(f"{day} has not begun yet.")
    return max(NO_TIME, datetime.combine(day, time(), zone).timestamp()), f"since {day} ({zone.key})"


def _day_named(said: str, today: date) -> date | None:
    back = {"today": 0, "yesterday": 1} | {name: (today.weekday() - number) % 7 for name, number in WEEKDAYS.items()}
    if said in back:
        return today - timedelta(days=back[said])
    with suppress(ValueError):
        return max(date.fromisoformat(said), datetime.fromtimestamp(NO_TIME, UTC).date())
    return None


def minute_of_day(word: str) -> int | None:
    """For 9, 9am, 17:30 or 5.30pm."""
    clock = _CLOCK.fullmatch(word.lower())
    if clock is None or int(clock[1]) not in (range(1, 13) if clock[3] else range(24)):
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "pm") if clock[3] else int(clock[1])
    return hour * 60 + int(clock[2] or 0)


def iana_name(name: str) -> str | None:
    """The IANA name, for that name or its city in any letter case."""
    return _zones().get(name.lower().replace(" ", "_"))


def zone_like(name: str) -> str | None:
    near = get_close_matches(name.lower()[:40], _zones(), n=1, cutoff=0.8)
    return _zones()[near[0]] if near else None


@cache
def _zones() -> dict[str, str]:
    # "EST" and the like are fixed offsets, which would be an hour out all summer; and in Etc/ the signs are reversed.
    names = sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    cities = {name.rpartition("/")[2].lower(): name for name in reversed(names)}
    return cities | {name.lower(): name for name in names} | {"utc": "UTC"}


def next_due(schedule: Schedule, after: float) -> float:
    """By the wall clock. A time that a change of clocks skips comes an hour later; one that it repeats comes once."""
    zone, clock = ZoneInfo(schedule.zone), time(*divmod(schedule.minute, 60))
    day = datetime.fromtimestamp(after, zone).date()
    while (due := datetime.combine(day, clock, zone).timestamp()) <= after or schedule.weekday not in (
        None,
        day.weekday(),
    ):
        day += timedelta(days=1)
    return due
