"""What an event and a job cost on PostgreSQL, in each kind of process, under a steady load from a loopback Slack.

Run `python -m benchmarks.workers CHAT.jsonl... [--rates 20 200] [--channels 200] [--runs 1] [--workers 2]`, on Linux,
with TEST_POSTGRES_URL naming a server on this machine. It makes a database of its own there, and drops it.
"""

import argparse
import asyncio
import gc
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.load import megabytes, processor_seconds, spread, until_idle
from benchmarks.traffic import BusySlack, read_chat
from tests.fakes import postgres
from tests.fakes.process import RunningBot, RunningWorker

IDLE_SECONDS = 10
_BACKENDS = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
_JOBS = "SELECT last_value FROM onrecord_jobs.procrastinate_jobs_id_seq"
_UNJUDGED = "SELECT id FROM channels WHERE cursor < head LIMIT 1"


class SpreadingSlack(BusySlack):
    async def _send(self, event: dict[str, object]) -> None:
        sockets = self.sockets.open
        first = next(iter(sockets))
        sockets[first] = sockets.pop(first)
        await super()._send(event)


class Meter:
    """From its making to `read`. PostgreSQL's share is that of its connections, without its background processes."""

    def __init__(self, url: str, groups: dict[str, list[RunningBot]]) -> None:
        self._url = url
        self._groups = groups
        self._started, self._jobs, self._used = time.monotonic(), self._count_jobs(), self._use()

    def read(self) -> tuple[float, int, dict[str, float]]:
        """The seconds that passed, the jobs given out, and each group's processor seconds."""
        spent = {
            name: sum(seconds - self._used[name].get(pid, 0) for pid, seconds in used.items())
            for name, used in self._use().items()
        }
        return time.monotonic() - self._started, self._count_jobs() - self._jobs, spent

    def _count_jobs(self) -> int:
        return int(postgres.run_sql(self._url, _JOBS)[0][0])

    def _use(self) -> dict[str, dict[int, float]]:
        pids = {name: [each.process.pid for each in group] for name, group in self._groups.items()}
        pids["PostgreSQL"] = [pid for (pid,) in postgres.run_sql(self._url, _BACKENDS)]
        used: dict[str, dict[int, float]] = {name: {} for name in pids}
        for name, group in pids.items():
            for pid in group:
                with suppress(FileNotFoundError):
                    used[name][pid] = processor_seconds(pid)
        return used


async def measure(slack: BusySlack, url: str, groups: dict[str, list[RunningBot]], options: argparse.Namespace) -> None:
    meter = Meter(url, groups)
    await asyncio.sleep(IDLE_SECONDS)
    seconds, _, spent = meter.read()
    idle = {name: used / seconds for name, used in spent.items()}
    print("idle, share of a core:", ", ".join(f"{name} {share:.1%}" for name, share in idle.items()))
    for rate in options.rates:
        meter, sent, answered = Meter(url, groups), slack.sent, len(slack.reply_times())
        await slack.talk(rate, options.seconds)
        await slack.until(lambda: len(slack.acknowledgements) == slack.sent, timeout=600)
        while postgres.run_sql(url, _UNJUDGED):  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        await until_idle(slack)
        (seconds, jobs, spent), events = meter.read(), slack.sent - sent
        print(f"{rate:g} events a second: {events:,} events, {jobs:,} jobs; processor time above idle:")
        for name, used in spent.items():
            above = 1000 * (used - idle[name] * seconds)
            per_job = f", {above / jobs:.2f} ms a job" if name == "workers" and jobs else ""
            print(f"  {name}: {above / events:.2f} ms an event{per_job}")
        if len(replies := slack.reply_times()[answered:]) > 1:
            print(f"  {len(replies):,} replies: {spread(replies)}", flush=True)
    print(f"{len(slack.reply_times()):,} replies to {len(slack.miscounts):,} miscounts")
    for name, group in groups.items():
        print(f"resident MB, {name}:", *(f"{megabytes(each.process.pid):.0f}" for each in group))
        for line in (line for each in group for line in each.log.splitlines() if " info " not in line):
            print(" ", line)


async def main(options: argparse.Namespace) -> None:
    gc.disable()  # a pause of the fake's would be charged to the bot
    async with AsyncExitStack() as stack:
        folder, url = Path(stack.enter_context(TemporaryDirectory())), stack.enter_context(postgres.new_database())
        slack = await stack.enter_async_context(SpreadingSlack(options.channels, read_chat(options.chat)))
        settings = {"ONRECORD_DATABASE_URL": url, "ONRECORD_REPLIES_PER_HOUR": "1000"}
        groups = {
            "workers": [RunningWorker(folder / f"worker-{n}", **settings) for n in range(options.workers)],
            "run": [RunningBot(folder / f"run-{n}", slack, **settings) for n in range(options.runs)],
        }
        for process in (*groups["workers"], *groups["run"]):
            stack.push_async_callback(process.kill)
            await process.start()
        await until_idle(slack)
        await measure(slack, url, groups, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", nargs="+", type=Path, help="conversation files, whose text fills the channels")
    parser.add_argument("--rates", nargs="+", type=float, default=[20, 200], help="events a second, one after another")
    parser.add_argument("--seconds", type=float, default=60, help="at each rate")
    parser.add_argument("--channels", type=int, default=200)
    parser.add_argument("--runs", type=int, default=1, help="how many `onrecord run`")
    parser.add_argument("--workers", type=int, default=2)
    if not postgres.SERVER:
        parser.error(postgres.WHY_SKIPPED)
    asyncio.run(main(parser.parse_args()))
