import time
from dataclasses import replace

import pytest
from discord import DiscordServerError

from adapters.discord import history, snapshot
from core.events import NO_TIME, Deletion, Edit, Gap, Message, PollVote, Reaction


def texts(events):
    return [event.text for event in events if isinstance(event, Message)]


async def test_a_first_read_takes_in_threads_reactions_and_nicknames(discord, idle_bot):
    discord.add_person("bo", nick="Bo B")
    root, other = await discord.say("ana", "Ship it, @bo?"), await discord.say("ana", "Lunch?")
    await discord.say("bo", "in an archived thread", thread=root)
    discord.changes.set_archived(discord.server.rooms[root], True)
    await discord.say("bo", "in an open one", thread=other)
    await discord.edit(other, "Dinner?")
    await discord.say("OnRecord", "our own words")
    await discord.say("ana", "@OnRecord tally")
    for person, burst in (("bo", False), ("cy", True), ("OnRecord", False)):
        await discord.react(person, root, "+1", burst=burst)
    await idle_bot.start()

    events = await idle_bot.catch_up(None)

    assert texts(events) == ["Ship it, @Bo B?", "Dinner?", "in an archived thread", "in an open one"]
    first, edited, inside, _ = idle_bot.of(Message)
    assert (first.edited_at, inside.thread, inside.sender.name) == (None, root, "Bo B")
    assert edited.edited_at > edited.at
    assert {(each.person.name, each.at) for each in idle_bot.of(Reaction)} == {("Bo B", first.at), ("cy", first.at)}
    assert all(each.seen_at > first.at for each in idle_bot.of(Reaction))
    assert idle_bot.of(Gap) == []


async def test_a_first_read_owns_up_to_older_history(discord, idle_bot):
    for number in range(history.FIRST_READ + 1):
        await discord.say("ana", str(number))
    await idle_bot.start()

    gap, oldest, *rest = await idle_bot.catch_up(None)

    assert (gap.at, gap.until, gap.thread) == (NO_TIME, oldest.at, None)
    assert (oldest.text, len(rest)) == ("1", history.FIRST_READ - 1)


async def test_what_became_of_known_messages_meanwhile(discord, bot):
    call, edited, deleted, kept = [await discord.say("ana", text) for text in ("Ship it?", "a", "b", "thanks @cy")]
    poll = await discord.start_poll("ana", "Which store?", ["Postgres", "Redis"])
    in_doomed_thread = await discord.say("bo", "c", thread=kept)
    await discord.vote("bo", poll, "Redis")
    await discord.react("bo", call, "+1")
    for added in (True, False):
        await discord.react("cy", call, "+1", added=added)
    await bot.heard()
    since = await bot.stop()

    await discord.edit(edited, "a, reworded")
    await discord.delete(deleted)
    discord.changes.remove_room(discord.server.rooms[kept])
    discord.member("cy").nick = "Cy"
    await discord.react("bo", call, "+1", added=False)
    await discord.react("cy", call, "+1")
    await discord.vote("bo", poll, "Redis", added=False)
    await discord.vote("bo", poll, "Postgres")
    await discord.say("bo", "late", thread=call)
    await bot.start()
    events = await bot.catch_up(since)

    def of(kind):
        return [event for event in events if isinstance(event, kind)]

    assert texts(events) == ["late"]
    assert [(edit.message_id, edit.text) for edit in of(Edit)] == [(edited, "a, reworded")]
    assert {deletion.message_id for deletion in of(Deletion)} == {deleted, in_doomed_thread}
    assert {(each.person.name, each.added) for each in of(Reaction)} == {("bo", False), ("Cy", True)}
    assert {(each.option, each.added) for each in of(PollVote)} == {(0, True), (1, False)}
    assert all(each.seen_at > each.at for each in of(Reaction | PollVote))
    assert await bot.catch_up(since) == []


async def test_what_was_said_before_since_stays_off_the_record(discord, idle_bot):
    await discord.say("ana", "while the channel was off", at=time.time() - 100)
    await discord.say("ana", "after")
    await idle_bot.start()

    assert texts(await idle_bot.catch_up(time.time() - 50)) == ["after"]


async def test_a_long_absence_ends_in_a_gap_and_deletes_nothing(discord, bot, monkeypatch):
    monkeypatch.setattr(history, "CATCH_UP", 3)
    await discord.say("ana", "known")
    await bot.heard()
    since = await bot.stop()
    for text in "abcde":
        await discord.say("ana", text)
    await bot.start()

    gap, *messages = await bot.catch_up(since)

    assert (gap.at, gap.until) == (since, messages[0].at)
    assert [message.text for message in messages] == ["c", "d", "e"]


async def test_threads_and_reactions_past_their_limits_are_gaps(discord, idle_bot, monkeypatch):
    monkeypatch.setattr(history, "THREADS", 1)
    monkeypatch.setattr(snapshot, "REQUESTS", 1)
    older, newer = await discord.say("ana", "one"), await discord.say("ana", "two")
    for root in (older, newer):
        await discord.say("bo", "inside", thread=root)
        await discord.react("bo", root, "+1")
    await idle_bot.start()

    await idle_bot.catch_up(None)

    assert [(gap.thread, gap.reason) for gap in idle_bot.of(Gap)] == [
        (older, "there were too many threads to read"),
        (None, "there were too many reactions and poll votes to read"),
    ]
    assert [reaction.message_id for reaction in idle_bot.of(Reaction)] == [newer]


async def test_a_forums_posts_are_read_and_missed(discord, idle_bot):
    discord.add_forum("ideas")
    post = await discord.say("ana", "Dark mode", channel="ideas")
    comment = await discord.say("bo", "+1", thread=post)
    await idle_bot.start()
    assert [(each.id, each.thread) for each in await idle_bot.catch_up(None, "ideas")] == [
        (post, None),
        (comment, post),
    ]

    since = await idle_bot.stop()
    discord.changes.remove_room(discord.server.rooms[post])
    await idle_bot.start()

    assert [deletion.message_id for deletion in await idle_bot.catch_up(since, "ideas")] == [post, comment]


async def test_a_thread_read_from_history_can_be_deleted_live(discord, idle_bot):
    root = await discord.say("ana", "Lunch?")
    inside = await discord.say("bo", "yes", thread=root)
    await idle_bot.start()
    await idle_bot.catch_up(None)

    discord.changes.remove_room(discord.server.rooms[root])

    assert (await idle_bot.heard())[-1].message_id == inside


async def test_history_that_is_silently_empty_is_a_gap_not_a_deletion(discord, bot, caplog):
    await discord.say("ana", "known")
    discord.set_permissions("general", deny=["read_message_history"])
    await bot.heard()

    [gap] = await bot.catch_up(1000.0)

    assert (gap.at, gap.reason) == (1000.0, "the bot lacks Read Message History")
    assert "lacks Read Message History in #general" in caplog.text


async def test_rate_limits_are_waited_out_an_outage_raises_and_a_refusal_is_a_gap(discord, idle_bot):
    await discord.say("ana", "hello")
    await idle_bot.start()

    discord.fail_next(503, r"GET /channels/\d+/messages$")
    with pytest.raises(DiscordServerError):
        await idle_bot.catch_up(None)
    discord.fail_next(403, r"GET /channels/\d+/messages$")
    assert [type(event) for event in await idle_bot.catch_up(None)] == [Gap]
    discord.fail_next(429, r"GET /channels/\d+/messages$", times=2)
    assert texts(await idle_bot.catch_up(None)) == ["hello"]


async def test_a_deferred_answer_that_came_during_a_break_is_found_once(discord, bot):
    answer = await discord.answer_command("atlas")
    await bot.heard()
    since = await bot.stop()
    await discord.finish_answer(answer, "I vote for GROK")
    await bot.start()

    edits = [event for _ in range(2) for event in await bot.catch_up(since) if isinstance(event, Edit)]

    assert [(edit.text, edit.unread) for edit in edits] == [("I vote for GROK", None)]


async def test_deleted_messages_and_threads_are_found_on_request(discord, bot):
    said = [await discord.say("ana", f"message {number}") for number in range(120)]
    replies = [await discord.say("bo", "reply", thread=root) for root in (said[0], said[0], said[1])]
    messages = await bot.heard()
    await discord.delete(said[5], said[119])
    await discord.delete(replies[0])
    discord.changes.remove_room(discord.server.rooms[said[1]])
    imported = replace(messages[0], id="7", url=None)

    deleted = await bot.platform.deleted_among(bot.channels["general"], [*messages, imported])

    assert deleted == {said[5], said[119], replies[0], replies[2]}
