"""The conversation that the local room opens on, and how it is kept out of a team's figures."""

from collections.abc import Iterable
from math import inf, nextafter
from typing import TYPE_CHECKING

from core.events import Channel

if TYPE_CHECKING:
    from adapters.store.store import Store

# Not "general", which would be taken for a real team's channel wherever one is given by name.
MAIN = Channel(platform="room", workspace="local", id="room", name="room")

AGENT = "Scout"
QUESTION, QUESTION_ID = "what did we decide about the launch?", "demo-9"
OPENING = (
    ("Maya", "Vote: Postgres or SQLite for the billing service?"),
    ("Priya", "I vote for Postgres"),
    ("Tom", "I vote for Postgres"),
    ("Jonas", "I vote for SQLite"),
    ("Maya", "I vote for Postgres"),
    ("Maya", "Decided: we launch on March 10."),
    ("Priya", "@Tom can you write the migration guide by Friday?"),
    ("Tom", "@Priya yes, I'll write the migration guide by Friday."),
    ("Jonas", f"@OnRecord {QUESTION}"),
    (AGENT, "I'm drafting the announcement. We agreed to launch on March 12."),
)
MESSAGE_IDS = tuple(f"demo-{number}" for number in range(1, len(OPENING) + 1))


async def without_the_demo(store: "Store", channels: Iterable[Channel], since: float) -> dict[Channel, float]:
    """Each channel, with the time from which to count it. Beside other channels, the room counts from after the demo.

    A channel of the room that has nothing left to count is left out.
    """
    listed = list(channels)
    starts = {each: since for each in listed if each.platform != MAIN.platform or await store.count_messages(each)}
    if MAIN in starts and len(starts) > 1:
        demo = [said.at for message_id in MESSAGE_IDS if (said := await store.message(MAIN, message_id))]
        starts[MAIN] = max(since, nextafter(max(demo, default=-inf), inf))
        if len(demo) == await store.count_messages(MAIN):
            del starts[MAIN]
    return starts or dict.fromkeys(listed, since)
