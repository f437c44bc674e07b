"""A committee's motion and an agent's request, through the real process and the real SDKs, on both platforms."""

import asyncio
import json
import re
import time
from functools import partial

import httpx
import pytest
from mcp import Client, StdioServerParameters

from bot.config.settings import Settings
from bot.surfaces.http.tokens import operator_token
from tests.fakes.dialogue import Dialogue
from tests.fakes.discord import FakeDiscord
from tests.fakes.process import COMMAND, RunningBot, isolated_environment, run_command
from tests.fakes.slack import FakeSlack

pytestmark = pytest.mark.asyncio(loop_scope="module")

DEPLOY = "deploy 2.3 to prod"
PROFILE = '[votes.board]\nvoters = ["board"]\nquorum = "50%"\nthreshold = "two thirds"\ndeadline = "3d"\n'


async def onrecord(bot, *arguments):
    return await asyncio.to_thread(partial(run_command, bot.folder, *arguments, **bot.settings))


def ask(chat, *more, words=DEPLOY):
    for name in ("Ana", "Bo"):
        chat.workspace.add_person(name)
    line = "check", words, "--risk", "high", "--channel", chat.channel, "--approver", "ana", "--request", *more
    return asyncio.create_task(onrecord(chat.bot, *line))


async def until_it_says(chat, card, words):
    await chat.workspace.until(lambda: words in card.text)


async def motion_with_two_ballots(chat):
    chat.workspace.add_group("board", "Ana", "Bo", "Cy", "Dee")
    await chat.open()
    await chat.command("Ana", "vote Adopt the budget? profile: board deadline: 12s")
    card = await chat.until_posted("Adopt the budget?")
    assert "4 may vote. It needs two thirds of the votes cast, with a quorum of 2." in card.text
    await asyncio.gather(chat.press("Ana", card, "Yes"), chat.press("Bo", card, "No"))
    await until_it_says(chat, card, "Not voted yet: Cy, Dee")
    return card


async def test_a_motion_closes_once_though_the_bot_is_killed_across_its_deadline(tmp_path):
    (tmp_path / "onrecord.toml").write_text(PROFILE)
    async with FakeSlack() as slack, FakeDiscord() as discord:
        discord.add_person("Mod", admin=True)
        async with RunningBot(tmp_path, slack, discord) as bot:
            chats = [Dialogue(bot, slack, "s"), Dialogue(bot, discord, "d")]
            cards = await asyncio.gather(*map(motion_with_two_ballots, chats))
            deadline = time.time() + 12
            await bot.kill()
            for chat, card in zip(chats, cards, strict=True):
                await chat.say("Cy", "I vote yes", thread=card.id)
            await asyncio.sleep(deadline - time.time())
            for chat, card in zip(chats, cards, strict=True):
                await chat.say("Dee", "I vote no", thread=card.id)

            await bot.start()
            results = [await chat.until_posted("Vote closed") for chat in chats]
            await bot.kill()
            await bot.start()
            await bot.until_quiet()

            for chat, card, result in zip(chats, cards, results, strict=True):
                assert chat.posted("Vote closed") == [result]
                assert "Passed: 2 in favour, 1 against." in result.text
                assert "Yes: 2 (Ana, Cy)" in card.text
                assert "Dee (no), since it came after the vote had closed" in card.text
                assert card.buttons == []
                assert "Adopt the budget?" in (await chat.command("Bo", "decisions")).text
                assert "Supported" in (await chat.command("Bo", "check the motion passed")).text
                assert "Contradicted" in (await chat.command("Dee", "check 4 votes in favour")).text
                assert chat.workspace.violations == []
            proof = await onrecord(bot, "trail", "prove", re.search(r"trail prove (\w+)", results[0].text)[1])
            (tmp_path / "proof.json").write_text(proof.stdout)
            (tmp_path / "key.pub").write_text((await onrecord(bot, "trail", "key")).stdout)
            checked = await onrecord(bot, "trail", "check", "proof.json", "--key", "key.pub")
            assert "Passed: 2 in favour" in checked.stdout
            assert "Adopt the budget?" in proof.stdout
            assert (await onrecord(bot, "trail", "verify")).returncode == 0


async def test_ballots_are_changed_withdrawn_and_shown_until_the_result_is_certain(chat):
    await chat.command("Ana", "vote Which database? options: Postgres, Redis voters: @Ana @Bo and @Cy early: yes")
    card = await chat.until_posted("Which database?")
    assert card.buttons == ["Postgres", "Redis", "Abstain", "Withdraw", "Cancel the vote"]

    for label in ("Redis", "Postgres", "Redis"):
        assert f"You voted {label}" in (await chat.press("Ana", card, label)).text
    assert "non-binding" in (await chat.press("Eve", card, "Redis")).text
    await chat.say("Bo", "I vote for Postgres", thread=card.id)
    await until_it_says(chat, card, "1. Postgres: 1 (Bo)\n2. Redis: 1 (Ana)")
    assert "Non-binding: Eve (Redis)" in card.text
    await chat.press("Bo", card, "Withdraw")
    await until_it_says(chat, card, "Not voted yet: Bo, Cy")
    assert "Only whoever opened" in (await chat.press("Bo", card, "Cancel the vote")).text
    await chat.press("Cy", card, "Redis")

    assert "Redis won, with 2 of 2." in (await chat.until_posted("Vote closed")).text
    assert "Which database? Redis" in (await chat.command("Bo", "decisions")).text
    await chat.say("Bo", "Postgres won")
    await chat.workspace.until(lambda: any("Not right" in shown.buttons for shown in chat.shown))


async def test_those_who_have_not_voted_are_reminded_once_and_a_short_quorum_decides_nothing(chat):
    await chat.command("Ana", "vote Move to Fridays? voters: @Ana @Gil quorum: 2 deadline: 5s")
    await chat.press("Ana", await chat.until_posted("Move to Fridays?"), "Yes")

    assert "No quorum: 1 took part, and it needed 2." in (await chat.until_posted("Vote closed")).text
    reminded = [shown.channel for shown in chat.workspace.shown if f"not voted in #{chat.channel}." in shown.text]
    assert reminded == ["@Gil"]
    assert "Fridays" not in (await chat.command("Ana", "decisions")).text


async def test_a_vote_that_cannot_be_held_is_not_opened(chat):
    for rules, cause in (
        ("voters: nobodyhere", '"nobodyhere" is no person here'),
        ("voters: @Ana quorum: 2", "takes 2 votes, and only 1 may vote"),
        ("quorom: 2", 'write "quorum:"'),
        ("deadline: soon", "deadline should be a time such as"),
        ("options: A, a", "2 to 10 different options"),
        ("profile: senate", "no such profile"),
    ):
        assert cause in (await chat.command("Ana", f"vote Go? {rules}")).text
    if chat.is_discord:
        chat.workspace.add_group("elders", "Ana")
        chat.workspace.routes.has_members_intent = False
        assert "Server Members Intent" in (await chat.command("Ana", "vote Go? voters: @elders")).text
        chat.workspace.routes.has_members_intent = True
    assert chat.posted("Go?") == []


async def test_an_agent_waits_and_is_approved_once_and_only_by_its_approver(chat):
    asking = ask(chat, "--wait", "40", "--caller", "deploybot")
    card = await chat.until_posted(DEPLOY)
    assert "Asked by deploybot. It needs 1 of: Ana." in card.text

    assert "Only the approvers" in (await chat.press("Mod", card, "Approve")).text
    await chat.say("Bo", "approved", thread=card.id)
    await chat.press("Ana", card, "Approve")

    done = await asking
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "GATE: proceed (high risk, confidence 100%)")
    await until_it_says(chat, card, "Used by deploybot")
    line = "check", f"Ana approved {DEPLOY}", "--risk", "high", "--channel", chat.channel
    again, in_words = await asyncio.gather(ask(chat, "--caller", "deploybot"), onrecord(chat.bot, *line))
    assert (again.returncode, in_words.returncode) == (1, 1)
    assert len(chat.posted(DEPLOY)) == 2


async def test_an_agent_is_refused_and_another_times_out(chat):
    refused, ignored = ask(chat, "--wait", "40"), ask(chat, "--wait", "3", "-f", "json", words="drop the table")
    await chat.press("Ana", await chat.until_posted(DEPLOY), "Refuse")

    assert ((await refused).returncode, (await ignored).returncode) == (1, 1)
    assert "GATE: abort" in refused.result().stdout
    gate = json.loads(ignored.result().stdout)["gate"]
    assert (gate["action"], gate["reason"]) == ("escalate", "Timed out: 0 in favour, 0 against.")
    late = await chat.until_posted("Timed out")
    assert late.buttons == []


async def test_over_http_and_mcp_an_approval_waits_to_be_fetched_and_can_be_revoked(chat):
    chat.workspace.add_group(f"sre{chat.channel}", "Ana", "Bo")
    body = {"action": DEPLOY, "channel": chat.channel, "approvers": [f"@sre{chat.channel}"], "need": "any"}
    token = operator_token(Settings.model_construct(home=chat.bot.home))
    environment = isolated_environment(chat.bot.folder)
    server = StdioServerParameters(command=COMMAND, args=["mcp", "--agent", "forge"], env=environment)
    headers = {"Authorization": f"Bearer {token}"}
    async with httpx.AsyncClient(headers=headers, trust_env=False, timeout=30) as http, Client(server) as mcp:

        async def by_http():
            answer = await http.post(f"{chat.bot.address}/api/v1/approvals", json=body | {"caller": "atlas"})
            return answer.json()["gate"]["action"]

        async def by_mcp():
            return (await mcp.call_tool("request_approval", body)).structured_content["gate"]["action"]

        assert [await by_http(), await by_mcp(), await by_http()] == ["escalate"] * 3
        for_atlas, for_forge = chat.posted(DEPLOY)
        for card in (for_atlas, for_forge):
            await chat.press("Ana", card, "Approve")
            await until_it_says(chat, card, "It can be used, or revoked")
        assert "Only the approvers" in (await chat.press("Mod", for_atlas, "Revoke")).text
        await chat.press("Bo", for_atlas, "Revoke")

        assert [await by_http(), await by_mcp()] == ["abort", "proceed"]
