from core.events import Deletion, Edit, Message, Person, Poll, PollVote, Reaction, ReactionsCleared


async def test_a_message_has_its_sender_mentions_and_link(discord, bot):
    ana = discord.add_person("ana.r", nick="Ana", global_name="Ana Ruiz")
    discord.add_person("bo", nick="Bo B")

    said = await discord.say("ana.r", "**@bo** can you look? `@cy` is code")

    [message] = await bot.heard()
    assert message.sender == Person(id=ana.id, name="Ana", aliases=("ana.r", "Ana Ruiz"))
    assert message.text == "@Bo B can you look? `@cy` is code"
    assert ([person.name for person in message.mentions], message.pings_group) == (["Bo B"], False)
    assert message.url == f"https://discord.com/channels/{discord.server.id}/{discord.room('general').id}/{said}"


async def test_roles_and_here_are_group_pings(discord, bot):
    discord.role("reviewers")
    await discord.say("ana", "@reviewers please")
    await discord.say("ana", "@here please")

    assert [(m.text, m.mentions, m.pings_group) for m in await bot.heard()] == [
        ("@reviewers please", (), True),
        ("@here please", (), True),
    ]


async def test_a_private_channels_name_is_not_spelled_out(discord, bot):
    await discord.add_channel("layoffs", members=["ana"])
    await discord.say("ana", f"see <#{discord.room('layoffs').id}> and <#{discord.room('general').id}>")

    assert [message.text for message in await bot.heard()] == ["see #channel and #general"]


async def test_a_replys_ping_is_not_a_typed_mention(discord, bot):
    question = await discord.say("ana", "Ready?")
    await discord.say("bo", "yes", reply_to=question)
    await discord.say("cy", "yes", reply_to=question, ping=False)
    await discord.say("di", "@ana yes", reply_to=question)

    replies = (await bot.heard())[1:]

    assert {reply.reply_to for reply in replies} == {question}
    assert [(len(reply.mentions), reply.pings_group) for reply in replies] == [(0, True), (0, False), (1, False)]


async def test_bots_speak_in_embeds_and_components_but_previews_are_nobodys_words(discord, bot):
    discord.add_person("atlas", bot=True)
    rich = {"type": "rich", "title": "Ballot", "fields": [{"name": "Vote", "value": "**GROK**"}]}
    preview = {"type": "link", "title": "I vote for spam"}
    await discord.say("atlas", "", embeds=[rich, preview])
    await discord.say("atlas", "", components=[{"type": 17, "components": [{"type": 10, "content": "I abstain"}]}])
    await discord.say("ana", "https://example.com/a_b_c", embeds=[preview, rich])

    assert [(message.sender.bot, message.text) for message in await bot.heard()] == [
        (True, "Ballot\nVote: GROK"),
        (True, "I abstain"),
        (False, "https://example.com/a_b_c"),
    ]


async def test_each_name_of_a_webhook_is_its_own_sender(discord, bot):
    for name in ("GROK", "OPUS", "GROK"):
        await discord.say_by_webhook(name, "I vote for GROK")

    grok, opus, again = [message.sender for message in await bot.heard()]

    assert (grok.name, opus.name, grok.bot) == ("GROK", "OPUS", True)
    assert grok == again
    assert grok.id != opus.id


async def test_a_forward_is_a_quotation_and_notices_are_not_speech(discord, bot):
    original = {"type": 0, "content": "I vote for Redis\n5 votes", "embeds": [], "attachments": []}
    original |= {"timestamp": "2026-01-01T00:00:00+00:00", "edited_timestamp": None}
    reference = {"type": 1, "message_id": "1", "channel_id": "2"}
    await discord.say("ana", "", message_snapshots=[{"message": original}], message_reference=reference)
    await discord.say("ana", "pinned a message", type=6)
    await discord.say("OnRecord", "The record shows 6 votes")

    assert [(m.text, m.reply_to) for m in await bot.heard()] == [("> I vote for Redis\n> 5 votes", None)]


async def test_public_threads_and_forum_posts_belong_to_their_parent(discord, idle_bot):
    discord.add_forum("ideas")
    await idle_bot.start()
    root = await discord.say("ana", "Lunch?")
    await discord.say("bo", "yes", thread=root)
    post = await discord.say("ana", "Dark mode", channel="ideas")
    await discord.say("bo", "+1", channel="ideas", thread=post)

    assert [message.thread for message in await idle_bot.heard()] == [None, root]
    assert [message.thread for message in await idle_bot.heard("ideas")] == [None, post]


async def test_a_private_thread_is_a_channel_of_its_own(discord, bot):
    thread = discord.add_private_thread("pay", ["ana", "OnRecord"])
    await discord.say("ana", "between us", channel="pay")

    assert [(message.text, message.thread) for message in await bot.heard("pay")] == [("between us", None)]
    assert await bot.heard() == []
    assert bot.parents["pay"] == bot.channels["general"]

    discord.changes.remove_from_thread(thread, discord.server.bot)
    await discord.until(lambda: ("removed", "pay") in bot.news)


async def test_it_stays_out_of_private_threads_to_which_nobody_added_it(discord, bot):
    discord.set_permissions("general", allow=["manage_threads"])
    discord.add_private_thread("pay", ["ana"])
    await discord.say("ana", "between us", channel="pay")

    assert await bot.heard() == []
    assert "pay" not in bot.channels


async def test_only_a_change_of_wording_is_an_edit(discord, bot):
    said = await discord.say("ana", "I vote for Redis")
    preview = {"embeds": [{"type": "link", "title": "Redis"}]}
    discord.changes.edit_post(discord.server.posts[said], preview, by_author=False)
    await discord.edit(said, "I vote for Redis")
    await discord.edit(said, "I vote for Postgres, @bo")

    first, edit = await bot.heard()

    assert (first.text, first.edited_at) == ("I vote for Redis", None)
    assert isinstance(edit, Edit)
    assert (edit.message_id, edit.text, edit.mentions[0].name) == (said, "I vote for Postgres, @bo", "bo")


async def test_deletions_one_by_one_in_bulk_and_in_an_archived_thread(discord, bot):
    said = [await discord.say("ana", text) for text in "abcd"]
    inside = await discord.say("bo", "e", thread=said[3])
    discord.changes.set_archived(discord.server.rooms[said[3]], True)
    await discord.delete(said[0])
    await discord.delete(said[1], said[2])
    await discord.delete(inside)

    await bot.heard()

    assert [deletion.message_id for deletion in bot.of(Deletion)] == [*said[:3], inside]


async def test_deleting_a_thread_deletes_what_is_inside_it(discord, idle_bot):
    discord.add_forum("ideas")
    await idle_bot.start()
    root, post = await discord.say("ana", "Lunch?"), await discord.say("ana", "Dark mode", channel="ideas")
    answer, comment = await discord.say("bo", "yes", thread=root), await discord.say("bo", "+1", thread=post)
    await idle_bot.heard()

    for thread in (root, post):
        discord.changes.remove_room(discord.server.rooms[thread])

    assert [event.message_id for event in (await idle_bot.heard())[2:]] == [answer]
    assert [event.message_id for event in (await idle_bot.heard("ideas"))[2:]] == [post, comment]


async def test_reactions_are_given_taken_back_and_cleared(discord, bot):
    call = await discord.say("ana", "Ship it?")
    for added in (True, False, True):
        await discord.react("bo", call, "+1", added=added)
    await discord.react("cy", call, "shipit:99")
    discord.changes.clear_reactions(discord.server.posts[call], "shipit:99")
    discord.changes.clear_reactions(discord.server.posts[call], None)

    await bot.heard()

    reactions = [(each.person.name, each.emoji, each.added) for each in bot.of(Reaction)]
    assert reactions == [("bo", "👍", True), ("bo", "👍", False), ("bo", "👍", True), ("cy", "shipit", True)]
    assert [cleared.emoji for cleared in bot.of(ReactionsCleared)] == ["shipit", None]


async def test_taking_back_a_super_reaction_leaves_the_plain_one(discord, bot):
    call = await discord.say("ana", "Ship it?")
    await discord.react("bo", call, "+1")
    await discord.react("bo", call, "+1", burst=True)
    await discord.react("bo", call, "+1", burst=True, added=False)

    assert [reaction.added for reaction in (await bot.heard())[1:]] == [True]


async def test_a_poll_and_its_votes(discord, idle_bot):
    older = await discord.start_poll("ana", "Where?", ["Oslo", "Lisbon"], first_id=7)
    await idle_bot.start()
    discord.add_person("bo", nick="Bo")
    poll = await discord.start_poll("ana", "Which store?", ["Postgres", "Redis"])
    await discord.vote("bo", poll, "Redis")
    await discord.vote("bo", poll, "Redis", added=False)
    await discord.vote("bo", older, "Oslo")

    message, *_ = await idle_bot.heard()

    assert (message.text, message.poll) == ("Which store?", Poll(options=("Postgres", "Redis")))
    votes = [(vote.person.name, vote.message_id, vote.option, vote.added) for vote in idle_bot.of(PollVote)]
    assert votes == [("Bo", poll, 1, True), ("Bo", poll, 1, False), ("Bo", older, 0, True)]


async def test_a_slow_lookup_keeps_its_channel_in_order_and_holds_up_no_other(discord, idle_bot):
    await discord.add_channel("random")
    await idle_bot.start()
    poll = await discord.start_poll("ana", "Which store?", ["Postgres", "Redis"])
    lookup = discord.hold_next("GET /guilds/.*/members/")
    await discord.vote("bo", poll, "Redis")
    await discord.say("ana", "1 vote for Redis")
    await lookup.reached.wait()

    await idle_bot.heard("random")
    lookup.release()

    assert [type(event) for event in await idle_bot.heard()] == [Message, PollVote, Message]


async def test_a_bots_answers_to_commands_are_its_own_words(discord, bot):
    await discord.answer_command("atlas", "I vote for GROK")
    await discord.answer_command("atlas", "I abstain", kind=23)

    atlas = discord.member("atlas").id
    assert [(m.sender.id, m.text) for m in await bot.heard()] == [(atlas, "I vote for GROK"), (atlas, "I abstain")]


async def test_a_deferred_answer_is_unread_until_its_words_come(discord, bot):
    answer = await discord.answer_command("atlas")
    await discord.say("ana", "meanwhile")
    await discord.finish_answer(answer, "I vote for GROK")

    opened, meanwhile, finished = await bot.heard()

    assert (opened.text, opened.unread) == ("", "it is still being written")
    assert (finished.message_id, finished.text, finished.unread) == (answer, "I vote for GROK", None)
    assert finished.at > meanwhile.at
