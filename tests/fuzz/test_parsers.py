from random import Random

import pytest

from tests.fuzz.targets import TARGETS

ROUNDS = {"files": 300, "slack_markup": 1000, "discord_markup": 1000, "rtp": 40, "language": 40}


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_read_or_refused(name):
    for seed in range(ROUNDS[name]):
        TARGETS[name](Random(seed))
