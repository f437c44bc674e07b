"""Typed values in a run of words: dates, times, amounts and versions, read so that code can compare them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from enum import Enum, auto

from core.text.numbers import NUMBER_WORDS
from core.text.periods import MONTHS, WEEKDAYS
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause
from core.text.subjects import is_content, term_of
from core.text.tokens import Shape


class Sort(Enum):
    DAY = auto()
    CLOCK = auto()
    MONEY = auto()
    PERCENT = auto()
    DURATION = auto()
    VERSION = auto()
    COUNT = auto()
    PERSON = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Value:
    sort: Sort
    start: int  # positions in the clause
    end: int
    # Everything that the words may mean: days as ordinals, clock times in minutes, durations in seconds.
    readings: frozenset[float | str]
    unit: str = ""  # a currency, a time zone, or the thing counted
    weekly: bool = False  # a day that was given only by its name
    text: str = ""
    rough: bool = False
    bare: bool = False  # a figure that is all that is said of a thing: "shirts are 22"
    after: str = ""  # the term before a plain number: "postgres" in "Postgres 16"
    per: str = ""  # "night" in "$220 per night"

    @property
    def number(self) -> float | str:
        """The reading of a value that has only one."""
        return next(iter(self.readings))

    def soonest(self) -> "Value":
        """Of a day without a month, its next occurrence."""
        return replace(self, readings=frozenset([min(self.readings)])) if self.unit == "any month" else self


_CURRENCIES = {"$": "$", "dollars": "$", "dollar": "$", "usd": "$", "bucks": "$", "€": "€", "euros": "€", "euro": "€",
               "eur": "€", "£": "£", "pounds": "£", "quid": "£", "gbp": "£"}  # fmt: skip
_UNITS = (("s sec secs second seconds", 1), ("m min mins minute minutes", 60), ("h hr hrs hour hours", 3600),
          ("d day days", 86_400), ("wk wks week weeks", 604_800), ("month months", 2_628_000),
          ("quarters", 7_884_000), ("yr yrs year years", 31_536_000), ("ms milliseconds", 0.001))  # fmt: skip
_SECONDS = {name: seconds for names, seconds in _UNITS for name in names.split()}
_ZONES = {"utc": "utc", "gmt": "utc", "et": "et", "est": "et", "edt": "et", "eastern": "et", "pt": "pt", "pst": "pt",
          "pdt": "pt", "pacific": "pt", "ct": "ct", "cst": "ct", "cdt": "ct", "central": "ct", "cet": "cet",
          "cest": "cet", "bst": "bst", "ist": "ist", "jst": "jst", "aest": "aest", "mountain": "mt", "mt": "mt",
          "local": "local", "my": "local", "your": "local", "server": "local"}  # fmt: skip
_PAST_THE_HOUR = {("half", "past"): 30, ("quarter", "past"): 15, ("quarter", "to"): -15, ("quarter", "after"): 15}
_ORDINALS = """
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
    sixteenth seventeenth eighteenth nineteenth twentieth
"""
_SPELT_DAYS = {word: day for day, word in enumerate(_ORDINALS.split(), 1)}
_SPELT_DAYS |= {f"twenty-{word}": 20 + day for word, day in _SPELT_DAYS.items() if day < 10} | {"thirtieth": 30}
_BEFORE_A_DATE = words_in("in by until for to on of is early late mid")
_BEFORE_A_LENGTH = words_in("for of is about take takes her him me need needs")
_BEFORE_A_CLOCK = words_in("at until by")
_DOTTED = {f"{hour}.{minute}" for hour in range(1, 13) for minute in ("00", "15", "30", "45")}
_PER = {"head": "person", "mo": "month", "yr": "year", "annum": "year", "hr": "hour", "min": "minute"}
_RANGE = words_in("- to and through thru until /")
_ROUGH = Phrases("about, around, roughly, approx|approximately, ~, nearly, almost, like, some, close to, or so, ish")
_FIGURES = (Shape.NUMBER, Shape.ORDINAL, Shape.FIGURES)
_FIRST_WORDS = frozenset().union(
    WEEKDAYS,
    MONTHS,
    _SPELT_DAYS,
    NUMBER_WORDS,
    (f"{day}s" for day in WEEKDAYS),
    words_in("today tonight tomorrow noon midday midnight half quarter a an $ € £"),
)


def values_in(clause: Clause, at: float, utc_offset: int | None) -> list[Value]:
    """Read days from the point of view of someone speaking at that time."""
    today = datetime.fromtimestamp(min(max(at + (utc_offset or 0), 0), 2e11), UTC).date()
    return list(_values(clause, today))


def _values(clause: Clause, today: date) -> Iterator[Value]:
    readers: tuple[Callable[[Clause, int], Value | None], ...] = (
        lambda clause, position: _day(clause, position, today),
        _clock,
        _amount,
    )
    position = 0
    while position < len(clause.words):
        token = clause.tokens[position]
        is_version = token.word[0] == "v" and "." in token.word
        may_start = token.shape in _FIGURES or token.word.partition("-")[0] in _FIRST_WORDS or is_version
        value = next(filter(None, (read(clause, position) for read in readers)), None) if may_start else None
        if value is None:
            position += 1
            continue
        value = _with_surroundings(value, clause)
        yield value
        position = value.end


def _with_surroundings(value: Value, clause: Clause) -> Value:
    """Take in the words around a value that change it: "about", "and a half", "per night"."""
    start, end, readings = value.start, value.end, value.readings
    if value.sort is Sort.DURATION and clause.words[end : end + 3] == ["and", "a", "half"]:
        readings, end = frozenset([float(value.number) + _SECONDS[clause.words[end - 1]] / 2]), end + 3
    elif value.sort is Sort.DURATION and end < len(clause.words) and clause.tokens[end].number in range(1, 60):
        # "a minute fifteen", "2 hours 30"
        readings, end = (
            frozenset([float(value.number) + _SECONDS[clause.words[end - 1]] * (clause.tokens[end].number or 0) / 60]),
            end + 1,
        )
    is_rate = value.sort is not Sort.DAY and clause.word(end) in ("per", "a", "/")
    per = _PER.get(clause.word(end + 1), clause.word(end + 1)) if is_rate else ""
    return replace(
        value,
        readings=readings,
        text=clause.text(start, end),
        rough=bool(_ROUGH.length_before(clause.words, start) or clause.word(end) in ("ish", "+")),
        bare=clause.word(start - 1) in ("is", "are", "'s") and clause.word(end) in ("", "now", "each", ",", ".", "!"),
        per=per,
        after=term_of(clause.words[start - 1]) if start and is_content(clause.tokens[start - 1]) else "",
        end=end + 2 * bool(per),
    )


def _day(clause: Clause, position: int, today: date) -> Value | None:
    word = clause.words[position]
    weekday = WEEKDAYS.get(word, WEEKDAYS.get(word.removesuffix("s")))
    if weekday is not None:
        dated = _date(clause, position + 1 + (clause.word(position + 1) in (",", "the")), today)
        if dated:
            return replace(dated, start=position)
        coming = today.toordinal() + (weekday - today.weekday()) % 7
        is_next = clause.word(position - 1) == "next" or weekday == today.weekday()
        days = [coming, coming + 7] if is_next else [coming]
        unit = "" if word in WEEKDAYS and clause.word(position - 1) != "every" else "recurring"
        return Value(sort=Sort.DAY, start=position, end=position + 1, readings=frozenset(days), weekly=True, unit=unit)
    if word in ("today", "tonight", "tomorrow") and "from" not in clause.words[max(0, position - 1) : position]:
        day = today.toordinal() + (word == "tomorrow")
        return Value(sort=Sort.DAY, start=position, end=position + 1, readings=frozenset([day]), unit="relative")
    return _date(clause, position, today)


def _date(clause: Clause, position: int, today: date) -> Value | None:
    word = clause.word(position)
    months: list[int] = []
    if word in MONTHS:
        days, end = _days_of_month(clause, position + 1 + (clause.word(position + 1) in (".", "the")))
        if not days:
            if clause.word(position - 1) not in _BEFORE_A_DATE or (
                word == "may" and not clause.tokens[position].capital
            ):
                return None
            days, end = list(range(1, 32)), position + 1
        months = [MONTHS[word]]
    elif word and clause.tokens[position].shape is Shape.FIGURES:
        return _numeric_date(word, position, today)
    else:
        days, end = _days_of_month(clause, position)
        month = end + (clause.word(end) in ("of", "-"))
        if days and (name := clause.word(month).partition("-")[0]) in MONTHS:
            months, end = [MONTHS[name]], month + 1
        elif not days or not _is_bare_day(clause, position, end):
            return None
    found = frozenset(day for number in days for day in _nearest_days(today, months, number))
    return (
        Value(sort=Sort.DAY, start=position, end=end, readings=found, unit="" if months else "any month")
        if found
        else None
    )


def _is_bare_day(clause: Clause, start: int, end: int) -> bool:
    """ "the 10th" is a date; "the 10th floor" and "the first" are not."""
    is_ordinal = clause.tokens[start].shape is Shape.ORDINAL or _SPELT_DAYS.get(clause.words[start], 0) > 3
    return is_ordinal and not (end < len(clause.words) and is_content(clause.tokens[end]))


def _days_of_month(clause: Clause, position: int) -> tuple[list[int], int]:
    """A day or a run of days ("10-12"), and where it ends."""

    def day_at(at: int) -> int:
        if not clause.word(at) or clause.tokens[at].shape is Shape.SIGNED or clause.word(at + 1) in ("am", "pm", "%"):
            return 0
        number = _SPELT_DAYS.get(clause.words[at]) or clause.tokens[at].number or 0
        return int(number) if 1 <= number <= 31 and number == int(number) else 0

    first = day_at(position)
    last = day_at(position + 2) if clause.word(position + 1) in _RANGE else 0
    if first and last > first:
        return list(range(first, last + 1)), position + 3
    return ([first], position + 1) if first else ([], position)


def _numeric_date(word: str, position: int, today: date) -> Value | None:
    parts = word.replace("-", "/").split("/")
    if len(parts) < 2 or not all(part.isdigit() for part in parts):
        return None
    numbers = [int(part) for part in parts]
    year = next((number for number in numbers if number > 1900), None)
    orders = [(numbers[1], numbers[2])] if "-" in word else [(numbers[0], numbers[1]), (numbers[1], numbers[0])]
    # The search for a day starts a little before the date that it is given.
    since = date(year, 1, 22) if year and year < 9000 else today
    days = frozenset(day for month, number in orders for day in _nearest_days(since, [month], number))
    return Value(sort=Sort.DAY, start=position, end=position + 1, readings=days) if days else None


def _nearest_days(today: date, months: list[int], day: int) -> Iterator[int]:
    """That day of the named month, leaning to the future; with no month, of each month to come."""
    earliest = today - timedelta(days=21 if months else 7)
    for month in months or range(1, 13):
        try:
            found = date(earliest.year, month, day)
            yield (found if found >= earliest else found.replace(year=found.year + 1)).toordinal()
        except ValueError:
            continue


def _clock(clause: Clause, position: int) -> Value | None:
    token, end = clause.tokens[position], position + 1
    shift = _PAST_THE_HOUR.get((token.word, clause.word(end)))
    is_dotted = token.word in _DOTTED and _is_an_hour(clause, position)
    if token.word in ("noon", "midday", "midnight"):
        return _zoned(clause, position, end, [0 if token.word == "midnight" else 720])
    if shift and clause.word(end + 1) and clause.tokens[end + 1].number:
        minutes, end = int(clause.tokens[end + 1].number or 0) * 60 + shift, end + 2
    elif is_dotted or (token.shape is Shape.FIGURES and ":" in token.word):
        hour, minute, *_ = token.word.replace(".", ":").split(":")
        minutes = int(hour) * 60 + int(minute)
    elif token.shape is Shape.NUMBER and token.number in range(25) and _is_an_hour(clause, position):
        minutes = int(token.number or 0) * 60
    else:
        return None
    half = clause.word(end)
    if half in ("am", "pm"):
        return _zoned(clause, position, end + 1, [minutes % 720 + 720 * (half == "pm")])
    is_plain = minutes >= 780 or token.word.startswith("0")
    return _zoned(
        clause, position, end + (half == "o'clock"), [minutes] if is_plain else [minutes % 720, minutes % 720 + 720]
    )


def _is_an_hour(clause: Clause, position: int) -> bool:
    following = clause.word(position + 1)
    if following in ("am", "pm", "o'clock", "utc"):
        return True
    is_last = not following or not (is_content(clause.tokens[position + 1]) or following == "%")
    return clause.word(position - 1) in _BEFORE_A_CLOCK and (is_last or following in ("sharp", "tomorrow", "tonight"))


def _zoned(clause: Clause, start: int, end: int, minutes: list[int]) -> Value:
    zone = _ZONES.get(clause.word(end), "")
    if clause.word(end + 1) == "time":
        zone, end = zone or clause.word(end), end + 1
    return Value(sort=Sort.CLOCK, start=start, end=end + bool(zone), readings=frozenset(minutes), unit=zone)


def _amount(clause: Clause, position: int) -> Value | None:
    token, following = clause.tokens[position], clause.word(position + 1)

    def value(sort: Sort, length: int, reading: float | str, unit: str = "") -> Value:
        return Value(sort=sort, start=position, end=position + length, readings=frozenset([reading]), unit=unit)

    if token.word in "$€£" and following and (amount := clause.tokens[position + 1].number) is not None:
        return value(Sort.MONEY, 2, amount, token.word)
    if token.word == "half" and following in ("a", "an") and clause.word(position + 2) in _SECONDS:
        return value(Sort.DURATION, 3, _SECONDS[clause.words[position + 2]] / 2)
    if token.word in ("a", "an") and following in _SECONDS and clause.word(position - 1) in _BEFORE_A_LENGTH:
        return value(Sort.DURATION, 2, _SECONDS[following])
    count, _, period = token.word.partition("-")
    if count in NUMBER_WORDS and period in _SECONDS:
        return value(Sort.DURATION, 1, NUMBER_WORDS[count] * _SECONDS[period])
    if token.shape is Shape.FIGURES or (token.word[0] == "v" and "." in token.word and token.word[1].isdigit()):
        return value(Sort.VERSION, 1, token.word.removeprefix("v"))
    if token.shape is not Shape.NUMBER or token.number is None:
        return None
    if following in _CURRENCIES:
        return value(Sort.MONEY, 2, token.number, _CURRENCIES[following])
    if following in ("%", "percent", "pct"):
        return value(Sort.PERCENT, 2, token.number)
    hyphen = following == "-"
    if (unit := clause.word(position + 1 + hyphen)) in _SECONDS:
        return value(Sort.DURATION, 2 + hyphen, token.number * _SECONDS[unit])
    counted = term_of(following) if following and is_content(clause.tokens[position + 1]) else ""
    if token.word == "one" and not counted:
        return None
    is_version = "." in token.word and token.word[-1].isdigit()
    return value(Sort.VERSION, 1, token.word) if is_version else value(Sort.COUNT, 1, token.number, counted)
