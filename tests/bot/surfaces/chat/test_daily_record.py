"""Questions, action items, people's last word and minutes, through the real process, on both platforms."""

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
