"""Kill `onrecord run` at random moments under load, and count lost events and missing or doubled replies.

Run it from the repository's root: python -m benchmarks.kills [--runs 200] [--seed 1]
"""

import argparse
import asyncio
import random
import sys
import time
from collections import Counter
from contextlib import redirect_stderr
from io import StringIO
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.fakes.discord import FakeDiscord
from tests.fakes.kills import FAULTS, kill_repeatedly
from tests.fakes.slack import FakeSlack

KILLS_PER_STORE = 10


async def main(runs: int, seed: int) -> int:
    total, started, dice = Counter[str](), time.monotonic(), random.Random(seed)
    # Only Slack acknowledges events, so it gets most of the runs.
    platforms = cycle((FakeSlack, FakeDiscord, FakeSlack, FakeSlack))
    while left := runs - total["kills"]:
        with TemporaryDirectory() as folder, redirect_stderr(StringIO()) as log:
            async with next(platforms)() as workspace:
                tally = await kill_repeatedly(workspace, Path(folder), min(left, KILLS_PER_STORE), dice)
        total.update(tally)
        print(f"{total['kills']:4} {type(workspace).__name__:12} {dict(+tally)}", file=sys.stderr)
        if any(tally[fault] for fault in FAULTS):
            print(log.getvalue(), file=sys.stderr)
    for name in ("kills", "messages", "contradictions", *FAULTS):
        print(f"{name:24}{total[name]:8,}")
    print(f"{'seconds':24}{time.monotonic() - started:8.0f}")
    return any(total[fault] for fault in FAULTS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    sys.exit(asyncio.run(main(arguments.runs, arguments.seed)))
