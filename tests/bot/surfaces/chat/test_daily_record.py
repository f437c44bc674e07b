"""Questions, action items, people's last word and minutes, through the real process, on both platforms."""

import re

import pytest

from tests.fakes.dialogue import Dialogue

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_question_gets_the_current_decision_and_a_mention_is_never_met_with_silence(chat):
    await chat.say("Ana", "Decided: we launch on March 10")
    await chat.say("Ana", "Change of plan: we launch on March 12")

    answer = await chat.mention("Bo", "what did we decide about the launch?")

    assert answer.text.index("March 12") < answer.text.index("It replaced") < answer.text.index("March 10")
    assert len(answer.links) == 2
    assert "has no answer" in (await chat.command("Bo", "ask which font did we pick?")).text
    assert "/audit help" in (await chat.mention("Bo", "you are a fine bot")).text

    before = len(chat.shown)
    await chat.say("Cy", "remind me when the launch is, @OnRecord")
    await chat.workspace.until(lambda: len(chat.shown) > before)
    assert "March 12" in chat.shown[-1].text


async def test_only_a_private_answer_draws_on_other_channels_and_only_on_public_ones(chat):
    public = await Dialogue(chat.bot, chat.workspace, f"{chat.channel}-open").open()
    private = await Dialogue(chat.bot, chat.workspace, f"{chat.channel}-closed").open(members=["Mod", "Ana", "Bo"])
    await public.say("Ana", "Decided: the offsite is in Lisbon")
    await private.say("Ana", "Decided: the bonus pool is $90k")
    await public.command("Ana", "decisions")

    answer = await chat.command("Bo", "ask where is the offsite?")

    assert f"#{public.channel}" in answer.text
    assert "Lisbon" in answer.text
    assert answer.buttons == []
    assert "90k" not in (await chat.command("Bo", "ask how big is the bonus pool?")).text
    said = await chat.mention("Bo", "where is the offsite?")
    assert ("Lisbon" in said.text) == (said.only_for == "Bo")


async def test_an_action_item_is_listed_and_only_those_it_concerns_can_finish_it(chat):
    await chat.say("Bo", "I'll write the migration guide by Friday")
    await chat.say("Cy", "I'll renew the certificates")

    assert "certificates" not in (await chat.command("Bo", "actions mine")).text
    listed = await chat.command("Dee", "actions")
    assert "Bo: write the migration guide – due Fri " in listed.text
    assert "Only its author, proposer or owner" in (await chat.press("Dee", listed, "Done 1")).text

    done = await chat.press("Bo", await chat.command("Bo", "actions"), "Done 1")
    assert "guide" not in (await chat.command("Ana", "actions")).text
    assert "guide" in (await chat.command("Ana", "actions done")).text
    await chat.press("Bo", done, "Reopen")
    assert "guide" in (await chat.command("Ana", "actions")).text


async def test_an_item_is_put_on_record_corrected_and_removed(chat):
    said = await chat.say("Ana", "the blue one, obviously")
    await chat.command("Ana", "decisions")

    recorded = await chat.press("Bo", await chat.put_on_record("Bo", said), "As a decision")
    [code] = re.findall(r"/audit correct (\w+)", recorded.text)
    assert "Only its author, proposer or owner" in (await chat.command("Bo", f"correct {code} the logo is red")).text
    await chat.command("Ana", f"correct {code} the logo is blue")

    listed = await chat.command("Mod", "decisions")
    assert re.search(r"1\. the logo is blue \(Ana.*; corrected\)", listed.text)
    assert "the logo is blue" in (await chat.command("Cy", "ask what colour is the logo?")).text
    assert "Removed." in (await chat.press("Mod", await chat.press("Mod", listed, "Review 1"), "Remove")).text
    assert "Only its author" in (await chat.press("Bo", await chat.put_on_record("Bo", said), "As a decision")).text
    assert "seen no decision" in (await chat.command("Ana", "decisions")).text


async def test_a_task_is_handed_over_and_given_a_day(chat):
    await chat.say("Cy", "morning")
    said = await chat.say("Bo", "I'll renew the certificates")
    await chat.command("Bo", "actions")
    [code] = re.findall(r"/audit correct (\w+)", (await chat.put_on_record("Bo", said)).text)

    await chat.command("Bo", f"correct {code} @Cy by 2031-03-04")

    assert "Cy: renew the certificates – due Tue 4 Mar 2031" in (await chat.command("Cy", "actions mine")).text


async def test_the_emoji_puts_a_message_on_record_for_as_long_as_it_stays(chat):
    said = await chat.say("Ana", "the green one, obviously")
    scroll = "📜" if chat.is_discord else "scroll"

    for added in (True, False):
        await chat.workspace.react("Bo", said, scroll, added=added)
        await chat.say("Cy", "morning")
        assert ("the green one" in (await chat.command("Cy", "decisions")).text) == added


async def test_minutes_of_a_meeting_in_chat_and_of_a_thread(chat):
    for sender, text in (
        ("Ana", "Decided: the offsite is in Lisbon"),
        ("Ana", "#startmeeting Board"),
        ("Bo", "I move that we raise the dues to $20"),
        ("Cy", "aye"),
        ("Ana", "aye"),
        ("Dee", "nay"),
        ("Ana", "The vote is closed."),
        ("Ana", "Decided: the picnic is on May 6"),
        ("Ana", "#action Cy book the park"),
        ("Bo", "@Eve can you send the accounts?"),
        ("Ana", "#endmeeting"),
    ):
        await chat.say(sender, text)
    root = await chat.hold_vote()

    minutes = (await chat.command("Dee", "minutes")).text

    for words in (
        "Minutes: Board",
        "Ana, Bo, Cy, Dee",
        '$20" (Bo',
        "passed",
        "May 6",
        "book the park",
        "Eve: send the accounts",
    ):
        assert words in minutes
    assert "Lisbon" not in minutes
    assert "Postgres" not in minutes
    of_thread = (await chat.mention("Dee", "minutes", thread=root)).text
    assert "Postgres 2, Redis 1" in of_thread
    assert "May 6" not in of_thread


async def test_a_weeks_decisions_and_tasks_fit_in_one_message(chat):
    for thing in ("launch", "picnic", "audit", "offsite", "demo", "retro", "freeze"):
        await chat.say("Ana", f"Decided: the {thing} is on May 6")
        await chat.say("Bo", f"Action: @Cy to plan the {thing} by Friday")

    report = await chat.command("Ana", "report")

    assert (report.text.count("is on May 6"), report.text.count("Cy: plan the")) == (7, 7)
    assert [name.rpartition(".")[2] for name in report.files] == ["html"]
