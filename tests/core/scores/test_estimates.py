from random import Random

import pytest

from core.scores.board import MOST_POINTS, Scoreboard
from core.scores.estimates import Trend, chance_of_next, interval, moving_averages, trend
from core.scores.outcomes import Outcome


def claims(name, run, check="test"):
    who = {"agent": f"chat:team:{name}", "sender_id": name, "name": name}
    return [Outcome(**who, at=at, kind="work", check=check, held=mark == "+") for at, mark in enumerate(run)]


def test_the_interval_is_wide_for_a_few_claims_however_they_went():
    assert interval(1, 1) == pytest.approx((0.2065, 1.0), abs=1e-4)
    assert interval(0, 3) == pytest.approx((0.0, 0.5615), abs=1e-4)
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_the_newest_claim_comes_to_weigh_a_tenth():
    assert moving_averages([False, True]) == pytest.approx([0, 1 / 1.9])
    assert moving_averages([True] * 200 + [False])[-1] == pytest.approx(0.9)


def test_a_trend_needs_enough_claims_and_more_than_chance():
    assert trend([False] * 4 + [True] * 5) is None
    assert trend([False] * 5 + [True] * 5) is Trend.IMPROVING
    assert trend([True] * 100 + [False] * 6) is Trend.DECLINING
    assert trend([True] * 100 + [False]) is trend([True] * 30) is Trend.STEADY


@pytest.mark.parametrize("rate", [0.3, 0.7, 0.95])
def test_predictions_come_close_to_an_agents_true_rate(rate):
    random = Random(1)
    chances = [chance_of_next([random.random() < rate for _ in range(60)]) for _ in range(200)]

    assert sum(chances) / len(chances) == pytest.approx(rate, abs=0.03)
    assert 0 < min(chances) <= max(chances) < 1


def test_a_long_good_record_beats_a_lucky_start():
    board = Scoreboard.of([*claims("new", "++"), *claims("old", "-" + "+" * 30), *claims("old", "+--", "lint")])

    assert [score.name for score in board.agents] == ["old", "new"]
    assert [(each.name, each.check) for each in board.trust] == [("old", "test")]
    assert [(each.name, each.check) for each in board.check_more] == [("old", "lint")]
    assert [each.check for each in board.agents[0].kinds] == ["lint", "test"]


def test_an_agent_that_has_begun_to_fail_is_no_longer_trusted():
    board = Scoreboard.of(claims("old", "+" * 50 + "-" * 5))

    assert (board.trust, len(board.check_more)) == ([], 1)


def test_a_long_history_is_thinned_and_ends_at_the_present():
    [score] = Scoreboard.of(claims("old", "++-" * 333)).agents

    assert MOST_POINTS / 2 < len(score.history) <= MOST_POINTS
    assert (score.history[-1].score, score.history[-1].average) == (score.score, score.average)
