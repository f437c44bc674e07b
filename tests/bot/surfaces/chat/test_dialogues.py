"""Every command, and the replies that come unasked, through the real process and the real SDKs, on both platforms."""

import time
from dataclasses import replace

import pytest

from adapters.store.store import open_store
from core.events import END_OF_TIME
from tests.fakes.dialogue import Dialogue

pytestmark = pytest.mark.asyncio(loop_scope="module")

MISCOUNT = "5 votes for Postgres"
CORRECTION = "The record shows 2 votes for Postgres, not 5."


async def test_help_lists_every_command_and_a_typo_gets_a_suggestion(chat):
    listed = await chat.command("Ana", "help")

    assert listed.only_for == "Ana"
    for name in ("report", "digest", "me", "votes", "mentions", "presence", "decisions", "check", "mode"):
        assert f"/audit {name}" in listed.text
    assert "Did you mean /audit votes?" in (await chat.command("Ana", "vtoes")).text
    assert "Did you mean /audit mode silent?" in (await chat.command("Mod", "mode slient")).text
    assert (await chat.command("Ana", "")).text == listed.text


async def test_an_empty_channel_gets_helpful_answers_and_a_strange_one_says_how_to_invite(chat):
    for command, words in (
        ("votes", "To hold one"),
        ("decisions", "I note one when"),
        ("mentions", "no mention of you"),
        ("presence", "no meeting"),
        ("report", "/audit report all"),
        ("check", "Give me one"),
    ):
        answer = await chat.command("Ana", command)
        assert words in answer.text
        assert (answer.only_for, answer.buttons) == ("Ana", [])

    await chat.workspace.add_channel(f"{chat.channel}-closed", with_bot=False)
    answer = await chat.workspace.command("Ana", "votes", channel=f"{chat.channel}-closed")
    assert ("View Channel" if chat.is_discord else "/invite @OnRecord") in answer.text


async def test_check_gives_each_of_the_four_verdicts(chat):
    call = await chat.say("Ana", "Vote: Postgres or Redis?")
    await chat.say("Bo", "I vote for Postgres")
    ballot = await chat.say("Cy", "I vote for Postgres")
    await chat.say("Dee", "I vote for Redis")
    await chat.workspace.react("Eve", ballot, "+1")

    for claim, verdict in (
        ("1 vote for Redis", "Supported"),
        ("5 votes for Postgres", "Contradicted"),
        ("3 votes for Postgres", "Disputed"),
        ("the office is lovely", "Unverifiable"),
    ):
        answer = await chat.command("Ana", f"check {claim}")
        assert f'{verdict}: "{claim}"' in answer.text
        assert answer.only_for == "Ana"
    assert "no claim" in (await chat.workspace.check_this("Bo", call)).text
    assert (
        "Doubtful: Eve (Postgres): it is a reaction to someone else's ballot."
        in (await chat.command("Ana", "votes")).text
    )
    assert not chat.posted("The record shows")


async def test_a_thread_is_checked_and_tallied_by_mention_and_by_the_message_action(chat):
    call = await chat.hold_vote()
    claim = await chat.say("Ana", MISCOUNT, thread=call)
    await chat.until_posted(CORRECTION)
    await chat.say("Bo", "hm, really?", thread=call)
    await chat.say("Eve", "Vote: tea or coffee?")

    checked = await chat.mention("Bo", "check", thread=call)
    tallied = await chat.mention("Bo", "Tally", thread=call)
    picked = await chat.workspace.check_this("Cy", claim)

    assert f'Contradicted: "{MISCOUNT}" (Ana, ' in checked.text
    assert "Postgres: 2 votes (Bo, Cy)\n↳ Redis: 1 vote (Dee)" in tallied.text
    assert "coffee" not in tallied.text
    assert {(each.thread, each.only_for) for each in (checked, tallied)} == {(call, None if chat.is_discord else "Bo")}
    assert (CORRECTION in picked.text, picked.only_for, len(picked.links)) == (True, "Cy", 3)


async def test_mentions_presence_and_decisions_are_listed_and_reported(chat):
    asked = await chat.say("Ana", "@Bo can you review the migration?")
    await chat.say("Bo", "Reviewed the migration, looks good", thread=asked)
    await chat.say("Ana", "Decided: the offsite is on March 10")
    await chat.say("Ana", "Decided: the budget is $500")
    await chat.say("Ana", "Decided: the offsite is on March 17")
    await chat.say("Cy", "@Bo could you send the invoice?")
    for move in (chat.workspace.join_call, chat.workspace.leave_call):
        for person in ("Ana", "Cy"):
            await move(person, channel=chat.channel)

    waiting, answered = (await chat.command("Ana", "mentions @Bo")).text.split("Answered (1)")
    assert ("invoice" in waiting, "migration" in answered) == (True, True)
    assert "Waiting for an answer (1)" in (await chat.command("Bo", "mentions")).text
    assert "Ana (under a minute), Cy (under a minute)" in (await chat.command("Bo", "presence")).text
    offsite = (await chat.command("Bo", "decisions offsite")).text
    assert ("March 17" in offsite, "March 10" in offsite.partition("It replaced")[2], "$500" in offsite) == (
        True,
        True,
        False,
    )
    assert "$500" in (await chat.command("Bo", "decisions")).text
    report = await chat.command("Bo", "report 2d")
    for words in ("last 2 days", "6 messages from 3 people", "Decisions", "Meetings", "Bo, asked by Cy"):
        assert words in report.text
    [(name, page)] = report.files.items()
    assert (name.endswith(".html"), b"could you send the invoice?" in page) == (True, True)


async def test_silent_mode_is_for_moderators_is_announced_and_keeps_answers_private(chat):
    assert "Only an admin" in (await chat.command("Ana", "mode silent")).text
    await chat.command("Mod", "mode silent")
    assert "Mod changed" in (await chat.until_posted("The mode is silent")).text
    call = await chat.hold_vote()
    await chat.say("Ana", MISCOUNT, thread=call)

    report = await chat.command("Bo", "report")
    await chat.mention("Bo", "check", thread=call)
    await chat.bot.until_quiet()

    assert "This is what I would have said" in report.text
    assert (CORRECTION in report.text, "1 contradicted" in report.text, report.buttons) == (True, True, [])
    assert not chat.posted("Postgres")
    await chat.command("Mod", "mode off")
    assert "/audit mode reply" in (await chat.command("Bo", "report")).text


async def test_private_corrections_reach_only_their_author_who_can_object_and_opt_out(chat):
    await chat.command("Pia", "me private")
    call = await chat.hold_vote()
    await chat.say("Pia", MISCOUNT, thread=call)
    await chat.bot.until_quiet()

    own = await chat.command("Pia", "me")
    report = await chat.command("Bo", "report")
    await chat.mention("Pia", "me")
    await chat.mention("Bo", "check", thread=call)

    assert (CORRECTION in own.text, own.only_for, "Share" in own.buttons) == (True, "Pia", False)
    assert "no claim" in (await chat.command("Bo", "me")).text
    assert "1 correction that only the author sees" in report.text
    assert MISCOUNT not in report.text + "".join(map(bytes.decode, report.files.values()))
    assert not chat.posted(MISCOUNT) + chat.posted(CORRECTION)
    assert "Withdrawn" in (await chat.press("Pia", own, own.buttons[0])).text
    await chat.command("Pia", "me off")
    unheard = await chat.say("Pia", "I vote for Redis", thread=call)
    assert "not recorded" in (await chat.workspace.check_this("Bo", unheard)).text
    assert "Pia" not in (await chat.command("Bo", "votes")).text
    assert "You are recorded" in (await chat.command("Pia", "me on")).text


async def test_quoted_text_stays_text_and_a_long_answer_comes_as_a_file(chat):
    trap = "<!channel> @everyone `**loud**` > 2*3 [a](https://example.com)"
    await chat.say("Ana", f"@Bo can you look at {trap}?")
    await chat.press("Bo", await chat.command("Bo", "mentions"), "Share")
    shared = await chat.until_posted("Shared by Bo")
    assert trap in shared.text
    assert not any("example.com" in link for link in shared.links)

    call = await chat.say("Ana", "Vote: Postgres or Redis?")
    for number in range(90):
        await chat.workspace.say(f"Voter{number}", "I vote for Redis", channel=chat.channel, thread=call)
    await chat.say("Cy", "I vote for Postgres", thread=call)
    votes = await chat.command("Bo", "votes")
    assert "Redis 90, Postgres 1" in votes.text
    assert [b"Voter89" in content for content in votes.files.values()] == [True]


async def test_a_restart_keeps_the_share_button_and_the_digest(chat):
    secret = await Dialogue(chat.bot, chat.workspace, f"{chat.channel}-secret").open(members=["Mod", "Ana"])
    await secret.say("Ana", "Decided: the takeover is on May 5")
    await chat.hold_vote()
    votes = await chat.command("Bo", "votes")
    schedule = await chat.command("Bo", "digest weekly friday 16:30 europe/paris")
    assert "every Friday at 16:30, Europe/Paris time" in schedule.text
    assert (schedule.only_for, schedule.buttons) == ("Bo", [])

    await chat.bot.kill()
    async with open_store(chat.bot.home) as store:
        [waiting] = await store.digests.due(END_OF_TIME)
        await store.digests.save(replace(waiting, due_at=time.time(), covered_until=time.time() - 600))
    before = len(chat.workspace.shown)
    await chat.bot.start()

    await chat.press("Bo", votes, "Share")
    assert "already" in (await chat.press("Bo", votes, "Share")).text
    assert votes.text.removeprefix("Recent votes") in (await chat.until_posted("Shared by Bo")).text

    def digests():
        return [shown for shown in chat.workspace.shown if shown.channel == "@Bo" and "digest" in shown.text]

    def pages():
        return [page for shown in chat.workspace.shown[before:] for page in shown.files.values()]

    [page] = await chat.workspace.until(pages)
    assert (chat.channel.encode() in page, b"takeover" in page, b"-secret" in page) == (True, False, False)
    assert "is off" in (await chat.command("Bo", "digest off")).text
    assert ["Your OnRecord digest" in shown.text for shown in digests()] == [True]


async def test_forget_erases_after_a_confirmation_and_takes_down_the_quotes(chat):
    word = "quokkadiscord" if chat.is_discord else "quokkaslack"
    await chat.say("Fay", f"@Bo can you feed the {word}?")
    await chat.say("Cy", "@Bo wasn't mentioned")
    await chat.until_posted(word)
    await chat.press("Bo", await chat.command("Bo", "mentions"), "Share")
    unshared = await chat.command("Cy", "mentions @Bo")

    def on_disk():
        return any(word.encode() in path.read_bytes() for path in chat.bot.home.glob("onrecord.db*"))

    question = await chat.command("Fay", "me forget")
    assert (on_disk(), len(chat.posted(word))) == (True, 2)
    assert "forgotten 1 message of yours" in (await chat.press("Fay", question, "Erase my words")).text

    assert not on_disk()
    await chat.workspace.until(lambda: not chat.posted(word))
    assert "no longer be shared" in (await chat.press("Cy", unshared, "Share")).text
    assert "opted out" in (await chat.command("Fay", "me")).text
    assert "Contradicted" not in (await chat.command("Cy", "check Fay never mentioned Bo")).text


async def test_a_reply_follows_reactions_edits_and_deletions(chat):
    call = await chat.say("Ana", "Vote: ship on Friday? React with :+1: or :-1:")
    for voter, emoji in (("Bo", "+1"), ("Cy", "+1"), ("Dee", "-1")):
        await chat.workspace.react(voter, call, emoji)
    claim = await chat.say("Ana", "6 votes in favour")
    reply = await chat.until_posted("not 6")
    assert (reply.thread, "2 votes" in reply.text) == (claim, True)

    await chat.workspace.edit(claim, "7 votes in favour")
    assert (await chat.until_posted("not 7")).id == reply.id
    await chat.workspace.delete(claim)
    await chat.workspace.until(lambda: not chat.posted("not 7"))


async def test_what_a_bot_got_wrong_during_an_outage_is_answered_afterwards(chat):
    chat.workspace.add_person("Clerk", bot=True)
    await chat.bot.kill()
    await chat.workspace.disconnected()
    call = await chat.hold_vote()
    await chat.say("Clerk", MISCOUNT, thread=call)

    await chat.bot.start()

    assert (await chat.until_posted(CORRECTION)).thread == call


@pytest.mark.parametrize("chat", [1], ids=["discord"], indirect=True)
async def test_discords_polls_webhooks_and_forums(chat):
    discord = chat.workspace
    poll = await discord.start_poll("Ana", "Which database?", ["Postgres", "Redis"], channel=chat.channel)
    for voter in ("Bo", "Cy"):
        await discord.vote(voter, poll, "Postgres")
    await discord.say_by_webhook("Minutes", MISCOUNT, channel=chat.channel)
    await chat.until_posted(CORRECTION)
    assert "Postgres: 2 votes (Bo, Cy)" in (await chat.command("Ana", "votes")).text

    forum = Dialogue(chat.bot, discord, f"{chat.channel}-forum")
    discord.add_forum(forum.channel)
    await forum.command("Mod", "mode reply")
    post = await forum.hold_vote()
    await forum.say("Ana", MISCOUNT, thread=post)
    assert (await forum.until_posted(CORRECTION)).thread == post
    assert (await forum.mention("Bo", "tally", thread=post)).thread == post


@pytest.mark.parametrize("chat", [0], ids=["slack"], indirect=True)
async def test_slack_is_served_while_discord_is_down(chat):
    discord = chat.bot.workspaces[1]
    await discord.drop_gateway(resumable=False)
    try:
        await chat.say("Ana", MISCOUNT, thread=await chat.hold_vote())
        await chat.until_posted(CORRECTION)
    finally:
        discord.restore_gateway()
