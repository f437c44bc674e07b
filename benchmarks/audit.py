"""How fast `onrecord audit` reads real chat, starts, scales, and copes with the worst messages.

Run `python benchmarks/audit.py CHAT.jsonl...`. Times are processor time, and each is the best of a few runs.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from core.demo import DEMO_CONVERSATION
from core.events import Channel, Message, Person
from core.judge import Judge

RUNS = 3
LONGEST_MESSAGE = 40_000
AWKWARD_UNITS = (
    "a",
    "1",
    "1,",
    "1.",
    " ",
    "\n",
    '"',
    "`",
    "@a ",
    "@ATLAS ",
    "+1 ",
    ":a",
    "👍",
    "> ",
    "(",
    "5 votes for GROK. ",
    "5 votes for GROK, ",
    "5 votes for GROK ",
    "I vote for GROK or ",
    "Vote: A or B or ",
    "@ATLAS wasn't mentioned. ",
    "OPUS never replied about the launch. ",
    "CLIO missed the standup and ",
    "We agreed the launch is on March 10. ",
    "OPUS said the cap is $40k. ",
    "Decided: the cap is $40k\n",
    "5 votes for GROK, OPUS voted for GROK, GROK won, CLIO never replied, we agreed on March 10, NEXUS said Friday. ",
)


def audit_seconds(path: Path, runs: int = RUNS) -> float:
    def once() -> float:
        before = os.times()
        command = [str(Path(sys.executable).with_name("onrecord")), "audit", str(path), "--format", "json"]
        subprocess.run(command, capture_output=True, check=True)
        after = os.times()
        return after.children_user + after.children_system - before.children_user - before.children_system

    return min(once() for _ in range(runs))


def repeated(rows: list[dict[str, str]], times: int) -> Iterator[dict[str, str]]:
    """The same chat again and again, each time after the last has ended."""
    first, last = (datetime.fromisoformat(row["timestamp"]) for row in (rows[0], rows[-1]))
    for turn in range(times):
        shift = turn * (last - first + timedelta(days=1))
        for row in rows:
            at = datetime.fromisoformat(row["timestamp"]) + shift
            yield {"sender": row["sender"], "content": row["content"], "timestamp": at.isoformat()}


def write(path: Path, rows: Iterator[dict[str, str]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def slowest_long_message(rows: list[dict[str, str]]) -> tuple[float, str]:
    """Each long message comes after real chat and a vote, and before a claim that has to read it too."""
    history = [*((row["sender"], row["content"]) for row in rows[:1000]), *DEMO_CONVERSATION]
    prose = " ".join(row["content"] for row in rows)
    times = []
    for unit in (*AWKWARD_UNITS, prose):
        judge = Judge(Channel(platform="bench", workspace="", id="long"))
        long_text = "".join(islice(cycle(unit), LONGEST_MESSAGE))
        lines = [*history, ("GEMINI", long_text), ("CLIO", "4 votes for GROK")]
        messages = [
            Message(id=str(number), at=1.7e9 + number, sender=Person(id=name, name=name), text=text)
            for number, (name, text) in enumerate(lines)
        ]
        judge.advance(messages[:-2])
        for message in messages[-2:]:
            start = time.process_time()
            judge.advance([message])
            times.append((time.process_time() - start, unit[:40]))
    return max(times)


def main(paths: list[Path], folder: Path) -> None:
    chats = {path: [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()] for path in paths}
    rows = chats[paths[0]]
    start_up = audit_seconds(write(folder / "short.jsonl", repeated(rows[:2], 1)), runs=5)
    print(f"start-up: {start_up:.2f} s")
    seconds = {path: audit_seconds(path) for path in paths}
    for path, taken in seconds.items():
        print(f"{path.name}: {len(chats[path]) / taken:,.0f} messages/s, start-up included")
    print(f"together: {sum(map(len, chats.values())) / sum(seconds.values()):,.0f} messages/s")
    tenfold = audit_seconds(write(folder / "long.jsonl", repeated(rows, 10)), runs=1)
    ratio = (tenfold - start_up) / 10 / (seconds[paths[0]] - start_up)
    print(f"{paths[0].name} ten times over: {10 * len(rows) / tenfold:,.0f} messages/s, {ratio:.2f} times the cost")
    slowest, unit = slowest_long_message(rows)
    print(f"slowest message of {LONGEST_MESSAGE:,} characters: {1000 * slowest:.0f} ms, made of {unit!r}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with TemporaryDirectory() as scratch:
        main(list(map(Path, sys.argv[1:])), Path(scratch))
