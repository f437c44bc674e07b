import asyncio
import re
from pathlib import Path

import pytest

from adapters.slack.installation import OPTIONAL_SCOPES, REQUIRED_SCOPES
from adapters.slack.requests import SHORTCUTS
from core.errors import InputError
from tests.adapters.slack.recorder import Recorder
from tests.fakes.slack.limits import ALL_SCOPES
from tests.fakes.slack.web_api import APP_TOKEN, BOT_TOKEN


async def test_channels_are_reported_before_the_connection(slack, idle_bot):
    slack.reads.page_size = 2
    await slack.add_channel("secret", members=["ana"])
    await slack.add_channel("elsewhere", with_bot=False)
    await slack.add_channel("partners", shared=True)

    await idle_bot.start()

    assert idle_bot.story == ["discovered general", "discovered secret", "discovered partners", "connected"]
    assert {channel.name for channel in idle_bot.recording} == {"general", "secret"}


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"bot_token": "xoxb-wrong"}, r"rejected SLACK_BOT_TOKEN \(invalid_auth\): copy the Bot User OAuth Token"),
        ({"app_token": "xapp-wrong"}, r"rejected SLACK_APP_TOKEN \(invalid_auth\): .*connections:write"),
        ({"bot_token": APP_TOKEN, "app_token": BOT_TOKEN}, "SLACK_BOT_TOKEN is not a token of the right kind"),
        ({"app_token": "xapp-one\nxapp-two"}, "SLACK_APP_TOKEN is not a token of the right kind"),
    ],
)
async def test_a_bad_token_stops_it_with_one_line(idle_bot, settings, complaint):
    with pytest.raises(InputError, match=complaint) as raised:
        await idle_bot.start(**settings)

    assert not re.search(r"\n|wrong|loopback", str(raised.value))
    assert idle_bot.story == []


async def test_missing_scopes_are_named(slack, idle_bot):
    slack.api.scopes -= {"reactions:read", "users:read"}

    with pytest.raises(InputError, match=r"lacks reactions:read, users:read: .* reinstall"):
        await idle_bot.start()


async def test_it_runs_on_the_required_scopes_and_says_what_is_lost(slack, idle_bot, caplog):
    slack.api.scopes = set(REQUIRED_SCOPES)
    await slack.add_channel("secret", members=["ana"])

    await idle_bot.start()

    assert idle_bot.story == ["discovered general", "connected"]
    assert "lacks the groups:read scope, so private channels are not recorded" in caplog.text


def test_the_manifest_asks_for_the_scopes_that_are_used_and_no_others():
    manifest = (Path(__file__).parents[3] / "deploy/slack-manifest.yaml").read_text()

    assert set(re.findall(r"- (\w+:\w+|commands)$", manifest, re.MULTILINE)) == ALL_SCOPES
    assert {*REQUIRED_SCOPES, *OPTIONAL_SCOPES} == ALL_SCOPES
    assert all(f"callback_id: {shortcut}\n" in manifest for shortcut in SHORTCUTS)


async def test_it_waits_for_a_slack_that_is_down_at_the_start(slack, idle_bot):
    slack.faults.fail("auth.test", 503, times=4)

    await idle_bot.start()

    assert idle_bot.story[-1] == "connected"


async def test_stray_settings_of_the_sdk_change_nothing(slack, idle_bot, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SLACK_CLIENT_ID", "1.2")
    monkeypatch.setenv("SLACK_CLIENT_SECRET", "secret")
    monkeypatch.setenv("HTTPS_PROXY", slack.writes.url + "/not-a-proxy")
    await idle_bot.start()

    await slack.say("ana", "hello")

    assert await idle_bot.said() == [("ana", "hello")]
    assert idle_bot.platform._api.client.proxy is None
    assert list(tmp_path.iterdir()) == []


async def test_every_loss_and_return_of_the_socket_is_reported(slack, bot):
    slack.drop_socket()
    await slack.until(lambda: bot.story.count("connected") == 2)
    await slack.connected()
    await next(iter(slack.sockets.open)).close()
    await slack.until(lambda: bot.story.count("connected") == 3)
    await slack.say("ana", "back")

    assert [step for step in bot.story if "connected" in step] == ["connected", "disconnected"] * 2 + ["connected"]
    assert await bot.said() == [("ana", "back")]


async def test_a_renewal_with_notice_loses_nothing_and_needs_no_catching_up(slack, bot):
    await slack.sockets.give_notice("warning")
    await slack.say("ana", "during")
    await slack.until(lambda: len(slack.sockets.open) == 2)
    await slack.command("ana", "votes")  # answered on the new connection, so that is now in use
    await next(iter(slack.sockets.open)).close()
    await slack.say("ana", "after")

    assert await bot.said() == [("ana", "during"), ("ana", "after")]
    assert "disconnected" not in bot.story


async def test_a_token_revoked_while_it_runs_stops_it(slack, bot):
    slack.api.tokens.remove(BOT_TOKEN)
    slack.drop_socket()

    with pytest.raises(InputError, match="SLACK_BOT_TOKEN"):
        await bot.task


async def test_invitations_and_removals_during_an_outage_are_noticed(slack, bot):
    opening = slack.faults.hold("apps.connections.open")
    slack.drop_socket()
    await opening.reached.wait()
    await slack.leave("OnRecord")
    await slack.add_channel("eng")
    opening.release()
    await slack.until(lambda: bot.story.count("connected") == 2)

    assert {"discovered eng", "removed general"} <= set(bot.story)


async def test_a_second_copy_is_warned_of(slack, bot, caplog):
    second = Recorder(slack)
    await second.start()
    bot.task.cancel()
    await second.stop()

    assert "1 other connection(s)" in caplog.text


async def test_an_invitation_switches_a_channel_on_unless_it_is_shared(slack, bot):
    await slack.add_channel("eng")
    await slack.add_channel("partners", shared=True)
    await slack.say("ana", "ours", channel="eng")
    await slack.say("ana", "theirs too", channel="partners")

    assert await bot.said("eng") == [("ana", "ours")]
    assert await bot.said("partners") == []
    assert "discovered partners" in bot.story


async def test_a_rename_and_a_removal_are_reported(slack, bot):
    general = slack.world.named("general")
    general.name = "lobby"
    await slack.sockets.emit({"type": "channel_rename", "channel": {"id": general.id, "name": "lobby"}})
    await slack.until(lambda: "discovered lobby" in bot.story)
    await slack.leave("OnRecord", channel="lobby")
    await slack.acknowledged()

    assert bot.story[-1] == "removed lobby"


async def test_stopping_leaves_nothing_running(slack, idle_bot):
    before = asyncio.all_tasks()
    await idle_bot.start()
    slack.faults.hold("users.info")
    await slack.say("ana", "hello")
    await idle_bot.stop()

    def ours():
        return [task for task in asyncio.all_tasks() - before if "RequestHandler" not in repr(task.get_coro())]

    await slack.until(lambda: not ours())
