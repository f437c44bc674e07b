"""When a claim says that something happened: "yesterday", "this morning", "on Monday"."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.text.phrases import Phrases

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY

_DAY_NAMES = ("monday mon", "tuesday tue tues", "wednesday wed weds", "thursday thu thur thurs", "friday fri",
              "saturday", "sunday")  # fmt: skip
WEEKDAYS = {name: number for number, names in enumerate(_DAY_NAMES) for name in names.split()}
_MONTH_NAMES = ("january jan", "february feb", "march mar", "april apr", "may", "june jun", "july jul", "august aug",
                "september sep sept", "october oct", "november nov", "december dec")  # fmt: skip
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

# Hours from the start of the speaker's day. The edges overlap, as they do in speech.
_HOURS = (
    (Phrases("yesterday morning"), -24, -11),
    (Phrases("yesterday afternoon"), -13, -5),
    (Phrases("last night, yesterday evening, overnight"), -8, 6),
    (Phrases("yesterday"), -24, 0),
    (Phrases("this|all morning"), 0, 13),
    (Phrases("this|all afternoon"), 11, 19),
    (Phrases("tonight, this evening"), 15, 24),
    (Phrases("today, all day"), 0, 24),
)
_THIS_WEEK = Phrases("this week, all week")
_LAST_WEEK = Phrases("last|previous week")
_UNPLACED = Phrases("""
    last|previous time|month|year|quarter|sprint|season|term|semester|summer|winter|spring|autumn|fall|cycle|weekend,
    days|weeks|months|years|week|month|year ago, the other day|week|night, back then|in, that day|time|week|night,
    in|since january|february|march|april|june|july|august|september|october|november|december, usually, always, often,
    tomorrow, next, every, used to, sometimes
""")
_VAGUE = Phrases("""
    earlier, just now, until now, this year|month|quarter|term|season|sprint, so far, right now, at the moment,
    in the end, minutes|mins|hours|hour ago
""")
_ANY_TIME = Phrases.of(
    *(entry[0] for entry in _HOURS), _THIS_WEEK, _LAST_WEEK, _UNPLACED, _VAGUE, Phrases("|".join(WEEKDAYS))
)


@dataclass(frozen=True, slots=True)
class Period:
    """`start` and `end` are both 0 for a time that we cannot place, and so holds nothing."""

    start: float
    end: float

    def holds(self, at: float) -> bool:
        return self.start <= at < self.end


def day_start(at: float, utc_offset: int | None) -> float:
    return at - (at + (utc_offset or 0)) % DAY


def weekday_of(at: float, utc_offset: int | None) -> int:
    return (int((at + (utc_offset or 0)) // DAY) + 3) % 7


def period_in(words: Sequence[str], now: float, utc_offset: int | None) -> Period | None:
    midnight, weekday = day_start(now, utc_offset), weekday_of(now, utc_offset)
    for phrases, first, last in _HOURS:
        if phrases.occur_in(words):
            return Period(midnight + first * HOUR, midnight + last * HOUR)
    for position, word in enumerate(words):
        if word in WEEKDAYS:
            back = (weekday - WEEKDAYS[word]) % 7
            if back == 0 and "last" in words[max(0, position - 1) : position]:
                back = 7
            return Period(midnight - back * DAY, midnight - (back - 1) * DAY)
    monday = midnight - weekday * DAY
    if _THIS_WEEK.occur_in(words):
        return Period(monday, monday + WEEK)
    if _LAST_WEEK.occur_in(words):
        return Period(monday - WEEK, monday)
    return Period(0, 0) if _UNPLACED.occur_in(words) else None


def time_positions(words: Sequence[str]) -> set[int]:
    """Which of the words only say when."""
    return _ANY_TIME.positions(words)
