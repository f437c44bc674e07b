from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from adapters.store.state.digests import Schedule
from bot.surfaces.chat.context import DeclinedError
from bot.surfaces.chat.times import iana_name, minute_of_day, next_due, period_since

PARIS = ZoneInfo("Europe/Paris")


def moment(text):
    return datetime.fromisoformat(text).timestamp()


def dues(after, count, **schedule):
    at = moment(after)
    for _ in range(count):
        at = next_due(Schedule(zone=PARIS.key, **schedule), at)
        yield datetime.fromtimestamp(at, PARIS).isoformat(timespec="minutes")


def test_a_digest_keeps_its_wall_clock_time_when_the_clocks_change():
    assert list(dues("2026-03-22T12:00Z", 2, weekday=0, minute=540)) == [
        "2026-03-23T09:00+01:00",
        "2026-03-30T09:00+02:00",
    ]


def test_a_time_that_the_clocks_skip_or_repeat_still_comes_once_that_day():
    assert list(dues("2026-03-28T12:00Z", 2, weekday=None, minute=150)) == [
        "2026-03-29T03:30+02:00",
        "2026-03-30T02:30+02:00",
    ]
    assert list(dues("2026-10-24T12:00Z", 2, weekday=None, minute=150)) == [
        "2026-10-25T02:30+02:00",
        "2026-10-26T02:30+01:00",
    ]


@pytest.mark.parametrize(
    ("typed", "start", "called"),
    [
        ("12h", "2026-03-04T00:00Z", "last 12 hours"),
        ("last 2 weeks", "2026-02-18T12:00Z", "last 2 weeks"),
        ("Week", "2026-02-25T12:00Z", "last week"),
        ("yesterday", "2026-03-03T00:00+01:00", "since 2026-03-03 (Europe/Paris)"),
        ("since Monday", "2026-03-02T00:00+01:00", "since 2026-03-02 (Europe/Paris)"),
        ("2026-01-31", "2026-01-31T00:00+01:00", "since 2026-01-31 (Europe/Paris)"),
        ("all", "1970-01-01T00:00Z", "all on record"),
        ("9999y", "1970-01-01T00:00Z", "last 9999 years"),
    ],
)
def test_a_period_starts_in_the_askers_zone(typed, start, called):
    assert period_since(typed, moment("2026-03-04T12:00Z"), PARIS) == (moment(start), called)


@pytest.mark.parametrize("typed", ["soon", "0d", "-3d", "03/04/2026", "2026-02-30", "2030-01-01", "9" * 4000])
def test_an_unclear_or_future_start_is_declined(typed):
    with pytest.raises(DeclinedError):
        period_since(typed, moment("2026-03-04T12:00Z"), PARIS)


def test_times_and_zones_are_read_as_people_write_them():
    assert [minute_of_day(each) for each in ("9", "12am", "12pm", "5.30PM", "17:30")] == [540, 0, 720, 1050, 1050]
    assert {minute_of_day(each) for each in ("24:00", "13pm", "9:60", "noonish")} == {None}
    assert [iana_name(each) for each in ("new york", "ASIA/TOKYO", "utc")] == ["America/New_York", "Asia/Tokyo", "UTC"]
    assert {iana_name(each) for each in ("EST", "../etc/passwd", "")} == {None}
