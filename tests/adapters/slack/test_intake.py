import asyncio
import time

import pytest

from core.chat.cards import Card
from core.events import Deletion, Edit, Gap, Join, Leave, Message, Reaction


async def test_a_message_arrives_with_names_mentions_and_a_link(slack, bot):
    root = await slack.say("ana", "@bo is 1 < 2 & true? @here")
    reply = await slack.say("bo", "yes", thread=root)

    first, second = await bot.recorded()

    assert (first.id, first.at, first.thread) == (root, float(root), None)
    assert (first.sender.name, first.text) == ("ana", "@bo is 1 < 2 & true? @here")
    assert (first.mentions, first.pings_group) == ((second.sender,), True)
    channel = slack.channel_id()
    assert second.thread == root
    assert second.url == (
        f"https://acme.slack.com/archives/{channel}/p{reply.replace('.', '')}?thread_ts={root}&cid={channel}"
    )


async def test_other_bots_are_recorded_and_our_own_posts_are_not(slack, bot):
    slack.add_person("GROK", bot=True)
    blocks = [{"type": "section", "text": {"type": "mrkdwn", "text": "I vote for *GROK*"}}]
    await slack.say("GROK", "New ballot", blocks=blocks)
    await slack.send({"subtype": "bot_message", "bot_id": "B" + slack.add_person("CI", bot=True)[1:], "text": "green"})
    handle = await bot.platform.post(bot.to(), Card.saying("6 votes"), tag="t")
    await bot.platform.update(bot.to(), handle, Card.saying("7 votes"), tag="t")
    await slack.react("ana", handle, "+1")
    await bot.platform.delete(bot.to(), handle)

    assert [(event.sender.name, event.sender.bot, event.text) for event in await bot.recorded()] == [
        ("GROK", True, "I vote for GROK"),
        ("CI", True, "green"),
    ]


async def test_an_edit_counts_and_a_link_preview_does_not(slack, bot):
    message = await slack.say("ana", "see https://example.com")
    await slack.unfurl(message, "https://example.com", "5 votes for Redis")
    await slack.edit(message, "@bo see this")

    [edit] = await bot.recorded(Edit)

    assert (edit.message_id, edit.text, edit.mentions[0].name) == (message, "@bo see this", "bo")
    assert edit.at > float(message)


async def test_a_deleted_root_is_a_deletion_though_its_thread_stays(slack, bot):
    root, lone = await slack.say("ana", "Vote!"), await slack.say("ana", "oops")
    await slack.say("bo", "+1", thread=root)
    await slack.delete(root)
    await slack.delete(lone)

    assert [deletion.message_id for deletion in await bot.recorded(Deletion)] == [root, lone]
    assert await bot.recorded(Edit) == []


async def test_reactions_lose_their_skin_tone(slack, bot):
    message = await slack.say("ana", "Ship it?")
    await slack.react("bo", message, "+1::skin-tone-3")
    await slack.react("bo", message, "+1::skin-tone-3", added=False)

    reactions = [(r.message_id, r.person.name, r.emoji, r.added) for r in await bot.recorded(Reaction)]

    assert reactions == [(message, "bo", "+1", True), (message, "bo", "+1", False)]


async def test_joining_is_one_event_and_no_mention(slack, bot):
    await slack.join("cy")
    await slack.leave("cy")

    assert [(type(event), event.person.name) for event in await bot.recorded()] == [(Join, "cy"), (Leave, "cy")]


async def test_a_second_delivery_has_the_same_keys(slack, bot):
    slack.sockets.duplicates = True
    message = await slack.say("ana", "Vote!")
    await slack.react("bo", message, "+1")
    await slack.edit(message, "Vote now!")
    await slack.delete(message)

    assert [type(event) for event in await bot.recorded()] == [Message, Reaction, Edit, Deletion]


async def test_an_event_is_acknowledged_only_after_it_is_recorded(slack, bot):
    recording, committed = asyncio.Event(), asyncio.Event()
    bot.before_record = lambda: (recording.set(), committed.wait())[1]
    await slack.say("ana", "hello")
    await recording.wait()
    await slack.command("ana", "help")  # a whole round trip later

    assert [delivery.type for delivery in slack.sockets.unacknowledged()] == ["events_api"]
    committed.set()
    assert await bot.said() == [("ana", "hello")]


async def test_an_event_that_could_not_be_recorded_is_left_for_slack_to_send_again(slack, bot, caplog):
    caplog.set_level("DEBUG", "slack_bolt")
    slack.sockets.ack_timeout = 0.2
    failures = [OSError("disk full")]

    async def fail_once():
        if failures:
            raise failures.pop()

    bot.before_record = fail_once
    await slack.say("ana", "hello")

    assert await bot.said() == [("ana", "hello")]
    assert slack.sockets.deliveries[0].attempts > 1
    assert "disk full" in caplog.text
    assert "verification-secret" not in caplog.text


async def test_a_stuck_name_look_up_holds_up_neither_the_acknowledgement_nor_the_order(slack, bot):
    await slack.say("ana", "Vote!")
    await bot.recorded()
    slack.faults.hold("users.list")
    hold = slack.faults.hold("users.info")
    await slack.say("newcomer", "I vote for Redis")
    await slack.say("ana", "1 vote")

    assert (await bot.said())[1:] == [(slack.person_id("newcomer"), "I vote for Redis"), ("ana", "1 vote")]

    hold.release()
    await slack.say("newcomer", "still here")
    assert (await bot.said())[-1] == ("newcomer", "still here")


async def test_a_rate_limited_look_up_is_not_repeated_early(slack, bot):
    await slack.until(lambda: slack.calls("users.list"))
    slack.faults.fail("users.info", 429, retry_after=60)
    await slack.say("ana", "one")
    await bot.recorded()
    await slack.say("bo", "two")

    assert [text for _, text in await bot.said()] == ["one", "two"]
    assert len(slack.calls("users.info")) == 1


async def test_a_new_display_name_is_used_from_then_on(slack, bot):
    await slack.say("ana", "one")
    await bot.recorded()
    user = slack.world.find_user("ana")
    user["profile"]["display_name"] = "Ana B"
    await slack.sockets.emit({"type": "user_change", "user": user})
    await slack.say("Ana B", "two")

    assert await bot.said() == [("ana", "one"), ("Ana B", "two")]


async def test_groups_and_public_channels_are_named_but_private_channels_are_not(slack, bot):
    slack.world.groups["S1"] = "oncall"
    await slack.add_channel("ops", with_bot=False)
    await slack.add_channel("layoffs", members=["ana"])
    ops, layoffs = slack.channel_id("ops"), slack.channel_id("layoffs")
    await slack.send({"user": slack.person_id("ana"), "text": f"<!subteam^S1> see <#{ops}|> and <#{layoffs}|>"})

    assert await bot.said() == [("ana", f"@oncall see #ops and #{layoffs}")]


async def test_everything_is_acknowledged_even_if_nothing_comes_of_it(slack, bot):
    ana, general = slack.person_id("ana"), slack.channel_id()
    await slack.sockets.emit({"type": "emoji_changed", "subtype": "add"})
    await slack.sockets.emit({"type": "app_mention", "user": ana, "channel": general, "text": "hi", "ts": "1.0"})
    await slack.sockets.emit({"type": "message", "user": ana, "channel": general, "ts": "never"})
    await slack.sockets.emit({"type": "message", "user": ana, "channel": "D1", "channel_type": "im", "ts": "1.0"})
    await slack.sockets.emit({"type": "reaction_added", "user": ana, "reaction": "+1", "item": {"type": "file"}})
    await slack.sockets.deliver("interactive", {"type": "shortcut", "callback_id": "another"})
    await slack.send({"subtype": "channel_topic", "user": ana, "text": f"<@{ana}> set the topic"})

    await slack.acknowledged()

    assert bot.events == {}


async def test_events_that_slack_drops_leave_a_gap(slack, bot):
    await slack.sockets.deliver("events_api", {"type": "app_rate_limited", "minute_rate_limited": 1_800_000_000})

    assert [(gap.at, gap.until) for gap in await bot.recorded(Gap)] == [(1_800_000_000, 1_800_000_060)]


async def test_a_reaction_is_dated_by_the_earliest_and_latest_that_it_can_have_been(slack, bot):
    call = await slack.say("ana", "Ship it?")
    before = time.time()
    await slack.react("bo", call, "+1")
    await slack.react("bo", call, "+1", added=False)
    await slack.react("bo", call, "+1")

    first, second, third = await bot.recorded(Reaction)

    assert float(call) < first.at < second.at < third.at
    assert before <= first.seen_at <= time.time()


@pytest.mark.parametrize("has_peers", [False, True])
async def test_quick_edits_are_all_kept_and_follow_the_messages_before_them(slack, idle_bot, has_peers):
    await idle_bot.start(has_peers=has_peers)
    ballot = await slack.say("ana", "I vote for A")
    tally = await slack.say("bo", "1 vote for A")
    await slack.edit(ballot, "I vote for B")
    await slack.edit(ballot, "I vote for C")
    await slack.say("cy", "noted")
    await slack.acknowledged()
    await slack.sockets.deliver("events_api", slack.sockets.deliveries[-3].payload)

    first, second = await idle_bot.recorded(Edit)

    assert (first.text, second.text) == ("I vote for B", "I vote for C")
    assert float(tally) < first.at < second.at


@pytest.mark.parametrize(("state", "unread"), [("completed", None), ("errored", "its stream broke off")])
async def test_a_stream_is_unread_until_it_ends_and_its_parts_are_not_recorded(slack, bot, state, unread):
    slack.add_person("GROK", bot=True)
    stream = await slack.start_stream("GROK")
    await slack.stream(stream, "5 votes")
    await slack.stream(stream, "5 votes would do")
    await slack.stream(stream, "5 votes would do", state=state)

    opened, ended = await bot.recorded()

    assert (opened.text, opened.unread) == ("", "it is still being written")
    assert (ended.message_id, ended.text, ended.unread) == (stream, "5 votes would do", unread)


def plain(text, kind="plain_text"):
    return {"type": kind, "text": text}


def section(text):
    return {"type": "section", "text": plain(text, "mrkdwn")}


def rich(*leaves):
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": list(leaves)}]}


async def test_a_table_is_read_with_its_mentions_in_blocks_or_pasted(slack, bot):
    bo = rich({"type": "user", "user_id": slack.person_id("bo")})
    rows = [[plain("owner", "raw_text"), plain("bugs", "raw_text")], [bo, plain("3", "raw_number") | {"value": 3}]]
    table = {"type": "table", "rows": rows}
    await slack.say("ana", "fallback", blocks=[section("Owners"), table | {"type": "data_table"}])
    await slack.say("ana", "Owners", attachments=[{"blocks": [table]}, {"is_share": True, "blocks": [table]}])

    read = [(m.text, [person.name for person in m.mentions], m.unread) for m in await bot.recorded()]

    assert read == [("Owners\nowner | bugs\n@bo | 3", ["bo"], None)] * 2


TASK = {"type": "task_card", "task_id": "1", "title": "one", "status": "complete", "output": rich(plain("two", "text"))}
CARD = {"type": "card", "title": plain("one"), "body": plain("*two*", "mrkdwn"), "actions": [{"type": "button"}]}


async def test_words_are_found_in_every_container(slack, bot):
    blocks = [
        {"type": "alert", "level": "info", "text": plain("one\ntwo")},
        {"type": "container", "title": plain("one"), "child_blocks": [section("two"), {"type": "divider"}]},
        {"type": "layout", "label": "one", "rows": [{"items": [section("two")]}], "fallback": [section("again")]},
        {"type": "carousel", "elements": [CARD]},
        {"type": "plan", "tasks": [TASK]},
        CARD,
        TASK,
    ]
    for block in blocks:
        await slack.say("ana", "fallback", blocks=[block])

    assert [(message.text, message.unread) for message in await bot.recorded()] == [("one\ntwo", None)] * len(blocks)


async def test_what_cannot_be_read_is_marked(slack, bot):
    for block in ({"type": "hologram"}, {"type": "container", "child_blocks": [{"type": "hologram"}]}):
        await slack.say("ana", "fallback", blocks=[section("hello"), block])
    await slack.say("ana", "fallback", blocks=[rich(plain("hello", "text"), {"type": "hologram"})])

    assert [(message.text, bool(message.unread)) for message in await bot.recorded()] == [("hello", True)] * 3


async def test_a_quoted_list_is_a_quotation_and_keeps_its_numbers(slack, bot):
    items = rich(plain("I vote for Redis", "text"))["elements"]
    quoted = {"type": "rich_text_list", "style": "ordered", "border": 1, "offset": 2, "elements": items}
    await slack.say("ana", "fallback", blocks=[{"type": "rich_text", "elements": [quoted]}])

    assert await bot.said() == [("ana", "> 3. I vote for Redis")]
