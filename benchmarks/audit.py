"""How fast `onrecord audit` reads real chat, starts, scales, and copes with the worst messages.

Run `python -m benchmarks.audit CHAT.jsonl [--beside CHECKOUT]`. Times are processor time, start-up included, and each
is the best of a few runs. The two checkouts take turns.
"""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import cycle, islice, permutations
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.checkouts import command_of
from benchmarks.traffic import OPTIONS, PEOPLE
from core.demo import DEMO_CONVERSATION
from core.events import Channel, Message, Person
from core.judge import Judge
from tests.fakes.process import isolated_environment

Rows = list[dict[str, str]]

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


def seconds_of(command: list[str], folder: Path) -> float:
    before = os.times()
    subprocess.run(command, capture_output=True, check=True, env=isolated_environment(folder))
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def timed(lines: Iterable[tuple[str, str]]) -> Rows:
    start = datetime.fromisoformat("2026-01-05T09:00:00Z")
    return [
        {"sender": sender, "content": text, "timestamp": (start + timedelta(seconds=20 * number)).isoformat()}
        for number, (sender, text) in enumerate(lines)
    ]


def votes(count: int) -> Iterator[tuple[str, str]]:
    """Back to back, seven messages each."""
    for option, rival in islice(cycle(permutations(OPTIONS, 2)), count):
        yield PEOPLE[0], f"Vote: {option} or {rival}?"
        yield from ((voter, f"I vote for {option}") for voter in PEOPLE[1:5])
        yield PEOPLE[5], f"I vote for {rival}"
        yield PEOPLE[0], f"Vote count: 4 votes for {option}"


def long_posts(rows: Rows, count: int) -> Iterator[tuple[str, str]]:
    """Of 40 lines of chat each, with a vote after every tenth."""
    lines = cycle(row["content"] for row in rows)
    for number, sender in zip(range(count), cycle(PEOPLE)):
        yield sender, "\n".join(islice(lines, 40))
        yield from votes(number % 10 == 9)


def repeated(rows: Rows, times: int) -> Iterator[dict[str, str]]:
    """The same chat again and again, each time after the last has ended."""
    first, last = (datetime.fromisoformat(row["timestamp"]) for row in (rows[0], rows[-1]))
    for turn in range(times):
        shift = turn * (last - first + timedelta(days=1))
        for row in rows:
            at = datetime.fromisoformat(row["timestamp"]) + shift
            yield {"sender": row["sender"], "content": row["content"], "timestamp": at.isoformat()}


def write(path: Path, rows: Iterable[dict[str, str]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def slowest_long_message(rows: Rows) -> tuple[float, str]:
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


def main(options: argparse.Namespace, folder: Path) -> None:
    rows = [json.loads(line) for line in options.chat.read_text(encoding="utf-8").splitlines()]
    ours, theirs = command_of(), [command_of(options.beside)] if options.beside else []

    def best(said: Iterable[dict[str, str]], *commands: list[str], runs: int = options.runs) -> list[float]:
        arguments = ["audit", str(write(folder / "chat.jsonl", said)), "--format", "json"]
        rounds = [[seconds_of([*command, *arguments], folder) for command in commands] for _ in range(runs)]
        return list(map(min, zip(*rounds, strict=True)))

    [start_up] = best(rows[:2], ours)
    print(f"start-up: {start_up:.2f} s")
    for name, short, tenfold in (
        (options.chat.name, rows, repeated(rows, 10)),
        ("votes", timed(votes(140)), timed(votes(1400))),
        ("long posts", timed(long_posts(rows, 100)), timed(long_posts(rows[:4000], 1000))),
    ):
        taken, *other = best(short, ours, *theirs)
        beside = "".join(f"; the other checkout takes {each:.2f} s, {each / taken:.2f} times as long" for each in other)
        print(f"{name}: {len(short):,} messages in {taken:.2f} s{beside}", flush=True)
        [long] = best(tenfold, ours, runs=1)
        print(f"  at ten times the size: {(long - start_up) / 10 / (taken - start_up):.2f} times the cost of a message")
    slowest, unit = slowest_long_message(rows)
    print(f"slowest message of {LONGEST_MESSAGE:,} characters: {1000 * slowest:.0f} ms, made of {unit!r}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", type=Path, help="a conversation file")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="another checkout, to compare with")
    parser.add_argument("--runs", type=int, default=3)
    with TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
