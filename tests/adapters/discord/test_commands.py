import asyncio

import pytest

from core.chat.cards import Button, Card
from core.chat.requests import Press


async def test_a_command_is_answered_in_private_after_what_was_said_before_it(discord, bot):
    discord.add_person("bo", nick="Bo")
    await discord.say("bo", "I vote for Redis")

    answer = await discord.command("ana", "check @bo **never** voted")

    assert (answer.text, answer.only_for, answer.channel) == ("Noted.", "ana", "general")
    [command] = bot.requests
    assert (command.name, command.argument, command.person.name) == ("check", "@Bo never voted", "ana")
    assert (command.channel, command.bot_is_member) == (bot.channels["general"], True)
    assert len(bot.events["general"]) == 1


async def test_typed_options_arrive_in_their_declared_order(discord, bot):
    discord.add_person("bo", nick="Bo")

    await discord.command("ana", "mode silent bots")
    await discord.command("ana", "mentions @bo")

    mode, mentions = bot.requests
    assert mode.argument == "bots silent"
    assert (mentions.argument, mentions.mentions[0].id) == ("@Bo", discord.member("bo").id)


async def test_a_slow_answer_is_acknowledged_first(discord, bot):
    async def slow(request):
        assert [each.acknowledged for each in discord.interactions.by_token.values()] == [True]
        await asyncio.sleep(0)
        return Card.saying("At last.")

    bot.answer = slow

    assert (await discord.command("ana", "votes")).text == "At last."


async def test_a_failure_is_owned_up_to(discord, bot):
    async def broken(request):
        raise KeyError("oops")

    bot.answer, bot.expected_errors = broken, ["Could not answer a request in #general"]

    assert (await discord.command("ana", "votes")).text.startswith("Something went wrong")


async def test_asked_where_it_cannot_read(discord, bot):
    await discord.add_channel("secret", with_bot=False)
    discord.add_private_thread("pay", ["ana"])

    await discord.command("ana", "votes", channel="secret")
    await discord.check_this("ana", await discord.say("ana", "5 votes", channel="pay"))

    assert [(each.channel.name, each.bot_is_member, each.message) for each in bot.requests] == [
        ("secret", False, None),
        ("pay", False, None),
    ]


async def test_check_this_in_a_thread(discord, bot):
    root = await discord.say("ana", "Vote")
    claim = await discord.say("bo", "5 votes, @ana", thread=root)

    answer = await discord.check_this("cy", claim)

    [command] = bot.requests
    assert (command.name, command.thread, command.message) == ("check", root, bot.events["general"][1])
    assert (answer.only_for, answer.thread) == ("cy", root)


async def test_the_bots_own_messages_are_not_checked(discord, bot):
    answer = await discord.check_this("ana", await discord.say("OnRecord", "6 votes"))

    assert (answer.text, bot.requests) == ("Only what people and other bots have said can be checked or recorded.", [])


async def test_a_button_works_after_a_restart(discord, bot):
    card = Card(sections=(), title="6 votes", buttons=(Button(label="Not right", action="object", value="a|b:c"),))
    claim = await discord.say("ana", "5 votes")
    await bot.platform.post(bot.at(claim), card, tag="f1")
    await bot.stop()
    await bot.start()

    assert (await discord.press("ana", discord.shown[0], "Not right")).only_for == "ana"
    bot.card = None
    assert await discord.press("ana", discord.shown[0], "Not right") is None

    press = bot.requests[0]
    assert isinstance(press, Press)
    assert (press.action, press.value, press.thread, press.channel.name) == ("object", "a|b:c", claim, "general")


@pytest.mark.parametrize(
    ("text", "name", "argument"),
    [
        ("@OnRecord", "", ""),
        ("@OnRecord, Tally?", "tally", ""),
        ("@OnRecord check 5 votes for @bo", "check", "5 votes for @bo"),
        ("@OnRecord taly", "taly", ""),
        ("<@&{role}> votes", "votes", ""),
    ],
)
async def test_a_mention_is_a_command_and_is_not_recorded(discord, bot, text, name, argument):
    asked = await discord.say("ana", text.format(role=discord.server.bot_role))

    reply = await discord.reply_to(asked)

    assert (reply.text, reply.pings, reply.only_for) == ("Noted.", [], None)
    assert [(each.name, each.argument) for each in bot.requests] == [(name, argument)]
    assert await bot.heard() == []


async def test_other_talk_to_or_about_the_bot_is_recorded_and_answered(discord, bot):
    said = ["@OnRecord thanks", "@OnRecord is wrong, 5 votes", "ask @OnRecord check", "@bo check"]
    for text in said:
        await discord.say("ana", text)

    assert [message.text for message in await bot.heard()] == said
    await discord.until(lambda: [each.name for each in bot.requests] == ["ask"] * 3)


async def test_a_mention_is_about_the_message_that_it_replies_to(discord, bot):
    root = await discord.say("ana", "Vote")
    claim = await discord.say("bo", "5 votes", thread=root)

    reply = await discord.reply_to(await discord.say("cy", "@OnRecord check", thread=root, reply_to=claim))

    [command] = bot.requests
    assert (command.message.id, command.thread, command.mentions, reply.thread) == (claim, root, (), root)


async def test_another_bot_cannot_keep_it_answering(discord, bot):
    discord.add_person("echo", bot=True)
    for _ in range(8):
        await discord.say("echo", "@OnRecord tally")

    await discord.reply_to(await discord.say("ana", "@OnRecord votes"))

    assert [each.name for each in bot.requests] == ["tally"] * 5 + ["votes"]
