from dataclasses import replace

from core.events import Message


async def deleted(bot, messages=None):
    return await bot.platform.deleted_among(bot.channel(), messages or await bot.recorded(Message))


async def test_deleted_messages_replies_and_roots_are_found_across_pages(slack, bot):
    slack.reads.page_size = 2
    said = [await slack.say("ana", f"message {number}") for number in range(6)]
    replies = [await slack.say("bo", f"reply {number}", thread=said[0]) for number in range(4)]
    only_reply = await slack.say("bo", "alone", thread=said[1])
    gone = [said[0], said[3], replies[2], only_reply, said[1]]
    for message_id in gone:
        await slack.delete(message_id)

    assert await deleted(bot) == set(gone)


async def test_messages_that_all_exist_take_one_call(slack, bot):
    for number in range(6):
        await slack.say("ana", f"message {number}")

    assert await deleted(bot) == set()
    assert len(slack.calls("conversations.history")) == 1


async def test_hidden_imported_and_refused_messages_are_not_taken_for_deleted(slack, bot):
    root = await slack.say("ana", "old")
    await slack.say("bo", "old too", thread=root)
    slack.world.named("general").hidden_before = float(await slack.say("ana", "new"))
    messages = await bot.recorded(Message)

    assert await deleted(bot, [*messages, replace(messages[0], id="7", url=None)]) == set()
    slack.api.scopes.remove("channels:history")
    assert await deleted(bot) == set()
