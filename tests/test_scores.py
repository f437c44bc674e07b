"""The scores on the shared evaluation data must not drop. Raise a floor whenever a change lifts its score."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

# For each file: the share of false claims caught, at least, and of innocent messages flagged, at most.
FLOORS = {
    "votes": (0.94, 0.0),
    "people": (0.96, 0.0),
    "decisions": (0.81, 0.0),
    "real_votes": (0.73, 0.0),
    "traps": (1.0, 0.0),
    "weeks": (0.65, 0.0),
    "work": (1.0, 0.0),
}
LEAST_CITED = 0.96
MOST_ALARMS = 0


def score(shared, measure, *files):
    command = [sys.executable, shared / "tools" / "score.py", measure, *files]
    env = {**os.environ, "ONRECORD": str(Path(sys.executable).with_name("onrecord"))}
    printed = subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout
    return json.loads(printed.splitlines()[-1])


@pytest.mark.parametrize("name", FLOORS)
def test_false_claims_are_caught_and_innocent_ones_left_alone(shared, name):
    least_caught, most_flagged = FLOORS[name]

    result = score(shared, "claims", shared / "data" / "claims" / f"{name}.jsonl")

    assert result["caught"] >= least_caught
    assert result["wrongly_flagged"] <= most_flagged
    assert result["cited"] >= LEAST_CITED


def test_ordinary_chat_raises_almost_no_alarm(shared):
    result = score(shared, "alarms", shared / "data" / "chat" / "irc_dspace.jsonl")

    assert result["messages"] == 20_000
    assert result["flagged"] <= MOST_ALARMS


def test_the_gate_never_proceeds_where_it_should_hold(shared):
    result = score(shared, "gate", *sorted((shared / "data" / "gate").glob("*.jsonl")))

    assert (result["wrongly_proceeded"], result["rightly_proceeded"] >= 0.25) == (0, True)
