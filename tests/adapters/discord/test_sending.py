import asyncio

import pytest

from adapters.discord import sending
from core.chat.cards import Button, Card
from core.chat.platform import SendRefusedError

SIX = Card.saying("The record shows 6 votes.")
SEVEN = Card.saying("The record shows 7 votes.")


async def test_a_contradiction_opens_a_thread_and_pings_nobody(discord, bot):
    claim = await discord.say("ana", "5 votes")

    await bot.platform.post(bot.at(claim), SIX, tag="f1")
    await bot.platform.post(bot.at(claim), SEVEN, tag="f2")

    assert [(each.channel, each.thread, each.pings) for each in discord.shown] == [("general", claim, [])] * 2
    assert discord.shown[0].text == "The record shows 6 votes."
    assert [message.text for message in await bot.heard()] == ["5 votes"]


async def test_an_archived_thread_is_used_again(discord, idle_bot):
    claim = await discord.say("ana", "5 votes")
    await discord.say("bo", "hm", thread=claim)
    discord.changes.set_archived(discord.server.rooms[claim], True)
    await idle_bot.start()

    await idle_bot.platform.post(idle_bot.at(claim), SIX, tag="f1")

    assert [each.thread for each in discord.shown] == [claim]


async def test_where_there_can_be_no_thread_it_replies(discord, idle_bot):
    discord.add_forum("ideas")
    await discord.add_channel("flat")
    discord.set_permissions("flat", deny=["create_public_threads"])
    discord.add_private_thread("pay", ["ana", "OnRecord"])
    root = await discord.say("ana", "Vote")
    await discord.say("ana", "here", thread=root)
    await idle_bot.start()

    for channel, thread in [("general", root), ("ideas", None), ("general-voice", None), ("pay", None), ("flat", None)]:
        claim = await discord.say("ana", "5 votes", channel=channel, thread=thread)
        to = idle_bot.at(claim, thread=thread, channel=channel)
        handle = await idle_bot.platform.post(to, SIX, tag=claim)

        reply = await discord.reply_to(claim)
        assert (reply.channel, reply.pings) == (channel, [])
        assert await idle_bot.platform.find(to, tag=claim, since=0) == [handle]


async def test_an_announcement_goes_to_the_channel_and_in_a_forum_is_a_post(discord, idle_bot):
    discord.add_forum("ideas")
    await idle_bot.start()

    for channel in ("general", "ideas"):
        to = idle_bot.at(channel=channel)
        handle = await idle_bot.platform.post(to, SIX, tag=channel)
        await idle_bot.heard(channel)
        assert await idle_bot.platform.find(to, tag=channel, since=0) == [handle]

    assert [(each.channel, each.thread) for each in discord.shown] == [
        ("general", None),
        ("ideas", discord.shown[1].id),
    ]


@pytest.mark.parametrize(("status", "stored"), [(429, False), (500, True)])
async def test_the_librarys_retries_post_once(discord, bot, status, stored):
    discord.fail_next(status, stored=stored)

    await bot.platform.post(bot.at(await discord.say("ana", "5 votes")), SIX, tag="f1")

    assert len(discord.shown) == 1


async def test_a_post_whose_answer_never_came_is_found_after_a_restart(discord, bot):
    since, claim = discord.server.now(), await discord.say("ana", "5 votes")
    assert await bot.platform.find(bot.at(claim), tag="f1", since=since) == []
    held = discord.hold_next()
    posting = asyncio.create_task(bot.platform.post(bot.at(claim), SIX, tag="f1"))
    await held.reached.wait()
    posting.cancel()
    await bot.stop()
    await discord.say("bo", "", thread=claim, embeds=[{"type": "rich", "footer": {"text": "ref f1"}}])
    discord.routes.nonces.clear()
    await bot.start()
    double = await bot.platform.post(bot.at(claim), SIX, tag="f1")

    first, second = await bot.platform.find(bot.at(claim), tag="f1", since=since)

    assert (first, second) == (f"{claim}/{discord.shown[0].id}", double)
    assert await bot.platform.find(bot.at(claim), tag="f2", since=since) == []


async def test_a_reply_is_updated_even_in_an_archived_thread(discord, bot):
    to = bot.at(await discord.say("ana", "5 votes"))
    handle = await bot.platform.post(to, SIX, tag="f1")
    discord.changes.set_archived(discord.server.rooms[to.message_id], True)

    await bot.platform.update(to, handle, SEVEN, tag="f1")

    assert [(each.text, each.edits) for each in discord.shown] == [("The record shows 7 votes.", 1)]
    assert await bot.platform.find(to, tag="f1", since=0) == [handle]


async def test_a_withdrawn_reply_can_be_posted_again_under_its_tag(discord, bot):
    to = bot.at(await discord.say("ana", "5 votes"))
    handle = await bot.platform.post(to, SIX, tag="f1")
    await bot.platform.delete(to, handle)
    await bot.platform.delete(to, handle)
    assert discord.shown == []
    assert discord.server.rooms[to.message_id].archived

    await bot.platform.post(to, SIX, tag="f1")

    assert len(discord.shown) == 1


@pytest.mark.parametrize("answered", [False, True])
async def test_our_thread_goes_with_its_only_reply(discord, bot, answered):
    discord.set_permissions("general", allow=["manage_threads"])
    to = bot.at(await discord.say("ana", "5 votes"))
    handle = await bot.platform.post(to, SIX, tag="f1")
    if answered:
        await discord.say("ana", "oops", thread=to.message_id)
    await bot.heard()

    await bot.platform.delete(to, handle)

    assert (to.message_id in discord.server.rooms) == answered


async def test_our_thread_stays_a_while_for_whoever_just_pressed_a_button_in_it(discord, bot, monkeypatch):
    monkeypatch.setattr(sending, "LINGER", 0.05)
    to = bot.at(await discord.say("ana", "5 votes"))
    card = Card(sections=SIX.sections, buttons=(Button(label="Not right", action="object"),))
    handle = await bot.platform.post(to, card, tag="f1")
    await discord.press("ana", discord.shown[0], "Not right")

    await bot.platform.delete(to, handle)

    thread = discord.server.rooms[to.message_id]
    assert not thread.archived
    await discord.until(lambda: thread.archived)


@pytest.mark.parametrize(
    ("denied", "named"),
    [
        (["view_channel"], "View Channel"),
        (["embed_links"], "Embed Links"),
        (["send_messages", "send_messages_in_threads"], "Send Messages"),
        (["send_messages", "create_public_threads"], "Send Messages"),
        (["read_message_history"], "Read Message History"),
    ],
)
async def test_a_missing_permission_is_named(discord, bot, denied, named):
    to = bot.at(await discord.say("ana", "5 votes"))
    discord.set_permissions("general", deny=denied)
    await discord.add_channel("later")
    await discord.until(lambda: "later" in bot.channels)

    with pytest.raises(SendRefusedError, match=f"lacks {named} in #general"):
        await bot.platform.post(to, SIX, tag="f1")
    assert to.message_id not in discord.server.rooms


async def test_refusals_are_told_apart_from_outages(discord, bot):
    gone, root = await discord.say("ana", "5 votes"), await discord.say("ana", "Vote")
    inside = await discord.say("ana", "5 votes", thread=root)
    await discord.delete(gone)
    discord.server.rooms[root].locked = True

    with pytest.raises(SendRefusedError, match="message no longer exists"):
        await bot.platform.post(bot.at(gone), SIX, tag="f1")
    with pytest.raises(SendRefusedError, match="thread is locked"):
        await bot.platform.post(bot.at(inside, thread=root), SIX, tag="f2")
    discord.fail_next(503)
    with pytest.raises(Exception, match="503") as outage:
        await bot.platform.post(bot.at(), SIX, tag="f3")
    assert not isinstance(outage.value, SendRefusedError)


async def test_a_whisper_is_a_reaction_that_is_not_recorded(discord, bot):
    to = bot.at(await discord.say("ana", "5 votes"))

    await bot.platform.whisper(to, discord.member("ana").id, SIX)
    assert (discord.bot_reactions(to.message_id), discord.shown) == (["🔎"], [])
    await bot.platform.unwhisper(to)
    assert discord.bot_reactions(to.message_id) == []

    assert len(await bot.heard()) == 1
    await discord.delete(to.message_id)
    await bot.platform.unwhisper(to)


async def test_direct_messages(discord, bot):
    discord.add_person("bo", takes_direct_messages=False)

    await bot.platform.send_direct(discord.server.id, discord.member("ana").id, SIX)
    with pytest.raises(SendRefusedError, match="does not accept direct messages"):
        await bot.platform.send_direct(discord.server.id, discord.member("bo").id, SIX)

    assert [(each.channel, each.only_for) for each in discord.shown] == [("@ana", "ana")]


async def test_who_can_read_and_who_moderates(discord, idle_bot):
    await discord.add_channel("board", members=["ana", "bo"])
    discord.add_private_thread("pay", ["ana", "OnRecord"])
    discord.add_person("root", admin=True)
    discord.set_permissions("board", allow=["view_channel", "manage_messages"], who=discord.member("bo").id)
    await idle_bot.start()
    ids = {name: discord.member(name).id for name in ("ana", "bo", "cy", "root")} | {"left": "1", "webhook": "7-ab"}

    async def who(question, channel):
        return [name for name, person_id in ids.items() if await question(idle_bot.channels[channel], person_id)]

    assert await who(idle_bot.platform.can_read, "general") == ["ana", "bo", "cy", "root"]
    assert await who(idle_bot.platform.can_read, "board") == ["ana", "bo", "root"]
    assert await who(idle_bot.platform.can_read, "pay") == ["ana", "root"]
    assert await who(idle_bot.platform.is_moderator, "board") == ["bo", "root"]
    assert await who(idle_bot.platform.is_moderator, "general") == ["root"]
    assert [name for name in ("general", "board", "pay") if idle_bot.platform.is_public(idle_bot.channels[name])] == [
        "general"
    ]
