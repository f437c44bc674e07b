"""Audit a large made-up export with the real command, and report its CPU time and peak memory.

python benchmarks/large_export.py [--messages N] [--kind jsonl|slack|discord|csv]
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

NAMES = [f"{first}{last}" for first in ("ana", "bo", "cy", "dee", "eli") for last in "abcdefghij"]
SMALL_TALK = "the build is broken on staging and I can look at it again after lunch but the logs show a slow cache"
START = 1_740_000_000


class Said(NamedTuple):
    at: int
    sender: str
    text: str

    @property
    def timestamp(self) -> str:
        return datetime.fromtimestamp(self.at, UTC).isoformat()


def talk(rng: random.Random) -> Iterator[tuple[str, str]]:
    """Small talk, one line in twenty with a mention, and after every 500 lines a vote that is miscounted."""
    while True:
        for line in range(500):
            words = " ".join(rng.choices(SMALL_TALK.split(), k=rng.randint(3, 20)))
            yield rng.choice(NAMES), words if line % 20 else f"@{rng.choice(NAMES)} {words}?"
        chair, *voters = rng.sample(NAMES, 5)
        yield chair, "Vote: Postgres or Redis?"
        yield from ((voter, "I vote for Postgres") for voter in voters)
        yield chair, "2 votes for Postgres"


def conversation(count: int) -> Iterator[Said]:
    for number, (sender, text) in zip(range(count), talk(random.Random(1)), strict=False):
        yield Said(START + 30 * number, sender, text)


def write_jsonl(path: Path, messages: Iterator[Said]) -> None:
    with path.open("w") as file:
        for said in messages:
            print(json.dumps({"sender": said.sender, "content": said.text, "timestamp": said.timestamp}), file=file)


def write_csv(path: Path, messages: Iterator[Said]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("sender", "content", "timestamp"))
        writer.writerows((said.sender, said.text, said.timestamp) for said in messages)


def write_slack(path: Path, messages: Iterator[Said]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("users.json", json.dumps([{"id": name, "name": name, "team_id": "T1"} for name in NAMES]))
        archive.writestr("channels.json", json.dumps([{"id": "C0123456789", "name": "general"}]))
        for day, of_day in groupby(messages, key=lambda said: said.timestamp[:10]):
            records = [
                {"type": "message", "ts": f"{at}.000100", "user": name, "text": text} for at, name, text in of_day
            ]
            archive.writestr(f"general/{day}.json", json.dumps(records))


def write_discord(path: Path, messages: Iterator[Said]) -> None:
    with path.open("w") as file:
        file.write(
            f'{{"guild": {{"id": "{10**18}"}}, "channel": {{"id": "{10**18}", "name": "general"}}, "messages": ['
        )
        for number, said in enumerate(messages):
            record = {"id": str(10**18 + number), "type": "Default", "timestamp": said.timestamp, "content": said.text}
            author = {"id": said.sender, "name": said.sender}
            file.write("," * bool(number) + json.dumps(record | {"author": author, "mentions": []}) + "\n")
        file.write("]}")


WRITERS = {"jsonl": write_jsonl, "csv": write_csv, "slack": write_slack, "discord": write_discord}


def measure(kind: str, count: int, folder: Path) -> str:
    export, result = folder / kind, folder / "result.json"
    WRITERS[kind](export, conversation(count))
    command = [
        sys.executable,
        "-c",
        "from bot.surfaces.cli.main import main; main()",
        "audit",
        export,
        "--output",
        result,
    ]
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"the audit of {kind} failed")
    with result.open(encoding="utf-8") as file:
        summary = json.loads(next(line for line in file if '"summary"' in line).partition(":")[2].rstrip(",\n"))
    seconds = usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return (
        f"{kind}: {export.stat().st_size / 1e6:.0f} MB, {summary['messages']:,} messages, "
        f"{summary['claims']:,} claims, "
        f"{seconds:.1f} s of CPU ({count / seconds:,.0f} messages a second), peak {megabytes:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000_000)
    parser.add_argument("--kind", choices=WRITERS, action="append")
    arguments = parser.parse_args()
    for kind in arguments.kind or WRITERS:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(kind, arguments.messages, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
