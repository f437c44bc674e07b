"""What each kind of erasing costs in a large store, and how long it keeps a live event waiting.

Run `python -m benchmarks.privacy CHAT.jsonl... --messages COUNT [--url POSTGRES_URL]`. SQLite's file is made in the
temporary folder, so that disk is measured. A PostgreSQL database must be empty, and its server's work is not counted.
The exit status is 1 if an event waited for over a second.
"""

import argparse
import asyncio
import resource
import sys
import time
from collections.abc import Awaitable, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.store.state.preferences import Member
from adapters.store.store import Store, open_store
from benchmarks.store import channel, history, message
from benchmarks.traffic import read_chat
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.forgetting import forget, person_called
from bot.features.privacy.retention import expire, sweep_revisions
from core.events import Channel, Deletion, Edit, Event, Person
from core.text.periods import DAY

DAYS = 100
LEAVER = Person(id="U-leaver", name="Leaver")


def written() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_oublock * 512


async def measure(name: str, store: Store, work: Awaitable[object]) -> float:
    """Returns the longest that an event waited. The bytes include those events' own."""
    start, before, longest = time.perf_counter(), written(), 0.0
    task = asyncio.ensure_future(work)
    due = start
    while not task.done():
        await store.record(channel(-1), [message(time.time(), "hello")])
        longest, due = max(longest, time.perf_counter() - due), time.perf_counter() + 0.1
        await asyncio.wait([task], timeout=0.1)
    await task
    taken, megabytes = time.perf_counter() - start, (written() - before) / 1e6
    print(f"{name}: {taken:.2f} s, {megabytes:.1f} MB written; an event waited {longest:.2f} s", flush=True)
    return longest


async def main(home: Path, options: argparse.Namespace) -> float:
    chat, listing, now = cycle(read_chat(options.chat)), ErasureList(home / "erasures.jsonl"), time.time()
    rooms, each = [channel(number) for number in range(options.channels)], options.messages // options.channels
    async with open_store(home, url=options.url) as store:
        deletions = []
        for number, room in enumerate(rooms):
            # In one channel of a hundred, the leaver speaks, a message is deleted, and the oldest will expire.
            said = history(chat, each, every=DAYS * DAY / each, until=now + (DAY if number % 100 else 0))
            if number % 100 == 0:
                said[::5] = [replace(one, sender=LEAVER) for one in said[::5]]
                deletions.append((room, Deletion(at=now, message_id=said[-2].id)))
            await store.record(room, said, imported=True)
            await store.advance(room)
        size = "PostgreSQL" if options.url else f"{(home / 'onrecord.db').stat().st_size / 1e6:,.0f} MB"
        print(f"{each * len(rooms):,} messages in {len(rooms):,} channels, {size}", flush=True)

        async def erase(changes: Sequence[tuple[Channel, Event]]) -> None:
            for room, change in changes:
                await store.record(room, [change])
            await sweep_revisions(store, listing)
            await store.eraser.scrub()

        async def expire_and_scrub() -> None:
            await expire(store, DAYS)
            await store.eraser.scrub()

        typo = Edit(at=now + 2 * DAY, message_id=said[each // 2].id, text="corrected")
        leaver = Member(rooms[0].platform, rooms[0].workspace, LEAVER.id)
        steps = {
            "the first sweep": erase([]),
            "a sweep that finds nothing": erase([]),
            "one corrected typo": erase([(rooms[-1], typo)]),
            f"{len(deletions)} deletions": erase(deletions),
            "a look for what has expired": expire(store, 2 * DAYS),
            f"expiry in {len(deletions)} channels": expire_and_scrub(),
            "the daily compacting of the index": store.eraser.scrub(thorough=True),
            "finding a person by name": person_called(store, LEAVER.name),
            f"forgetting {len(deletions) * each // 5:,} messages": forget(store, listing, [leaver]),
        }
        return max([await measure(name, store, work) for name, work in steps.items()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", nargs="+", type=Path, help="conversation files, whose text fills the channels")
    parser.add_argument("--messages", type=int, default=1_000_000)
    parser.add_argument("--channels", type=int, default=10_000)
    parser.add_argument("--url", help="an empty PostgreSQL database")
    with TemporaryDirectory() as folder:
        sys.exit(asyncio.run(main(Path(folder), parser.parse_args())) > 1)
