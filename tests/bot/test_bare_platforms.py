"""Behind a proxy that passes on only the few calls that the bot cannot do without."""

import pytest
from aiohttp import web

from core.demo import DEMO_CONVERSATION
from tests.bot.test_end_to_end import assert_corrects_the_demo, play, replies
from tests.fakes.discord import FakeDiscord
from tests.fakes.process import RunningBot
from tests.fakes.slack import FakeSlack

SLACK_METHODS = {"auth.test", "apps.connections.open", "chat.postMessage", "users.info", "conversations.members"}
OTHER_ANSWERS = {
    "unknown_method": lambda: web.json_response({"ok": False, "error": "unknown_method"}),
    "404": lambda: web.Response(status=404, text="Not Found"),
    "empty": lambda: web.json_response({"ok": True}),
}


def strip(slack, answer):
    serve = slack.api.serve

    async def serve_a_few(request):
        response = await serve(request) if request.match_info["method"] in SLACK_METHODS else answer()
        response.headers.pop("x-oauth-scopes", None)
        return response

    slack.api.serve = serve_a_few
    return slack


@pytest.mark.parametrize("answer", OTHER_ANSWERS)
async def test_slack_with_no_list_of_channels_and_no_history_still_gets_the_reply(answer, tmp_path):
    async with strip(FakeSlack(), OTHER_ANSWERS[answer]) as slack, RunningBot(tmp_path, slack) as bot:
        claim = await play(slack, DEMO_CONVERSATION)
        await slack.until(lambda: replies(slack))

        assert_corrects_the_demo(slack, claim)
        assert "CLIO" in (await slack.command("OPUS", "votes")).text
        assert "Traceback" not in bot.log


async def test_an_empty_history_after_a_restart_does_not_pass_for_the_deletion_of_every_ballot(tmp_path):
    async with strip(FakeSlack(), OTHER_ANSWERS["empty"]) as slack, RunningBot(tmp_path, slack) as bot:
        await play(slack, DEMO_CONVERSATION[:4])
        await slack.acknowledged()
        await slack.until(lambda: slack.shown)
        await bot.kill()
        await slack.disconnected()
        await bot.start()

        claim = await play(slack, DEMO_CONVERSATION[4:])
        await slack.until(lambda: replies(slack))

        assert_corrects_the_demo(slack, claim)


async def test_a_shared_channel_that_is_first_seen_through_a_message_starts_off(tmp_path):
    async with strip(FakeSlack(), OTHER_ANSWERS["404"]) as slack, RunningBot(tmp_path, slack) as bot:
        event = {"type": "message", "channel": "C0SHARED", "user": "U0GUEST", "text": "hi", "ts": "1790000000.000001"}
        envelope = {"type": "event_callback", "team_id": "T0ACME", "event": event, "is_ext_shared_channel": True}
        await slack.sockets.deliver("events_api", envelope)
        await slack.acknowledged()
        await slack.say("Ana", "hello")
        await slack.until(lambda: slack.shown)

        assert bot.log.count("recording slack:") == 1
        assert "C0SHARED" not in bot.log


async def test_discord_with_no_history_and_no_members_still_gets_the_reply(tmp_path):
    async with FakeDiscord() as discord:
        discord.fail_next(404, r"GET /(guilds|channels)/|PATCH /webhooks/", times=1_000)
        for sender, _ in DEMO_CONVERSATION:
            discord.add_person(sender)
        described = discord.server.json
        discord.server.json = lambda: described() | {"members": [], "member_count": 0}
        async with RunningBot(tmp_path, discord) as bot:
            await discord.until(lambda: discord.shown)
            claim = await play(discord, DEMO_CONVERSATION)
            await discord.until(lambda: replies(discord))

            assert_corrects_the_demo(discord, claim)
            assert "CLIO" in (await discord.command("OPUS", "votes")).text
            assert "Traceback" not in bot.log
