import time
from unittest.mock import ANY

import pytest
from discord import Intents

from adapters.discord import clock
from core.errors import InputError
from core.events import Gap, Message, Reaction


@pytest.mark.parametrize("token", ["wrong", "", "to\nken", "tökén"])
async def test_a_bad_token_says_where_to_get_a_new_one(idle_bot, token):
    with pytest.raises(InputError, match=r"^Discord refused DISCORD_TOKEN.*Reset Token.*$"):
        await idle_bot.build(token=token).run(idle_bot)


async def test_a_missing_intent_names_the_switch(discord, idle_bot):
    discord.gateway.switched_on = 0

    with pytest.raises(InputError, match=r"^.*turn on Message Content Intent.*$"):
        await idle_bot.build().run(idle_bot)


async def test_a_channel_name_in_place_of_an_id_is_refused(idle_bot):
    with pytest.raises(InputError, match="'#general', which is not a channel id"):
        await idle_bot.build(channels=["#general"]).run(idle_bot)


async def test_message_content_is_the_only_privileged_intent(discord, bot):
    assert not discord.gateway.intents & Intents(members=True, presences=True).value


async def test_it_waits_for_a_gateway_that_is_down_at_first(discord, idle_bot):
    discord.gateway.refusals = 1
    idle_bot.expected_errors = [ANY]  # discord.py's own line about it

    await idle_bot.start()

    assert idle_bot.news[-1] == "connected"


async def test_readable_channels_are_found_before_connecting_and_only_listed_ones_are_on(discord, idle_bot):
    await discord.add_channel("secret", with_bot=False)

    await idle_bot.start()

    assert idle_bot.news == [("discovered", "general"), ("discovered", "general-voice"), "connected"]
    [general] = idle_bot.recording
    assert general.key == f"discord:{discord.server.id}:{discord.room('general').id}"


async def test_channels_come_and_go(discord, bot):
    await discord.add_channel("later")
    await discord.until(lambda: "later-voice" in bot.channels)
    assert not bot.is_recording(bot.channels["later"])

    discord.set_permissions("later", deny=["view_channel"])
    discord.changes.remove_room(discord.room("later-voice"))

    await discord.until(lambda: set(bot.channels) == {"general", "general-voice"})


async def test_each_listed_channel_that_cannot_work_is_explained(discord, idle_bot, caplog):
    await discord.add_channel("hidden", with_bot=False)
    discord.set_permissions("general", deny=["read_message_history", "create_public_threads"])

    await idle_bot.start(channels=["12345", discord.room("hidden").id, discord.room("general").id])

    await discord.until(lambda: len(caplog.messages) == 3)
    unknown, hidden, general = caplog.messages
    assert "lists 12345: the bot sees no text, voice or forum channel with that id" in unknown
    assert "lacks View Channel in #hidden" in hidden
    assert "lacks Read Message History, Create Public Threads in #general" in general


async def test_a_resumed_session_replays_what_was_missed_in_order(discord, bot):
    call = await discord.say("ana", "Ship it?")
    await bot.heard()
    await discord.drop_gateway()
    await discord.until(lambda: bot.news[-1] == "disconnected")
    await discord.react("bo", call, "+1")
    await discord.say("ana", "1 vote")

    discord.restore_gateway()

    await discord.until(lambda: bot.news[-1] == "connected")
    _, ballot, claim = bot.events["general"]
    assert isinstance(ballot, Reaction)
    assert ballot.at < claim.at
    assert discord.gateway.identifies == 1


async def test_a_lost_session_is_reported_and_its_messages_are_in_the_history(discord, bot):
    since = discord.server.now()
    await discord.drop_gateway(resumable=False)
    await discord.say("ana", "while you were away")
    discord.restore_gateway()

    await discord.until(lambda: bot.news.count("connected") == 2)

    assert bot.news[-3:] == ["connected", "disconnected", "connected"]
    assert bot.events["general"] == []
    assert [message.text for message in await bot.catch_up(since)] == ["while you were away"]


async def test_an_outage_of_one_server_is_a_gap_there(discord, bot):
    discord.gateway.dispatch("GUILD_DELETE", {"id": discord.server.id, "unavailable": True})
    discord.gateway.dispatch("GUILD_CREATE", discord.server.json())

    await discord.until(lambda: bot.news.count("connected") == 2)

    assert [gap.reason for gap in bot.of(Gap)] == ["the Discord server was unavailable"]


async def test_a_reaction_stays_before_the_next_message_on_a_machine_whose_clock_is_fast(discord, bot, monkeypatch):
    monkeypatch.setattr(clock, "time", type("Fast", (), {"time": lambda: time.time() + 600}))

    call = await discord.say("ana", "Ship it?")
    await discord.react("bo", call, "+1")
    await discord.say("ana", "1 vote")

    times = [event.at for event in await bot.heard()]
    assert times == sorted(times)


async def test_a_failed_commit_is_tried_again(discord, bot):
    record, failures = bot.record, [OSError("database is locked")]

    async def flaky(channel, events):
        if failures:
            raise failures.pop()
        await record(channel, events)

    bot.record = flaky
    await discord.say("ana", "first")

    assert [(type(event), event.text) for event in await bot.heard()] == [(Message, "first")]
