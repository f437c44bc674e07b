"""Truth scores from the store."""

from collections.abc import Sequence

from adapters.store.record.outcomes import agents_outcomes
from adapters.store.store import Store
from bot.features.demo import without_the_demo
from core.events import NO_TIME, Channel
from core.scores.board import Scoreboard


async def truth_scores(
    store: Store, channels: Sequence[Channel], *, agent: str | None = None, since: float = NO_TIME
) -> Scoreboard:
    """From these channels alone. `agent` is a name or an id; one with no settled claim gives an empty board."""
    starts, outcomes = await without_the_demo(store, channels, since), []
    for start in set(starts.values()):
        outcomes += await agents_outcomes(store.database, [each for each in starts if starts[each] == start], start)
    board = Scoreboard.of(outcomes)
    return board if agent is None else board.only(agent)
