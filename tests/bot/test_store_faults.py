"""The real `onrecord run` process, with a store that fails under it."""

import asyncio
import resource
import sqlite3
from contextlib import closing

import pytest

from adapters.store.database import sqlite
from adapters.store.errors import StoreError
from adapters.store.store import open_store
from core.demo import DEMO_CONVERSATION
from tests.fakes.chatter import GENERAL, demo_messages
from tests.fakes.process import RunningBot, run_command
from tests.fakes.slack import FakeSlack
from tests.fakes.waiting import until


@pytest.fixture
async def slack():
    async with FakeSlack() as slack:
        slack.sockets.ack_timeout = 600  # so that only the bot's own catching up can mend the record
        yield slack


def another_program(home):
    return closing(sqlite3.connect(home / "onrecord.db", isolation_level=None, timeout=30))


def recorded(home):
    with another_program(home) as db:
        return {message_id for (message_id,) in db.execute("SELECT message_id FROM log WHERE type = 'message'")}


def acknowledged(slack):
    events = [each.payload.get("event", {}) for each in slack.sockets.deliveries if each.acknowledged]
    return {event["ts"] for event in events if event.get("type") == "message" and "bot_id" not in event}


async def say_all(slack, lines):
    return [await slack.say(sender, text) for sender, text in lines]


async def begin_the_demo(slack, bot):
    await slack.until(lambda: slack.shown)
    said = await say_all(slack, DEMO_CONVERSATION[:4])
    await slack.acknowledged()
    await bot.until_quiet()
    return said


async def assert_recovers(slack, bot, said):
    await slack.until(lambda: any(shown.thread for shown in slack.shown), timeout=90)
    await bot.until_quiet()
    [reply] = [shown for shown in slack.shown if shown.thread]
    assert (reply.thread, "6 votes for GROK, not 5" in reply.text) == (said[-1], True)
    assert recorded(bot.home) == set(said)
    with another_program(bot.home) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert "GROK" not in bot.log


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux, to limit a running process's files")
async def test_on_a_full_disk_nothing_is_acknowledged_and_all_is_caught_up_once_there_is_room(slack, tmp_path):
    async with RunningBot(tmp_path, slack) as bot:
        before = await begin_the_demo(slack, bot)
        full = (bot.home / "onrecord.db-wal").stat().st_size
        unlimited = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (full, resource.RLIM_INFINITY))

        after = await say_all(slack, DEMO_CONVERSATION[4:])
        await until(lambda: "check the disk and its free space" in bot.log)
        assert acknowledged(slack) == recorded(bot.home) == set(before)

        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, unlimited)
        await assert_recovers(slack, bot, before + after)


async def test_while_another_program_holds_the_lock_events_wait_unacknowledged(slack, tmp_path):
    async with RunningBot(tmp_path, slack) as bot:
        before = await begin_the_demo(slack, bot)
        with another_program(bot.home) as db:
            db.execute("BEGIN IMMEDIATE")
            after = await say_all(slack, DEMO_CONVERSATION[4:])

            assert "/audit report" in (await slack.command("GROK", "help")).text
            assert acknowledged(slack) == set(before)

        await assert_recovers(slack, bot, before + after)


async def test_a_lock_that_is_never_released_is_named_and_outlived(tmp_path, monkeypatch):
    async with open_store(tmp_path) as store:
        monkeypatch.setattr(sqlite, "LOCK_PATIENCE", 0.05)
        with another_program(tmp_path) as db:
            db.execute("BEGIN IMMEDIATE")
            with pytest.raises(StoreError, match=r"onrecord\.db is locked by another program"):
                await store.record(GENERAL, demo_messages())
            assert await store.events(GENERAL) == []

        assert await store.record(GENERAL, demo_messages()) == 8


@pytest.mark.parametrize(("table", "command"), [("channels", "run"), ("word_texts", "report")])
async def test_a_damaged_store_stops_a_command_with_the_way_out_and_is_left_alone(tmp_path, table, command):
    home = tmp_path / "data"
    async with open_store(home) as store:
        await store.record(GENERAL, demo_messages())
        await store.advance(GENERAL)
    with another_program(home) as db:
        [(page, size)] = db.execute(
            "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?", [table]
        )
    damaged = bytearray((home / "onrecord.db").read_bytes())
    damaged[(page - 1) * size : page * size] = b"x" * size
    (home / "onrecord.db").write_bytes(damaged)

    result = await asyncio.to_thread(run_command, tmp_path, command)

    assert result.returncode == 2
    [line] = result.stderr.splitlines()
    assert "onrecord.db is damaged" in line
    assert "`onrecord restore`" in line
    assert (home / "onrecord.db").read_bytes() == damaged
