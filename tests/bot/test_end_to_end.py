"""The real `onrecord run` process, through the real SDKs, against the loopback platforms."""

import asyncio
import json
import signal

import pytest

from core.demo import DEMO_CONVERSATION
from tests.fakes.discord import FakeDiscord
from tests.fakes.process import RunningBot, run_command
from tests.fakes.slack import FakeSlack


@pytest.fixture
async def slack():
    async with FakeSlack() as slack:
        yield slack
        assert slack.violations == []


def replies(workspace):
    return [shown for shown in workspace.shown if shown.thread and not shown.only_for]


async def play(workspace, lines):
    return [await workspace.say(sender, text) for sender, text in lines][-1]


def assert_corrects_the_demo(workspace, claim):
    [reply] = replies(workspace)
    assert (reply.channel, reply.thread, reply.pings, reply.buttons) == ("general", claim, [], ["Not right"])
    assert "The record shows 6 votes for GROK, not 5. GROK's own vote may have been left out." in reply.text
    assert "GROK, OPUS, GEMINI, ATLAS, NEXUS, CLIO" in reply.text
    assert "GEMINI mentioned @ATLAS." in reply.text
    assert "are you there? I vote for GROK" in reply.text
    assert len(set(reply.links)) == 6


async def command(bot, *arguments, **settings):
    return await asyncio.to_thread(run_command, bot.folder, *arguments, **bot.environment | settings)


async def test_the_demo_with_duplicates_and_a_kill_in_the_middle_gets_one_reply(slack, tmp_path):
    slack.sockets.duplicates = True
    async with RunningBot(tmp_path, slack) as bot:
        await play(slack, DEMO_CONVERSATION[:3])
        await slack.acknowledged()
        await play(slack, DEMO_CONVERSATION[3:5])
        await bot.kill()
        await slack.disconnected()
        await play(slack, DEMO_CONVERSATION[5:7])

        await bot.start()
        claim = await play(slack, DEMO_CONVERSATION[7:])
        await slack.until(lambda: replies(slack))
        await slack.redeliver(claim)
        await slack.acknowledged()
        await bot.until_quiet()

        assert_corrects_the_demo(slack, claim)
        assert sum("/audit me off" in shown.text for shown in slack.shown) == 1
        summary = json.loads((await command(bot, "report", "--format", "json")).stdout)["summary"]
        assert (summary["messages"], summary["contradicted"]) == (8, 2)
        assert await bot.stop() == 0
        assert not any(secret in bot.log for secret in ("GROK", "xoxb-", "xapp-", "Traceback"))


async def test_a_kill_between_the_post_reaching_slack_and_our_noting_it_leaves_one_reply(slack, tmp_path):
    async with RunningBot(tmp_path, slack) as bot:
        await slack.until(lambda: slack.shown)
        held = slack.faults.hold_post()
        claim = await play(slack, DEMO_CONVERSATION)
        await slack.until(lambda: replies(slack))
        await bot.kill()
        held.release()

        await bot.start()
        await bot.until_quiet()

        assert_corrects_the_demo(slack, claim)
        assert len(slack.calls("chat.postMessage")) == 2  # the announcement and the reply
        await slack.delete(claim)
        await slack.until(lambda: not replies(slack))


async def test_one_process_serves_both_platforms_and_not_right_withdraws_the_reply(slack, tmp_path):
    async with FakeDiscord() as discord, RunningBot(tmp_path, slack, discord) as bot:
        for workspace in (slack, discord):
            for sender, _ in DEMO_CONVERSATION:
                workspace.add_person(sender)
            claim = await play(workspace, DEMO_CONVERSATION)
            [reply] = await workspace.until(lambda shown_in=workspace: replies(shown_in))
            assert_corrects_the_demo(workspace, claim)

            offer = await workspace.press("GROK", reply, "Not right")
            await workspace.until(lambda shown_in=workspace: "withdrawn" in replies(shown_in)[0].text)
            assert replies(workspace)[0].buttons == []
            assert "Struck" in (await workspace.press("GROK", offer, "Strike CLIO's ballot")).text

        assert discord.violations == []
        assert await bot.stop(signal.SIGINT) == 0
        assert "Traceback" not in bot.log


async def test_a_second_run_on_the_same_store_stops_while_an_import_may_go_ahead(slack, tmp_path):
    transcript = tmp_path / "chat.json"
    transcript.write_text(json.dumps([{"sender": sender, "content": text} for sender, text in DEMO_CONVERSATION]))
    async with RunningBot(tmp_path, slack) as bot:
        second, imported = await asyncio.gather(command(bot, "run"), command(bot, "import", transcript))

        assert second.returncode == 2
        assert second.stderr.startswith("onrecord: another `onrecord run` is using")
        assert second.stderr.count("\n") == 1
        assert "8 new messages" in imported.stdout
        assert bot.process.returncode is None


async def test_a_bad_token_ends_the_process_with_one_line(slack, tmp_path):
    result = await command(RunningBot(tmp_path, slack), "run", SLACK_BOT_TOKEN="xoxb-wrong")

    assert result.returncode == 2
    [line] = [line for line in result.stderr.splitlines() if " info " not in line]
    assert "SLACK_BOT_TOKEN" in line
    assert "xoxb-wrong" not in line
