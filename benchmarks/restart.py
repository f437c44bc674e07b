"""How soon `onrecord run` is ready with a large store, and how long `/audit report` then takes.

Run `python -m benchmarks.restart CHAT.jsonl... [--messages 1000000] [--channels 200] [--days 365]`, on Linux.
Filling the store takes some minutes; with `--folder` it is kept, and used again by the next run.
"""

import argparse
import asyncio
import random
import re
import time
from collections.abc import Iterator
from html import escape
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.store.state.channels import ChannelState
from adapters.store.store import open_store
from benchmarks.load import megabytes, processor_seconds, until_idle
from benchmarks.store import SENDERS, history
from benchmarks.traffic import OPTIONS, read_chat
from core.events import Channel, Message
from core.text.periods import DAY
from tests.fakes.process import RunningBot
from tests.fakes.slack import FakeSlack
from tests.fakes.slack.world import TEAM

_AT_ONCE = 5000
_COMPARED = 400


def miscount() -> list[tuple[str, str]]:
    """Seldom the same twice, since a kept store would not repeat its correction."""
    option, rival = random.sample(OPTIONS, 2)
    ballots = [(voter, f"I vote for {option}") for voter in ("Bastian", "Chiyo", "Dagny")]
    return [("Amara", f"Vote: {option} or {rival}?"), *ballots, ("Amara", f"Vote count: 1 vote for {option}")]


async def fill(home: Path, channels: list[Channel], chat: Iterator[str], options: argparse.Namespace) -> None:
    """The channels take turns, so that their entries are mixed on the disk as they would be."""
    each, now = options.messages // len(channels), time.time()
    every, turn = options.days * DAY / each, max(1, _AT_ONCE // len(channels))

    async def add(channel: Channel, left: int) -> None:
        count = min(turn, left)
        await store.record(channel, history(chat, count, every=every, until=now - every * (left - count)))
        await store.advance(channel)

    async with open_store(home) as store:
        for left in range(each - await store.count_messages(channels[-1]), 0, -turn):
            await asyncio.gather(*(add(channel, left) for channel in channels))
        for channel in channels:
            state = ChannelState(channel=channel, readable=True, invited=True, recording=True)
            await store.channels.save(state, heard_until=now)


async def give_history(slack: FakeSlack, home: Path, channels: list[Channel]) -> None:
    """The bot compares its newest messages with Slack's, and would take those that Slack lacks for deleted."""
    for sender in SENDERS:
        slack.world.add_user(sender.name, user_id=sender.id)
    async with open_store(home) as store:
        for channel in channels:
            for said in await store.recent_events(channel, _COMPARED):
                if isinstance(said, Message):
                    record = {
                        "type": "message",
                        "ts": said.id,
                        "user": said.sender.id,
                        "text": escape(said.text, False),
                    }
                    slack.world.named(channel.name).messages[said.id] = record


async def main(folder: Path, options: argparse.Namespace) -> None:
    async with FakeSlack() as slack:
        names = ["general", *(f"team-{number}" for number in range(1, options.channels))]
        for name in names[1:]:
            await slack.add_channel(name)
        channels = [Channel(platform="slack", workspace=TEAM, id=slack.channel_id(name), name=name) for name in names]
        bot = RunningBot(folder, slack, ONRECORD_REPLIES_PER_HOUR="1000")
        await fill(bot.home, channels, cycle(read_chat(options.chat)), options)
        await give_history(slack, bot.home, channels)
        size = (bot.home / "onrecord.db").stat().st_size / 1e6
        print(f"{options.messages:,} messages over {options.days} days in {len(names)} channels: {size:,.0f} MB")
        async with bot:
            await until_idle(slack)
            await bot.kill()
            await slack.disconnected()
            await restart(bot, slack, names[-1])


async def restart(bot: RunningBot, slack: FakeSlack, channel: str) -> None:
    """After a kill. The channel is the last to be caught up, and the miscount there is made while the bot is down."""

    def show(what: str, since: float, spent: float) -> None:
        spent = processor_seconds(bot.process.pid) - spent
        print(f"  {what}: {time.monotonic() - since:.2f} s ({spent:.2f} s of processor time)", flush=True)

    claim = [await slack.say(sender, text, channel=channel) for sender, text in miscount()][-1]
    start = time.monotonic()
    await bot.start()
    show("connected", start, 0)
    await slack.until(lambda: any(shown.thread == claim for shown in slack.shown), timeout=600)
    show("caught up, and answered a claim that it had missed", start, 0)
    for command in ("report", "report 30d"):
        start, spent = time.monotonic(), processor_seconds(bot.process.pid)
        answer = await slack.command("Amara", command, channel=channel)
        show(f"/audit {command}, with {re.findall('[0-9,]+ messages', answer.text)[0]}", start, spent)
    print(f"  resident: {megabytes(bot.process.pid):.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", nargs="+", type=Path, help="conversation files, whose text fills the channels")
    parser.add_argument("--messages", type=int, default=1_000_000)
    parser.add_argument("--channels", type=int, default=200)
    parser.add_argument("--days", type=int, default=365, help="over which the messages were sent")
    parser.add_argument("--folder", type=Path, help="in which to keep the store")
    chosen = parser.parse_args()
    with TemporaryDirectory() as scratch:
        asyncio.run(main(chosen.folder or Path(scratch), chosen))
