from contextlib import asynccontextmanager
from random import Random

import pytest

from adapters.slack import backfill
from core.chat.cards import Card
from core.events import NO_TIME, Deletion, Edit, Gap, Message, Reaction


@asynccontextmanager
async def outage(slack, bot):
    """What happens inside is not delivered. Yields the list that the catch-up then fills."""
    await slack.acknowledged()
    await bot.stop()
    since, caught_up = float(slack.world.tick()), []
    yield caught_up
    await bot.start()
    caught_up += await bot.catch_up(since)


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


async def test_a_first_read_gives_history_with_threads_and_reactions(slack, idle_bot):
    slack.reads.page_size = 2
    root = await slack.say("ana", "Vote!")
    for voter in ("bo", "cy", "di"):
        await slack.say(voter, "+1", thread=root)
    await slack.say("ana", "@OnRecord tally", thread=root)
    await slack.react("ed", root, "+1")
    await slack.edit(await slack.say("ana", "Thanks"), "Thanks, all")
    await idle_bot.start()
    await idle_bot.platform.post(idle_bot.to(), Card.saying("Hello"), tag="t")

    events = await idle_bot.catch_up(None)

    assert [(message.text, message.thread) for message in only(Message, events)] == [
        ("Vote!", None),
        *[("+1", root)] * 3,
        ("Thanks, all", None),
    ]
    assert only(Message, events)[-1].edited_at is not None
    [reaction] = only(Reaction, events)
    assert (reaction.person.name, reaction.at) == ("ed", float(root))
    assert reaction.seen_at > reaction.at
    assert only(Gap, events) == []


async def test_a_first_read_is_bounded_and_says_so(slack, idle_bot):
    for number in range(backfill.FIRST_READ + 150):
        await slack.say("ana", f"line {number}")
    await idle_bot.start()

    gap, *messages = await idle_bot.catch_up(None)

    assert len(messages) == backfill.FIRST_READ
    assert (gap.at, gap.until, gap.thread) == (NO_TIME, messages[0].at, None)


async def test_what_changed_during_an_outage_is_found(slack, bot):
    edited, deleted, root, liked = [await slack.say("ana", text) for text in ("one", "two", "three", "four")]
    reply = await slack.say("bo", "first reply", thread=root)
    await slack.react("bo", liked, "+1")
    await slack.react("cy", liked, "+1")

    async with outage(slack, bot) as news:
        await slack.edit(edited, "one!")
        await slack.delete(deleted)
        await slack.delete(reply)
        await slack.say("cy", "late reply", thread=root)
        await slack.say("cy", "five")
        await slack.react("bo", liked, "+1", added=False)
        await slack.react("di", liked, "+1")

    assert [(edit.message_id, edit.text) for edit in only(Edit, news)] == [(edited, "one!")]
    assert {deletion.message_id for deletion in only(Deletion, news)} == {deleted, reply}
    assert [(message.text, message.thread) for message in only(Message, news)] == [("late reply", root), ("five", None)]
    assert {(reaction.person.name, reaction.added) for reaction in only(Reaction, news)} == {
        ("bo", False),
        ("di", True),
    }
    assert all(reaction.seen_at for reaction in only(Reaction, news))
    assert only(Gap, news) == []


async def test_a_quiet_outage_gives_nothing_even_if_someone_was_renamed(slack, bot):
    message = await slack.say("ana", "hi @bo")
    await slack.edit(await slack.say("ana", "x", thread=message), "y")
    await slack.react("bo", message, "+1::skin-tone-2")
    await slack.join("cy")
    await slack.join_call("ana")

    async with outage(slack, bot) as news:
        slack.world.find_user("bo")["profile"]["display_name"] = "Bo B"

    assert news == []
    assert await bot.catch_up(float(message)) == []


async def test_what_was_said_while_the_channel_was_off_stays_unrecorded(slack, idle_bot):
    root = await slack.say("ana", "off the record")
    await slack.say("bo", "this too", thread=root)
    since = float(slack.world.tick())
    await slack.say("cy", "on the record", thread=root)
    await idle_bot.start()

    assert [event.text for event in await idle_bot.catch_up(since)] == ["on the record"]


async def test_a_cut_short_list_of_reactors_is_completed(slack, bot):
    slack.reads.most_reactors = 2
    message = await slack.say("ana", "Ship it?")

    async with outage(slack, bot) as news:
        for person in ("bo", "cy", "di"):
            await slack.react(person, message, "+1")

    assert [reaction.person.name for reaction in news] == ["bo", "cy", "di"]


async def test_a_list_of_reactors_that_stays_short_is_a_gap_and_takes_nothing_back(slack, bot):
    slack.reads.most_reactors = 1
    message = await slack.say("ana", "Ship it?")
    await slack.react("bo", message, "+1")
    await slack.react("cy", message, "+1")

    async with outage(slack, bot) as news:
        slack.faults.fail("reactions.get", error="access_denied")

    assert [(type(event), event.thread) for event in news] == [(Gap, message)]


async def test_history_that_fails_halfway_is_a_gap_and_no_deletion(slack, bot):
    slack.reads.page_size = 1
    known = await slack.say("ana", "known")

    async with outage(slack, bot) as news:
        await slack.say("bo", "missed")
        last = await slack.say("bo", "read")
        slack.faults.fail("conversations.history", 500, skip=1, times=10)

    gap, message = news
    assert message.id == last
    assert float(known) < gap.at < gap.until == float(last)


async def test_a_thread_that_cannot_be_read_is_a_gap_of_its_own(slack, bot):
    root = await slack.say("ana", "Vote!")
    await slack.say("bo", "+1", thread=root)

    async with outage(slack, bot) as news:
        await slack.say("cy", "+1", thread=root)
        slack.faults.fail("conversations.replies", error="access_denied")

    assert [(type(event), event.thread) for event in news] == [(Gap, root)]


async def test_threads_past_the_bound_are_gaps(slack, bot):
    async with outage(slack, bot) as news:
        roots = [await slack.say("ana", "topic") for _ in range(backfill.MOST_THREADS + 2)]
        for root in roots:
            await slack.say("bo", "reply", thread=root)

    assert [gap.thread for gap in only(Gap, news)] == roots[:2]
    assert len(slack.calls("conversations.replies")) == backfill.MOST_THREADS


async def test_a_thread_older_than_the_look_back_gets_a_gap_when_it_stirs(slack, bot):
    async with outage(slack, bot):
        ancient = await slack.say("ana", "long ago")
    async with outage(slack, bot):
        for _ in range(backfill.LOOK_BACK + 100):
            await slack.say("ana", "chatter")
    async with outage(slack, bot) as news:
        missed = await slack.say("bo", "my answer", thread=ancient)
    await slack.say("ana", "bo never replied in this thread", thread=ancient)

    [gap] = await bot.recorded(Gap)

    assert news == []
    assert gap.thread == ancient
    assert gap.at < float(missed) < gap.until


async def test_messages_that_a_free_workspace_hides_are_not_taken_for_deleted(slack, bot):
    root = await slack.say("ana", "ninety days ago")
    await slack.say("bo", "indeed", thread=root)
    recent = await slack.say("ana", "today")

    async with outage(slack, bot) as news:
        slack.world.named("general").hidden_before = float(recent)

    assert only(Deletion, news) == []


async def test_a_rate_limit_is_waited_out(slack, bot):
    async with outage(slack, bot) as news:
        await slack.say("ana", "missed")
        slack.faults.fail("conversations.history", 429)

    assert [event.text for event in news] == ["missed"]


async def test_a_read_that_a_rate_limit_would_drag_out_settles_for_a_gap(slack, bot, monkeypatch):
    monkeypatch.setattr(backfill, "MOST_SECONDS", 0.5)

    async with outage(slack, bot) as news:
        await slack.say("ana", "missed")
        slack.faults.fail("conversations.history", 429, retry_after=600)

    assert [type(event) for event in news] == [Gap]


async def test_a_channel_that_the_bot_was_removed_from_is_reported(slack, bot):
    async with outage(slack, bot) as news:
        await slack.leave("OnRecord")

    assert [type(event) for event in news] == [Gap]
    assert bot.story[-1] == f"removed {slack.channel_id()}"


async def random_step(slack, random):
    person = random.choice(["ana", "bo", "cy"])
    standing = [ts for ts, message in slack.world.named("general").messages.items() if "subtype" not in message]
    target, words = random.choice(standing or [None]), f"words {random.random()}"
    match random.choice(["say", "reply", "edit", "delete", "react", "react", "react"]) if target else "say":
        case "say" | "reply" as step:
            await slack.say(person, words, thread=target if step == "reply" else None)
        case "edit":
            await slack.edit(target, words)
        case "delete":
            await slack.delete(target)
        case "react":
            await slack.react(person, target, "+1", added=random.random() < 0.6)


@pytest.mark.parametrize("seed", range(5))
async def test_after_any_outages_the_record_reads_as_slack_does(slack, bot, seed):
    random = Random(seed)
    for _ in range(4):
        for _ in range(15):
            await random_step(slack, random)
        async with outage(slack, bot):
            for _ in range(15):
                await random_step(slack, random)

    events = sorted(await bot.recorded(), key=lambda event: event.at)
    recorded = {}
    for said in only(Message, events):
        changes = [event for event in events if getattr(event, "message_id", None) == said.id]
        last = {reaction.person.id: reaction.added for reaction in only(Reaction, changes)}
        if not only(Deletion, changes):
            recorded[said.id] = [said, *only(Edit, changes)][-1].text, {who for who, added in last.items() if added}

    assert recorded == {
        ts: (message["text"], set(message.get("reactions", {}).get("+1", ())))
        for ts, message in slack.world.named("general").messages.items()
        if "subtype" not in message
    }
