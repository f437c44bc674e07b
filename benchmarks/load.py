"""`onrecord run` under a steady load from a loopback Slack, and a Bolt app that does nothing under the same.

Run `python -m benchmarks.load CHAT.jsonl... [--rate 500] [--channels 200] [--seconds 300] [--beside CHECKOUT]`,
on Linux.
"""

import argparse
import asyncio
import gc
import os
import shlex
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from benchmarks.checkouts import command_of
from benchmarks.traffic import BusySlack, read_chat
from tests.fakes.process import COMMAND, isolated_environment

BASELINE = [sys.executable, str(Path(__file__).with_name("idle_bolt.py"))]
SAMPLES = 10
SETTLING = 3  # seconds


@dataclass
class Run:
    slack: BusySlack
    processor_seconds: float
    megabytes: list[float]  # at the start, and after each tenth of the run

    @property
    def cost(self) -> float:
        return 1000 * self.processor_seconds / self.slack.sent


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def spread(seconds: list[float]) -> str:
    cuts = quantiles(seconds, n=100, method="inclusive")
    return (
        f"median {1000 * cuts[49]:.0f} ms, 99th percentile {1000 * cuts[98]:.0f} ms, most {1000 * max(seconds):.0f} ms"
    )


async def until_idle(slack: BusySlack) -> None:
    """A new bot reads each channel's history and introduces itself there."""
    await slack.connected()
    calls = -1
    while calls != (calls := len(slack.api.calls)):  # noqa: ASYNC110
        await asyncio.sleep(SETTLING)


async def measure(command: list[str], options: argparse.Namespace, seconds: float) -> Run:
    with TemporaryDirectory() as name:
        folder = Path(name)
        async with BusySlack(options.channels, read_chat(options.chat)) as slack:
            # The cap on replies is lifted, since each channel has a miscount a minute.
            settings = {**slack.environment, "ONRECORD_REPLIES_PER_HOUR": "1000", "ONRECORD_LOG_LEVEL": "warning"}
            app = await asyncio.create_subprocess_exec(
                *command, cwd=folder, env=isolated_environment(folder, **settings), stdout=asyncio.subprocess.DEVNULL
            )
            try:
                greetings = 0 if command == BASELINE else options.channels
                await slack.until(lambda: len(slack.calls("chat.postMessage")) >= greetings, timeout=600)
                await until_idle(slack)
                before, memory = processor_seconds(app.pid), [megabytes(app.pid)]
                for _ in range(SAMPLES):
                    await slack.talk(options.rate, seconds / SAMPLES)
                    memory.append(megabytes(app.pid))
                await slack.until(lambda: len(slack.acknowledgements) == slack.sent, timeout=600)
                owed = len(slack.miscounts) if greetings else 0
                with suppress(AssertionError, TimeoutError):  # the figures say how many were answered
                    await slack.until(lambda: len(slack.reply_times()) >= owed, timeout=60)
                await until_idle(slack)
                return Run(slack, processor_seconds(app.pid) - before, memory)
            finally:
                app.terminate()
                await app.wait()


def show(name: str, run: Run) -> None:
    print(f"{name}: {run.slack.sent:,} events, {run.cost:.2f} ms of processor time each")
    print(f"  acknowledged: {spread(run.slack.acknowledgements)}")
    if replies := run.slack.reply_times():
        print(f"  {len(replies):,} replies to {len(run.slack.miscounts):,} miscounts: {spread(replies)}")
    print("  resident MB:", *(f"{sample:.0f}" for sample in run.megabytes), flush=True)


async def main(options: argparse.Namespace) -> None:
    gc.disable()  # a pause of the fake's would be charged to the app
    commands = {"OnRecord": shlex.split(options.command)}
    if options.beside:
        commands["the other checkout"] = [*command_of(options.beside), "run"]
    show("idle Bolt app", idle := await measure(BASELINE, options, options.baseline_seconds or options.seconds))
    for name, command in commands.items():
        show(name, run := await measure(command, options, options.seconds))
        print(f"  {run.cost / idle.cost:.1f} times the idle app's processor time", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", nargs="+", type=Path, help="conversation files, whose text fills the channels")
    parser.add_argument("--rate", type=float, default=500, help="events a second")
    parser.add_argument("--channels", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--baseline-seconds", type=float, help="if not the same")
    parser.add_argument("--command", default=shlex.join([COMMAND, "run"]), help="to run it under a profiler")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="another checkout, to compare with")
    asyncio.run(main(parser.parse_args()))
