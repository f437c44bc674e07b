"""Faults, on the real process and through the real SDKs. The store's own are tried with the store."""

import asyncio
import random
import signal

from adapters.store.store import open_store
from core.findings import Status
from tests.fakes.discord import FakeDiscord
from tests.fakes.kills import FAULTS, kill_repeatedly
from tests.fakes.models import FakeModels
from tests.fakes.polling import SETTINGS, Polling, on_record
from tests.fakes.process import RunningBot
from tests.fakes.slack import FakeSlack
from tests.fakes.waiting import until

POST = "chat.postMessage"
FAULTY_READER = """
from core.readers import reading
reading._READERS += (lambda context: {}["secret poison"] if "poison" in context.words else (),)
"""


async def assert_nothing_is_lost(bot, polling):
    await polling.until_answered()
    assert await bot.stop() == 0
    async with open_store(bot.home) as store:
        assert await on_record(store) == (polling.said, [])
    assert "Traceback" not in bot.log


async def test_kills_at_random_moments_lose_no_event_and_leave_one_reply_each(tmp_path):
    async with FakeSlack() as slack:
        tally = await kill_repeatedly(slack, tmp_path, 3, random.Random(3))

    assert tally["contradictions"] > 0
    assert {fault: tally[fault] for fault in FAULTS if tally[fault]} == {}


async def test_slack_drops_the_socket_answers_429_and_500_and_stalls(tmp_path):
    async with FakeSlack() as slack:
        polling = await Polling(slack, channels=2).set_up()
        async with RunningBot(tmp_path, slack, **SETTINGS) as bot:
            await slack.until(lambda: polling.announcements.total() == 2)
            slack.faults.fail("conversations.history", 500)
            slack.drop_socket()
            await polling.hold_vote()
            await polling.until_answered()

            slack.faults.fail(POST, 500, stored=True)
            slack.faults.fail(POST, 0)
            await polling.hold_vote()
            await polling.hold_vote("team-1")
            await polling.until_answered()

            slack.faults.fail(POST, 429)
            await polling.hold_vote()
            await polling.until_answered()

            stall = slack.faults.hold(POST)
            await polling.hold_vote()
            await stall.reached.wait()
            await polling.hold_vote("team-1")
            await slack.acknowledged()
            assert "Amara" in (await slack.command("Chiyo", "votes")).text
            stall.release()

            await assert_nothing_is_lost(bot, polling)
            assert slack.violations == []


async def test_discord_drops_the_socket_answers_429_and_500_and_stalls(tmp_path):
    async with FakeDiscord() as discord:
        polling = await Polling(discord, channels=2).set_up()
        async with RunningBot(tmp_path, discord, **SETTINGS) as bot:
            await discord.until(lambda: polling.announcements.total() == 2)
            await discord.drop_gateway()
            await polling.hold_vote()
            discord.restore_gateway()
            await polling.until_answered()

            discord.fail_next(500, stored=True)
            discord.fail_next(429)
            await polling.hold_vote()
            await polling.until_answered()
            await bot.until_quiet()

            stall = discord.hold_next()
            await polling.hold_vote()
            await stall.reached.wait()
            await polling.hold_vote("team-1")
            await polling.until_answered()
            stall.release()

            await assert_nothing_is_lost(bot, polling)
            assert discord.violations == []


async def test_a_reader_that_raises_and_a_model_that_hangs_hold_up_neither_replies_nor_a_stop(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FAULTY_READER)
    async with FakeSlack() as slack, FakeModels() as models:
        models.answers["ChatReading"] = lambda _: asyncio.Event().wait()
        settings = {"PYTHONPATH": str(tmp_path), **models.environment}
        settings |= {"ONRECORD_READ_WITH_MODEL": "true", "ONRECORD_SEND_CONTEXT": "true"}
        polling = await Polling(slack).set_up()
        async with RunningBot(tmp_path, slack, **settings) as bot:
            polling.said.add(await slack.say("Amara", "Zullen we stemmen? Ik stem voor Lissabon."))
            await until(lambda: models.asked)
            polling.said.add(poison := await slack.say("Amara", "secret poison"))

            await polling.hold_vote()

            await assert_nothing_is_lost(bot, polling)
            assert "was not checked: KeyError at " in bot.log
            assert "secret" not in bot.log
        async with open_store(bot.home) as store:
            [channel] = await store.channels.with_events()
            assert [each.status for each in await store.findings_on(channel, poison)] == [Status.NOT_CHECKED]


async def test_a_flood_in_one_channel_does_not_starve_another(tmp_path):
    async with FakeSlack() as slack:
        slack.sockets.ack_timeout = 600
        polling = await Polling(slack, channels=2).set_up()
        async with RunningBot(tmp_path, slack) as bot:
            await slack.until(lambda: polling.announcements.total() == 2)

            async def flood():
                """As fast as it is taken, with hundreds waiting at all times, and for as long as the test goes on."""
                while True:
                    for _ in range(300 - len(slack.sockets.unacknowledged())):
                        await slack.say("Emeka", "Nobody mentioned me, and we decided on Redis", channel="team-1")
                    await asyncio.sleep(0.01)

            flooding = asyncio.create_task(flood())
            await until(lambda: len(slack.sockets.deliveries) > 600)
            miscount = await polling.hold_vote()

            await slack.until(lambda: polling.replies[miscount], 60)
            assert not flooding.done()
            flooding.cancel()
            assert "Traceback" not in bot.log


async def test_sigterm_in_the_middle_of_a_stalled_post_stops_cleanly_and_the_next_start_finishes(tmp_path):
    async with FakeSlack() as slack:
        polling = await Polling(slack).set_up()
        async with RunningBot(tmp_path, slack, **SETTINGS) as bot:
            await slack.until(lambda: slack.shown)
            stall = slack.faults.hold_post()
            await polling.hold_vote()
            await stall.reached.wait()
            await polling.hold_vote()

            assert await bot.stop(signal.SIGTERM) == 0
            assert bot.log.endswith("stopped\n")
            stall.release()
            await slack.disconnected()
            await bot.start()

            await assert_nothing_is_lost(bot, polling)
