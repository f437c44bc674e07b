"""What grouping commits gains, and how the store's common operations fare in a long channel.

Run `python benchmarks/store.py [MESSAGES]`. The store is made in the temporary folder, so that disk is measured.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.store.store import Store, open_store
from core.events import Channel, Edit, Message, Person

CHANNELS = 200
ROUNDS = 5


def channel(number: int) -> Channel:
    return Channel(platform="bench", workspace="local", id=str(number))


def message(number: int, text: str = "") -> Message:
    sender = Person(id=str(number % 20), name=f"Person{number % 20}")
    return Message(id=str(number), at=1.7e9 + 60 * number, sender=sender, text=text or f"a note on ticket {number}")


async def seconds(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


async def hear(store: Store, channels: range) -> None:
    for number in channels:
        for turn in range(ROUNDS):
            await store.record(channel(number), [message(turn)])
            await store.advance(channel(number))


async def main(home: Path, length: int) -> None:
    long = channel(-1)
    async with open_store(home) as store:
        alone = await seconds(hear(store, range(CHANNELS)))
        grouped = await seconds(asyncio.gather(*(hear(store, range(n, n + 1)) for n in range(CHANNELS, 2 * CHANNELS))))
        events = CHANNELS * ROUNDS
        print(f"recorded and judged one at a time: {events / alone:,.0f} events/s")
        print(f"in {CHANNELS} channels at once: {events / grouped:,.0f} events/s ({alone / grouped:.1f} times as fast)")
        recording = await seconds(store.record(long, [message(number) for number in range(length)]))
        print(f"in bulk: {length / (recording + await seconds(store.advance(long))):,.0f} messages/s")
    async with open_store(home) as store:
        await store.record(long, [message(length, "I vote for Redis")])
        print(f"after a restart, in a channel of {length:,}: {1000 * await seconds(store.advance(long)):.0f} ms")
        await store.record(long, [message(length + 1, "3 votes for Redis"), Edit(at=2e9, message_id="5", text="new")])
        print(f"a claim and an old message's edit: {1000 * await seconds(store.advance(long)):.0f} ms")
        search = store.consult(long, lambda judge: judge.archive.search(["ticket", "77"], before=None, limit=20))
        print(f"a search: {1000 * await seconds(search):.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder), int(sys.argv[1]) if len(sys.argv) > 1 else 50_000))
