"""Read times as people and programs spell them."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import TypeAlias

from adapters.files.options import DateOrder, ReadOptions
from adapters.files.skips import BadRecordError
from core.errors import InputError
from core.events import END_OF_TIME

# Seconds since 1970, or since midnight where there is no date; then the writer's offset from UTC, if it shows.
Stamp: TypeAlias = tuple[float, int | None]

DAY = 86_400
_LATEST = END_OF_TIME - 2 * DAY
_LATEST_EPOCH = 1e11  # a larger number counts thousandths or less
_LONGEST_SPELLING = 200
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
# Hours east of UTC. CST, IST and BST each name several zones, and so are left to --timezone.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "ut": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3}
_ZONES |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "jst": 9, "kst": 9, "sgt": 8}
_ZONES |= {"hkt": 8, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13}

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d{1,2})?")
_TIME = re.compile(
    r"(?<![\d:])(?P<hour>\d{1,2})(?::(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?|(?= ?[ap](?:\. ?)?m\b))"
    r"(?: ?(?P<half>[ap])(?:\. ?)?m\b\.?)?"
    r"(?: ?(?:gmt|utc)? ?(?P<offset>[+-]\d{1,2}(?::?\d\d)?)| ?(?!(?:"
    + "|".join(_MONTHS)
    + r"))(?P<zone>z|ut|[a-z]{3,4})\b)?"
)
_NUMERIC_DATE = re.compile(r"(\d{1,4}) ?([-/.]) ?(\d{1,2}) ?\2 ?(\d{1,4})")
_FILLER = re.compile(r"\(.*?\)|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b(?:at|of|the)\b|(?<=\d)(?:st|nd|rd|th|t)\b")


class OtherDateOrderError(Exception):
    """A date has shown that earlier ones were read the wrong way round, so the file must be read again."""


class Clock:
    """Reads one file's times. Until a date shows their order it takes the day to come first, and `settle` tells."""

    def __init__(self, options: ReadOptions) -> None:
        self._zone = options.zone
        self._order = options.date_order
        self._guess: str | None = None
        self._guess_place = ""
        self._dates: dict[str, date] = {}

    def read(self, value: object, place: object = "") -> Stamp:
        try:
            stamp = self._read(value, place)
            if 0 <= stamp[0] <= _LATEST:
                return stamp
        except BadRecordError:
            raise
        except (ValueError, OverflowError, OSError):
            pass
        raise BadRecordError(f"{str(value)[:60]!r} is not a time; write it as 2026-03-02T09:14:00Z")

    @property
    def is_guessing(self) -> bool:
        return bool(self._guess) and not self._order

    def settle(self, file: str) -> None:
        """Refuse a file in which nothing told the day from the month."""
        if self.is_guessing:
            place = f", line {self._guess_place}" if self._guess_place else ""
            raise InputError(
                f"{file}{place}: the date {self._guess} is ambiguous; "
                "pass --date-order dmy if the day comes first, or --date-order mdy if the month does"
            )

    def _read(self, value: object, place: object) -> Stamp:
        if isinstance(value, str):
            if value[4:5] == "-":
                try:
                    return self._stamp(datetime.fromisoformat(value))
                except ValueError:
                    pass
            if len(value) <= _LONGEST_SPELLING:
                return self._spelled(" ".join(value.lower().split()), place)
        if isinstance(value, datetime):
            return self._stamp(value)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return _epoch(value), None
        raise ValueError(value)

    def _stamp(self, moment: datetime) -> Stamp:
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=self._zone or UTC)
        # Programs write UTC wherever people are, so it says nothing of their "yesterday".
        if moment.tzinfo is UTC:
            return moment.timestamp(), None
        return moment.timestamp(), int((moment.utcoffset() or timedelta()).total_seconds()) or None

    def _spelled(self, text: str, place: object) -> Stamp:
        if re.fullmatch(r"(?:19|20)\d{6}(?:t?\d{6}(?:z|[+-]\d{4})?)?", text):
            return self._stamp(datetime.fromisoformat(f"{text[:8]}T{text[8:].lstrip('t').upper() or '00'}"))
        if _NUMBER.fullmatch(text):
            if "e" in text and len(text.partition("e")[0]) < 11:
                raise BadRecordError(f"the time {text.upper()} was rounded by a spreadsheet; save that column as text")
            return _epoch(float(text.replace(",", "."))), None
        time = _TIME.search(text)
        day = f"{text[: time.start()]} {text[time.end() :]}".strip(" ,") if time else text
        seconds = _seconds(time) if time else 0.0
        if time and not day:
            return seconds, None
        if day not in self._dates:
            self._dates[day] = self._date(_FILLER.sub("", day).strip(" ,.-@"), place)
        midnight = datetime.combine(self._dates[day], datetime.min.time(), self._zone_in(time) if time else None)
        return self._stamp(midnight + timedelta(seconds=seconds))

    def _zone_in(self, time: re.Match[str]) -> tzinfo | None:
        if offset := time["offset"]:
            digits = offset[1:].replace(":", "")
            hours, minutes = (digits[:-2], digits[-2:]) if len(digits) > 2 else (digits, "0")
            return timezone(timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if offset[0] == "-" else 1))
        if time["zone"] in _ZONES:
            return timezone(timedelta(hours=_ZONES[time["zone"]]))
        if time["zone"] and not self._zone:
            raise BadRecordError(f"{time['zone'].upper()} is not one known time zone; name it with --timezone")
        return None

    def _date(self, text: str, place: object) -> date:
        numeric = _NUMERIC_DATE.fullmatch(text)
        if not numeric:
            return _named_date(text)
        first, second, third = int(numeric[1]), int(numeric[3]), int(numeric[4])
        if len(numeric[1]) == 4:
            return date(first, second, third)
        # Nobody writes the month first with dots.
        day_first = (
            self._order is not DateOrder.MDY if numeric[2] == "." else self._day_first(first, second, text, place)
        )
        day, month = (first, second) if day_first else (second, first)
        if month > 12 >= day:
            raise BadRecordError(f"the date {text} does not fit the order of the others; check --date-order")
        return date(_year(third), month, day)

    def _day_first(self, first: int, second: int, text: str, place: object) -> bool:
        if self._order is None and first != second:
            if first > 12:
                self._order = DateOrder.DMY
            elif second > 12 and self._guess:
                raise OtherDateOrderError
            elif second > 12:
                self._order = DateOrder.MDY
            elif not self._guess:
                self._guess, self._guess_place = text, str(place)
        return self._order is not DateOrder.MDY


def _epoch(number: float) -> float:
    for per_second in (1, 1_000, 1_000_000, 1_000_000_000):
        if number < _LATEST_EPOCH * per_second:
            return number / per_second
    raise ValueError(number)


def _seconds(time: re.Match[str]) -> float:
    hour, minute, second = int(time["hour"]), int(time["minute"] or 0), float((time["second"] or "0").replace(",", "."))
    if hour > (12 if time["half"] else 24) or minute > 59 or second >= 61:
        raise ValueError(time[0])
    if time["half"]:
        hour = hour % 12 + (12 if time["half"] == "p" else 0)
    return hour * 3600 + minute * 60 + second


def _year(number: int) -> int:
    return number if number > 99 else number + (2000 if number < 70 else 1900)


def _named_date(text: str) -> date:
    """2 March 2026, Mar 2, 2026, 02-Mar-26 and 2026 Mar 2."""
    [month] = re.findall(r"[^\W\d]+", text)
    first, second = map(int, re.findall(r"\d+", text))
    day, year = (second, first) if first > 31 else (first, second)
    return date(_year(year), _MONTHS.index(month[:3]) + 1, day)
