from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from adapters.files.options import DateOrder
from core.errors import InputError


def table(*times):
    return "time\tsender\ttext\n" + "".join(f"{time}\tana\thello {n}\n" for n, time in enumerate(times))


def moments(read):
    return [datetime.fromtimestamp(message.at, UTC).strftime("%Y-%m-%d %H:%M") for message in read.messages]


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-23T14:05:00Z",
        "2026-03-23 15:05:00+01:00",
        "2026-03-23 14:05:00 UTC",
        "2026/03/23 14:05",
        "23/03/2026 14:05",
        "3/23/26 2:05 PM",
        "23.03.2026, 14:05",
        "23-Mar-26 14:05",
        "March 23rd, 2026 at 2:05pm",
        "Mon, 23 Mar 2026 10:05:00 -0400",
        "Mon Mar 23 10:05:00 EDT 2026",
        "Mon Mar 23 2026 15:05:00 GMT+0100 (Central European Standard Time)",
        "20260323T140500Z",
        "1774274700",
        "1774274700000",
        "1774274700.000100",
        "46104.586806",
    ],
)
def test_spellings_of_one_moment(files, spelling):
    assert moments(files.read(table(spelling))) == ["2026-03-23 14:05"]


def test_date_and_time_in_two_columns(files):
    assert moments(files.read("Date;Time;Name;Message\n23/03/2026;14:05;ana;hello\n")) == ["2026-03-23 14:05"]


def test_an_ambiguous_date_names_the_flag_that_settles_it(files):
    with pytest.raises(InputError, match=r"line 2: the date 03/04/2026 is ambiguous.*--date-order"):
        files.read(table("03/04/2026"))

    assert moments(files.read(table("03/04/2026"), date_order=DateOrder.DMY)) == ["2026-04-03 00:00"]
    assert moments(files.read(table("03/04/2026"), date_order=DateOrder.MDY)) == ["2026-03-04 00:00"]


@pytest.mark.parametrize(("later", "first"), [("13/04/2026", "2026-04-03 00:00"), ("03/13/2026", "2026-03-04 00:00")])
def test_a_later_date_settles_the_earlier_ones(files, later, first):
    assert moments(files.read(table("03/04/2026", later)))[0] == first


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (["13/04/2026", "04/14/2026"], "does not fit the order"),
        (["2026-03-23 14:05 IST"], "--timezone"),
        (["1.77427E+09"], "rounded by a spreadsheet"),
        (["2026-02-30"], "is not a time"),
    ],
)
def test_times_that_cannot_be_trusted_are_refused(files, times, cause):
    with pytest.raises(InputError, match=cause):
        files.read(table(*times))


def test_a_zone_places_times_that_name_none(files):
    read = files.read(table("2026-03-23 15:05"), zone=ZoneInfo("Europe/Paris"))

    assert (moments(read), read.messages[0].sender.utc_offset) == (["2026-03-23 14:05"], 3600)


def test_a_log_without_dates_takes_its_day_from_the_flag_or_its_name_and_passes_midnight(files):
    log = "[23:58] <ana> late\n[00:02] <bo> later\n"

    flagged, named = files.read(log, day=date(2026, 3, 23)), files.read(log, "eng.2026-03-23.log")

    assert moments(flagged) == moments(named) == ["2026-03-23 23:58", "2026-03-24 00:02"]
    assert named.channels == files.read(log).channels


def test_a_twelve_hour_clock_keeps_its_order(files):
    first, second = files.read("[12:58] <ana> a\n[12:59] <ana> b\n[01:02] <bo> c\n[01:03] <bo> d\n").messages[1:3]

    assert second.at - first.at == 180
