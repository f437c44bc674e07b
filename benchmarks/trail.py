"""What the trail and a backup cost on a large store, in processor time.

Run `python -m benchmarks.trail [--entries N] [--channels N]`. Half of the entries go to one channel.
"""

import argparse
import asyncio
import json
import resource
import time
from collections.abc import Awaitable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from adapters.store.store import Store, open_store
from adapters.store.trail import chain
from benchmarks.store import channel, message
from bot.config.settings import load_settings
from bot.features.trail.documents import checkpoint_json
from bot.features.trail.keys import trusted_keys
from bot.features.trail.proving import prove
from bot.features.trail.signing import sign
from bot.features.trail.verifying import verify
from bot.ops.backup.restoring import RestoreOptions, restore_backup
from bot.ops.backup.taking import take_backup

T = TypeVar("T")

TEXT = "the staging deploy is through, and the dashboards look much as they did on Monday"
START = 1_772_452_800.0


async def timed(name: str, work: Awaitable[T]) -> T:
    start = time.process_time()
    result = await work
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name:32} {time.process_time() - start:7.2f} s   peak so far {peak:.0f} MB", flush=True)
    return result


def chaining(count: int = 50_000) -> None:
    """One message at a time, as they come live."""
    tip, start = chain.start("bench"), time.process_time()
    for seq in range(1, count + 1):
        row = chain.blank(seq)._asdict() | {"seq": seq, "recorded_at": START, "type": "message", "body": "x" * 270}
        tip = chain.extend(tip, [row], [{"seq": seq, "slot": "text", "person_id": "U0000000001", "text": TEXT}])
    print(f"{'chain one message':32} {(time.process_time() - start) / count * 1e6:7.1f} µs")


async def fill(store: Store, entries: int, channels: int) -> str:
    """Returns the id of a finding near the start of the long channel. The rest is left unjudged, to save time."""
    await store.record(channel(0), [message(START - 1, "@Cy can you look?"), message(START, "@Cy wasn't mentioned")])
    [finding] = await store.advance(channel(0))
    for number in range(channels):
        count = entries // 2 // (channels - 1 if number else 1)
        for first in range(0, count, 2000):
            times = range(first + 1, min(count, first + 2000) + 1)
            await store.record(channel(number), [message(START + at, TEXT) for at in times])
    return finding.id


async def measure(folder: Path, options: argparse.Namespace) -> None:
    home = folder / "home"
    async with open_store(home) as store:
        finding_id = await timed("fill", fill(store, options.entries, options.channels))
        signed = await timed("checkpoint, every channel new", sign(store, home))
        for number in range(min(200, options.channels)):
            await store.record(channel(number), [message(START + 1e7, TEXT)])
        await timed("checkpoint, 200 channels moved", sign(store, home))
        proof = await timed("prove", prove(store, home, finding_id))
        result = await timed("verify", verify(store, trusted_keys(home)))
    path, _ = await timed("backup", take_backup(load_settings(home=home), folder))
    settings = load_settings(home=folder / "new", erasure_list=home / "erasures.jsonl")
    await timed("restore", restore_backup(settings, path, RestoreOptions()))
    print(f"{result.entries:,} entries in {result.channels:,} channels, {len(result.faults)} faults")
    short, whole = checkpoint_json(signed.checkpoint, []), checkpoint_json(*signed[:2])
    for name, document in {"proof": proof, "short checkpoint": short, "checkpoint": whole}.items():
        print(f"{name:32} {len(json.dumps(document, indent=1)):,} bytes")
    print(f"store {(home / 'onrecord.db').stat().st_size / 1e6:,.0f} MB, backup {path.stat().st_size / 1e6:,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--channels", type=int, default=10_000)
    options = parser.parse_args()
    chaining()
    with TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), options))


if __name__ == "__main__":
    main()
