"""What sweeping, expiry, forgetting and a scrub cost in a large store, and how long each keeps a live event waiting.

Run `python -m benchmarks.privacy CHAT.jsonl...`. The store is made in the temporary folder, so that disk is measured.
"""

import argparse
import asyncio
import time
from collections.abc import Awaitable
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.store.state.preferences import Member
from adapters.store.store import Store, open_store
from benchmarks.store import channel, history, message
from benchmarks.traffic import read_chat
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.forgetting import forget
from bot.features.privacy.naming import person_called
from bot.features.privacy.sweeping import expire, sweep_revisions
from core.events import Deletion, Person
from core.text.periods import DAY

DAYS = 100
LEAVER = Person(id="U-leaver", name="Leaver")


async def measure(name: str, store: Store, work: Awaitable[object]) -> None:
    start, before, longest = time.perf_counter(), time.process_time(), 0.0
    task = asyncio.ensure_future(work)
    while not task.done():
        asked = time.perf_counter()
        await store.record(channel(-1), [message(time.time(), "hello")])
        longest = max(longest, time.perf_counter() - asked)
        await asyncio.wait([task], timeout=0.1)
    await task
    taken, used = time.perf_counter() - start, time.process_time() - before
    print(f"{name}: {taken:.2f} s, {used:.2f} s of processor time; an event waited {longest:.2f} s", flush=True)


async def main(home: Path, options: argparse.Namespace) -> None:
    chat, listing, now = cycle(read_chat(options.chat)), ErasureList(home / "erasures.jsonl"), time.time()
    rooms, each = [channel(number) for number in range(options.channels)], options.messages // options.channels
    async with open_store(home) as store:
        deletions = []
        for number, room in enumerate(rooms):
            # In one channel of a hundred, the leaver speaks, a message is deleted, and the oldest will expire.
            said = history(chat, each, every=DAYS * DAY / each, until=now + (DAY if number % 100 else 0))
            if number % 100 == 0:
                said[::5] = [replace(one, sender=LEAVER) for one in said[::5]]
                deletions.append((room, Deletion(at=now, message_id=said[-2].id)))
            await store.record(room, said, imported=True)
            await store.advance(room)
        size = (home / "onrecord.db").stat().st_size
        print(f"{each * len(rooms):,} messages in {len(rooms):,} channels, {size / 1e6:,.0f} MB", flush=True)

        await measure("the first sweep", store, sweep_revisions(store, listing))
        await measure("a sweep that finds nothing", store, sweep_revisions(store, listing))
        for room, deletion in deletions:
            await store.record(room, [deletion])
            await store.advance(room)
        await measure(f"a sweep of {len(deletions)} deletions", store, sweep_revisions(store, listing))
        await measure("a look for what has expired", store, expire(store, 2 * DAYS))
        await measure(f"expiry in {len(deletions)} channels", store, expire(store, DAYS))
        await measure("a scrub", store, store.eraser.scrub())
        await measure("finding a person by name", store, person_called(store, LEAVER.name))
        leaver = Member(rooms[0].platform, rooms[0].workspace, LEAVER.id)
        await measure(f"forgetting {len(deletions) * each // 5:,} messages", store, forget(store, listing, [leaver]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", nargs="+", type=Path, help="conversation files, whose text fills the channels")
    parser.add_argument("--messages", type=int, default=1_000_000)
    parser.add_argument("--channels", type=int, default=10_000)
    with TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder), parser.parse_args()))
