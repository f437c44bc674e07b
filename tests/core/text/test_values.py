from datetime import date

import pytest

from core.text.sentences import sentences_of
from core.text.values import values_in
from tests.core.chat import MONDAY_MORNING


@pytest.mark.parametrize(
    ("written", "days"),
    [
        ("2031-03-04", {date(2031, 3, 4)}),
        ("2025-01-01", {date(2025, 1, 1)}),
        ("3/4/2031", {date(2031, 3, 4), date(2031, 4, 3)}),
        ("3/4", {date(2026, 3, 4), date(2026, 4, 3)}),
    ],
)
def test_a_date_keeps_the_year_that_it_names(written, days):
    [value] = values_in(sentences_of(f"on {written}")[0].clauses[0], MONDAY_MORNING, None)

    assert set(map(date.fromordinal, value.readings)) == days
