from random import Random

import pytest

from core.findings import Status
from core.judge import Judge
from core.record.summarise import summarise
from tests.fakes.chatter import GENERAL, batches, chatter


def standing(findings):
    """A live judge also remembers what it has withdrawn, which a replay never found."""
    return {finding.id: finding for finding in findings if finding.status is not Status.WITHDRAWN}


@pytest.mark.parametrize("largest", [1, 12])
@pytest.mark.parametrize("seed", range(3))
def test_live_findings_equal_those_of_a_replay(seed, largest):
    random = Random(seed)
    events = chatter(random, 60)
    live, replay = Judge(GENERAL), Judge(GENERAL)

    told = {finding.id: finding for batch in batches(random, events, largest) for finding in live.advance(batch)}
    replay.advance(events)

    assert standing(live.findings) == standing(replay.findings) != {}
    assert told == {finding.id: finding for finding in live.findings}
    assert summarise(live.record) == summarise(replay.record)


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_arrival_does_not_matter(seed):
    random = Random(seed)
    events = chatter(random, 50)
    shuffled, in_order = Judge(GENERAL), Judge(GENERAL)

    for batch in batches(random, random.sample(events, len(events)), 8):
        shuffled.advance(batch)
    in_order.advance(sorted(events, key=lambda event: event.at))

    assert standing(shuffled.findings) == standing(in_order.findings) != {}
