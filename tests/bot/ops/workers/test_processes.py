"""Real `onrecord run` and `onrecord worker` processes, through the real SDKs."""

import asyncio
import re
from contextlib import AsyncExitStack

from adapters.store.store import open_store
from tests.fakes.discord import FakeDiscord
from tests.fakes.polling import SETTINGS, Polling, on_record
from tests.fakes.postgres import run_sql
from tests.fakes.process import RunningBot, RunningWorker, run_command
from tests.fakes.slack import FakeSlack
from tests.fakes.voices import save
from tests.fakes.waiting import until
from tests.manual import manual

[WAITING_JOBS] = re.findall(r"```sql\n(.*?)```", manual("running.md", "Several machines"), re.DOTALL)


async def start_together(stack, *processes):
    for process in processes:
        stack.push_async_exit(process)
    await asyncio.gather(*(process.start() for process in processes))


async def findings_in(home, url=None):
    async with open_store(home, url=url) as store:
        return {channel.key: await store.findings(channel) for channel in await store.channels.with_events()}


async def test_two_workers_one_killed_in_a_job_find_what_one_process_finds_and_reply_once(tmp_path, empty_postgres_url):
    import psycopg

    url = empty_postgres_url
    settings = SETTINGS | {"ONRECORD_DATABASE_URL": url}
    async with FakeSlack() as slack, AsyncExitStack() as stack:
        slack.sockets.spreads = True
        polling = await Polling(slack, channels=4).set_up()
        bots = [RunningBot(tmp_path / name, slack, **settings) for name in ("a", "b")]
        workers = {name: RunningWorker(tmp_path / name, PGAPPNAME=name, **settings) for name in ("c", "d")}
        await start_together(stack, *bots, *workers.values())
        for channel in polling.channels:
            await polling.hold_vote(channel)
        await polling.until_answered()

        # A job that has findings to write stops here, with its cursor moved and not committed.
        with psycopg.connect(url) as obstacle:
            obstacle.execute("LOCK TABLE findings IN SHARE MODE")
            for channel in polling.channels:
                await polling.hold_vote(channel)
            stuck = (
                "SELECT application_name FROM pg_stat_activity JOIN pg_locks USING (pid)"
                " WHERE datname = current_database() AND relation = 'findings'::regclass AND NOT granted"
                " AND application_name <> 'onrecord'"
            )
            (name,), *_ = await until(lambda: run_sql(url, stuck))
            assert ("advance", "doing") in [row[:2] for row in run_sql(url, WAITING_JOBS)]
            await workers.pop(name).kill()
        for channel in polling.channels:
            await polling.hold_vote(channel)
        await polling.until_answered()
        await bots[0].until_quiet()
        await until(lambda: not run_sql(url, "SELECT id FROM onrecord_jobs.procrastinate_jobs"))

        assert [await process.stop() for process in (*workers.values(), *bots)] == [0, 0, 0]
        assert len(slack.calls("chat.postMessage")) == len(polling.miscounts) + len(polling.channels)
        assert not any("Traceback" in process.log for process in (*workers.values(), *bots))
        async with open_store(tmp_path, url=url) as store:
            assert await on_record(store) == (polling.said, [])

        async with RunningBot(tmp_path / "alone", slack, ONRECORD_MODE="silent") as alone:
            await until(lambda: polling.announcements.total() == 2 * len(polling.channels))
            await alone.until_quiet()
        assert await findings_in(tmp_path, url) == await findings_in(alone.home)


async def test_discord_is_answered_once_and_the_standby_takes_over(tmp_path, postgres_url):
    settings = SETTINGS | {"ONRECORD_DATABASE_URL": postgres_url}
    async with FakeDiscord() as discord, AsyncExitStack() as stack:
        polling = await Polling(discord).set_up()
        bots = [RunningBot(tmp_path / name, discord, **settings) for name in ("a", "b")]
        await start_together(stack, *bots)
        standby, leader = sorted(bots, key=lambda bot: "connected to discord" in bot.log)
        await polling.hold_vote()
        await polling.until_answered()
        assert "Amara" in (await discord.command("Chiyo", "votes")).text
        assert sum(call.path.endswith("/callback") for call in discord.rest.calls) == 1
        assert "connected to discord" not in standby.log

        await leader.kill()
        await polling.hold_vote()

        await polling.until_answered()
        assert "Amara" in (await discord.command("Chiyo", "votes")).text
        assert (polling.announcements.total(), discord.violations) == (1, [])
        async with open_store(tmp_path, url=postgres_url) as store:
            assert await on_record(store) == (polling.said, [])


async def test_a_worker_for_recordings_fetches_and_transcribes_a_clip(tmp_path, postgres_url, whisper, speech):
    ballot = save(tmp_path / "a.m4a", speech("I vote for Berlin."), "aac").read_bytes()
    settings = {"ONRECORD_DATABASE_URL": postgres_url}
    async with FakeSlack() as slack, AsyncExitStack() as stack:
        bot = RunningBot(tmp_path / "a", slack, ONRECORD_SPEECH_MODEL=str(tmp_path), **settings)
        worker = RunningWorker(
            tmp_path / "b", slack, queues=["recordings"], ONRECORD_SPEECH_MODEL=str(whisper), **settings
        )
        await start_together(stack, worker)
        await start_together(stack, bot)
        await slack.say("ana", "Vote: Paris or Berlin?")
        await slack.say("ana", "I vote for Berlin")
        await slack.send_voice_message("bo", ballot)
        await slack.say("ana", "5 votes for Berlin")

        [reply] = await slack.until(lambda: [shown for shown in slack.shown if shown.thread], 90)

        assert (reply.edits, "2 votes for Berlin, not 5" in reply.text) == (0, True)
        assert run_sql(postgres_url, "SELECT clip FROM recordings") == []


def test_a_worker_on_sqlite_is_refused(tmp_path):
    result = run_command(tmp_path, "worker")

    assert result.returncode == 2
    assert result.stderr.startswith("onrecord: a worker needs PostgreSQL: set ONRECORD_DATABASE_URL")
    assert result.stderr.count("\n") == 1
