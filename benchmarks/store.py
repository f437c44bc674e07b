"""The processor time that the store takes for a live event, and how its common operations fare in a long channel.

Run `python -m benchmarks.store CHAT.jsonl... [--url POSTGRES_URL]`. SQLite's file is made in the temporary folder, so
that disk is measured. A PostgreSQL database must be empty, and its server's time is not counted.
"""

import argparse
import asyncio
import resource
import time
from collections.abc import Awaitable, Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory

from adapters.store.store import Store, open_store
from benchmarks.traffic import PEOPLE, read_chat
from core.events import Channel, Edit, Message, Person

SENDERS = [Person(id=f"U{number:010}", name=name) for number, name in enumerate(PEOPLE)]


def channel(number: int) -> Channel:
    return Channel(platform="slack", workspace="T0000000001", id=f"C{number:010}", name=f"team-{number}")


def message(at: float, text: str) -> Message:
    """As large as one from Slack."""
    url = f"https://example.slack.com/archives/C0000000001/p{at * 1e6:.0f}"
    return Message(id=f"{at:.6f}", at=at, sender=SENDERS[len(text) % len(SENDERS)], text=text, mentions=(), url=url)


def history(chat: Iterator[str], count: int, *, every: float, until: float) -> list[Message]:
    return [message(until - every * left, next(chat)) for left in range(count, 0, -1)]


async def seconds(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


async def live(store: Store, chat: Iterator[str], options: argparse.Namespace) -> None:
    async def hear(room: Channel) -> None:
        await store.record(room, [message(time.time(), next(chat))])
        await store.advance(room)

    async def timed(room: Channel) -> None:
        waits.append(await seconds(hear(room)))

    rooms, random, waits = [channel(number) for number in range(options.channels)], Random(1), list[float]()
    for room in rooms:
        await store.record(room, history(chat, options.held, every=600, until=time.time()))
        await store.advance(room)
    start, before = time.monotonic(), time.process_time()
    async with asyncio.TaskGroup() as tasks:
        for number in range(int(options.rate * options.seconds)):
            await asyncio.sleep(start + number / options.rate - time.monotonic())
            tasks.create_task(timed(random.choice(rooms)))
    cost, cuts = (time.process_time() - before) / len(waits), quantiles(waits, n=100)
    print(f"{len(waits) / (time.monotonic() - start):,.0f} events/s in {len(rooms):,} channels")
    print(f"  {1000 * cost:.2f} ms of processor time each")
    print(f"  recorded and judged: median {1000 * cuts[49]:.0f} ms, 99th percentile {1000 * cuts[98]:.0f} ms")
    print(f"  at most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB")


async def main(home: Path, options: argparse.Namespace) -> None:
    chat, long = cycle(read_chat(options.chat)), channel(-1)
    async with open_store(home, url=options.url) as store:
        await live(store, chat, options)
        if not options.long:
            return
        past = history(chat, options.long, every=60, until=time.time())
        taken = await seconds(store.record(long, past)) + await seconds(store.advance(long))
        print(f"in bulk: {options.long / taken:,.0f} messages/s")
    async with open_store(home, url=options.url) as store:
        await store.record(long, [message(time.time(), "I vote for Redis")])
        print(f"after a restart, in a channel of {options.long:,}: {1000 * await seconds(store.advance(long)):.0f} ms")
        edit = Edit(at=time.time(), message_id=past[0].id, text="new")
        await store.record(long, [message(time.time(), "3 votes for Redis"), edit])
        print(f"a claim and an old message's edit: {1000 * await seconds(store.advance(long)):.0f} ms")
        search = store.consult(long, lambda judge: list(islice(judge.record.search("server"), 20)))
        print(f"a search: {1000 * await seconds(search):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", nargs="+", type=Path, help="conversation files, whose text fills the channels")
    parser.add_argument("--url", help="of an empty PostgreSQL database, to use instead of SQLite")
    parser.add_argument("--rate", type=float, default=500, help="events a second")
    parser.add_argument("--channels", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--held", type=int, default=100, help="messages in each channel beforehand")
    parser.add_argument("--long", type=int, default=50_000, help="messages in the long channel")
    with TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder), parser.parse_args()))
