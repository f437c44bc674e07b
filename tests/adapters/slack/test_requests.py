import asyncio

import pytest

from core.chat.cards import Button, Card, Link, Section
from core.chat.requests import Command, Press

LONG = Card.saying("word " * 10_000)


async def test_a_slash_command_is_answered_privately_and_once(slack, bot):
    slack.sockets.duplicates = True

    shown = await slack.command("ana", "mentions  @bo & co")
    await slack.acknowledged()

    [command] = bot.requests
    assert (command.name, command.argument, command.mentions[0].name) == ("mentions", "@bo & co", "bo")
    assert (command.person.name, command.channel.name, command.bot_is_member) == ("ana", "general", True)
    assert (shown.text, shown.only_for) == ("Noted.", "ana")


async def test_a_command_is_acknowledged_before_its_answer_is_ready(slack, bot):
    ready = asyncio.Event()
    bot.before_answer = ready.wait
    asking = asyncio.create_task(slack.command("ana", ""))
    await slack.until(lambda: bot.requests)
    await slack.acknowledged()
    assert slack.shown == []

    ready.set()

    assert (await asking).text == "Noted."
    assert bot.requests[0].name == ""


@pytest.mark.parametrize("channel", ["public", "private", "@ana"])
async def test_a_command_is_answered_where_the_bot_is_not_a_member(slack, bot, channel):
    await slack.add_channel("public", with_bot=False)
    await slack.add_channel("private", with_bot=False, members=["ana"])

    shown = await slack.command("ana", "votes", channel=channel)

    assert (shown.channel, shown.only_for, bot.requests[0].bot_is_member) == (channel, "ana", False)
    assert bot.story == ["discovered general", "connected"]


async def test_a_failure_is_admitted_and_not_left_as_silence(slack, bot):
    async def fail():
        raise RuntimeError("secret detail")

    bot.before_answer = fail

    assert (await slack.command("ana", "votes")).text.startswith("Something went wrong on my side")


async def test_a_private_answers_file_goes_to_direct_messages(slack, bot):
    bot.card = LONG

    answer = await slack.command("ana", "votes")

    assert answer.text.endswith("The file is in your direct messages from me.")
    assert answer.files == {"onrecord-answer.txt": b"word " * 10_000}
    assert [(shown.channel, shown.only_for) for shown in slack.shown] == [("@ana", "ana"), ("general", "ana")]
    assert slack.world.named("general").messages == {}


async def test_a_file_that_cannot_be_sent_is_not_promised(slack, bot):
    slack.api.scopes.remove("im:write")
    bot.card = LONG

    assert (await slack.command("ana", "votes")).text.endswith("I could not send you the file.")


async def test_check_this_brings_the_message_and_is_answered_in_its_thread(slack, bot):
    root = await slack.say("ana", "Vote!")
    claim = await slack.say("bo", "5 votes for @cy", thread=root)

    in_thread, on_root = await slack.check_this("di", claim), await slack.check_this("di", root)

    command = bot.requests[0]
    assert (command.name, command.thread, command.person.name) == ("check", root, "di")
    assert command.message in await bot.recorded()
    assert command.message.id == claim
    assert (in_thread.thread, on_root.thread) == (root, None)


async def test_a_press_is_answered_without_replacing_the_message(slack, bot):
    card = Card(
        sections=Card.saying("6 votes").sections, buttons=(Button(label="Not right", action="a:b", value="f1"),)
    )
    root = await slack.say("ana", "5 votes")
    await bot.platform.post(bot.to(root), card, tag="f1")
    bot.card = card

    await slack.press("ana", slack.shown[0], "Not right")
    await slack.press("ana", await slack.command("ana", "votes"), "Not right")

    presses = [(r.action, r.value, r.thread) for r in bot.requests if isinstance(r, Press)]
    assert presses == [("a:b", "f1", root), ("a:b", "f1", None)]
    assert [(shown.only_for, shown.edits) for shown in slack.shown] == [(None, 0), *[("ana", 0)] * 3]


@pytest.mark.parametrize(
    ("said", "name", "argument"),
    [
        ("@OnRecord check 5 votes for @bo", "check", "5 votes for @bo"),
        ("@OnRecord: Tally?", "tally", ""),
        ("@OnRecord", "", ""),
        ("@OnRecord vtoes", "vtoes", ""),
    ],
)
async def test_a_command_by_mention_is_answered_once_and_not_recorded(slack, bot, said, name, argument):
    root = await slack.say("ana", "Vote!")
    slack.sockets.duplicates = True
    mention = await slack.say("ana", said, thread=root)
    await slack.edit(mention, said + " ")
    await slack.until(lambda: slack.shown)

    assert [event.id for event in await bot.recorded()] == [root]
    [command], [shown] = bot.requests, slack.shown
    assert isinstance(command, Command)
    assert (command.name, command.argument, command.thread) == (name, argument, root)
    assert (shown.only_for, shown.thread) == ("ana", root)


@pytest.mark.parametrize("said", ["@OnRecord thanks", "@OnRecord cheeky of you", "ask @OnRecord check", "@bo check"])
async def test_other_mentions_are_recorded_and_answered_as_questions(slack, bot, said):
    await slack.say("ana", said)

    assert await bot.said() == [("ana", said)]
    await slack.until(lambda: [each.name for each in bot.requests] == ["ask"] * ("@OnRecord" in said))


async def test_a_mention_is_answered_in_a_channel_that_is_off(slack, bot):
    await slack.add_channel("partners", shared=True)
    await slack.say("ana", "@OnRecord votes", channel="partners")

    [shown] = await slack.until(lambda: slack.shown)

    assert (shown.channel, shown.only_for) == ("partners", "ana")


@pytest.mark.parametrize("status", [400, 500])
@pytest.mark.parametrize(("channel", "link"), [("general", "link"), ("public", "link (https://a.example)")])
async def test_an_answer_arrives_though_the_response_url_refuses_rich_text(slack, bot, status, channel, link):
    await slack.add_channel("public", with_bot=False)
    slack.writes.rich_text_status = status
    lines = (("<!channel> *said* ", Link("link", "https://a.example")), ("word " * 1_000,))
    bot.card = Card(sections=(Section(lines=lines),), buttons=(Button(label="Share", action="share"),))

    shown = await slack.command("ana", "votes", channel=channel)

    assert shown.text.startswith(f"<!channel> *said* {link}\nword word")
    assert (shown.only_for, shown.pings, shown.buttons) == ("ana", [], ["Share"])
