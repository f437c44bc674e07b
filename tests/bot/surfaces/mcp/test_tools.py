import json
import re
import time
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

from adapters.store.store import open_store
from bot.config.settings import Settings
from bot.features.models import open_models
from bot.surfaces.http.platform import api_channel
from bot.surfaces.mcp.serving import scope_of, server_for
from bot.surfaces.mcp.tools import Tools
from core.errors import InputError
from tests.fakes.process import COMMAND, isolated_environment, run_command
from tests.fakes.served import SECRET_CHANNEL, VOTE, WRONG_COUNT, Served, judged, said
from tests.manual import manual

PAGE = manual("api.md", "MCP")
ENG = api_channel("eng")


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path) as store:
        yield store


@asynccontextmanager
async def connected(store, home, *channels, agent=None):
    async with open_models(Settings.model_construct(home=home), store.account) as models:
        tools = Tools(await scope_of(store, channels), models, agent=agent)
        async with Client(server_for(tools)) as client:
            yield client


async def answer(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content
    return result.content[0].text


async def test_the_sdks_client_drives_every_tool_over_stdio_beside_a_running_bot(tmp_path):
    [config] = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.S)[1])["mcpServers"].values()
    command = StdioServerParameters(
        command=COMMAND, args=config["args"], env=isolated_environment(tmp_path), cwd=tmp_path
    )
    async with Served(tmp_path / "data") as served:
        await served.start()
        await served.keep_a_secret()
        await served.hold_vote()

        async with Client(command) as client:
            [finding] = (await served.say("di", WRONG_COUNT))["findings"]
            await served.say("ana", "Vote: deploy today? yes or no")
            await served.say("coder", "yes", bot=True)
            await served.say("bo", "@coder can you review this?")
            before = await served.store.events(ENG)

            listed = (await client.list_tools()).tools
            status = await answer(client, "status")
            claim = await answer(client, "check_claim", claim=WRONG_COUNT, channel="eng")
            draft = await answer(client, "check_draft", content="Nobody mentioned me.", channel="eng")
            gate = await answer(client, "gate", claim="the team approved the deploy", channel="eng", risk="high")
            tally = await answer(client, "tally", channel="eng", about="redis")
            search = await answer(client, "search", query="postgres")
            proof = await answer(client, "prove", finding_id=finding["id"])

        assert await served.store.events(ENG) == before

    assert {tool.name for tool in listed} == set(re.findall(r"^\| `(\w+)` \|", PAGE, re.M))
    assert all(tool.description for tool in listed)
    assert [tool.name for tool in listed if not tool.annotations.read_only_hint] == ["request_approval"]
    assert (status["agent"], [(each["channel"], each["live"]) for each in status["channels"]]) == (
        "coder",
        [("eng", True)],
    )
    assert (claim["findings"][0]["verdict"], claim["findings"][0]["actual"]) == ("contradicted", 2)
    assert (draft["contradicted"], draft["findings"][0]["kind"]) == (True, "mention")
    assert gate["gate"]["action"] == "escalate"
    assert [vote["options"][0] for vote in tally["votes"]] == [{"option": "Redis", "certain": 2, "possible": 2}]
    assert [(each["channel"], each["sender"]) for each in search["messages"]] == [("eng", "ana")]
    (tmp_path / "proof.json").write_text(json.dumps(proof))
    key = run_command(tmp_path, "trail", "key").stdout.split()[0]
    assert run_command(tmp_path, "trail", "check", "proof.json", "--key", key).returncode == 0


async def test_a_public_channel_is_offered_unasked_and_a_private_one_by_name(store, tmp_path):
    await judged(store, SECRET_CHANNEL, said(VOTE))

    async with connected(store, tmp_path) as plain, connected(store, tmp_path, "board") as granted:
        assert (await answer(granted, "search", query="redis"))["messages"]
        for public in (True, False):
            await store.channels.set_public([SECRET_CHANNEL.key], public=public)
            assert bool((await answer(plain, "search", query="redis"))["messages"]) == public


@pytest.mark.parametrize("named", [[ENG.key], []])
async def test_a_private_channel_that_was_not_named_does_not_exist(store, tmp_path, named):
    [secret] = await judged(store, SECRET_CHANNEL, said([*VOTE, ("di", WRONG_COUNT)]))

    async with connected(store, tmp_path, *named) as client:
        assert (await answer(client, "status"))["channels"] == []
        assert (await answer(client, "search", query="redis"))["messages"] == []
        await refusal(client, "prove", finding_id=secret.id)
        for name in ("board", SECRET_CHANNEL.key):
            for tool, arguments in [
                ("check_claim", {"claim": WRONG_COUNT}),
                ("gate", {"claim": WRONG_COUNT}),
                ("check_draft", {"content": WRONG_COUNT, "sender": "di"}),
                ("tally", {}),
                ("search", {"query": "redis"}),
            ]:
                assert "nothing is on record" in await refusal(client, tool, channel=name, **arguments)
    with pytest.raises(InputError, match=r"--channel: .*'bored'"):
        await scope_of(store, ["bored"])


async def test_without_a_running_bot_the_time_since_is_a_gap(store, tmp_path, monkeypatch):
    await judged(store, ENG, said([*VOTE, ("ana", "Vote: deploy today? yes or no"), ("bo", "yes")]))

    async def outcome(client):
        gate = await answer(client, "gate", claim="the team approved deploy today", channel="eng")
        draft = await answer(client, "check_draft", content=WRONG_COUNT, channel="eng", sender="di")
        return gate["gate"]["action"], draft["contradicted"]

    async with connected(store, tmp_path) as client:
        assert await outcome(client) == ("proceed", True)  # as for an import
        await store.channels.note_heard([ENG.key], time.time())
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + 300)

        assert await outcome(client) == ("escalate", False)
        assert (await answer(client, "status"))["channels"][0]["live"] is False


async def test_bad_input_is_a_tool_error_that_names_the_cause(store, tmp_path):
    await judged(store, ENG, said(VOTE))

    async with connected(store, tmp_path) as anyone, connected(store, tmp_path, agent="coder") as coder:
        assert "empty" in await refusal(anyone, "check_claim", claim=" ")
        assert "2000" in await refusal(anyone, "check_claim", claim="x" * 2001)
        assert "risk" in await refusal(anyone, "gate", claim="x", risk="extreme")
        assert "approver" in await refusal(anyone, "gate", claim="x", channel="eng", approver=["ana"])
        assert "no word" in await refusal(anyone, "search", query="?")
        assert "give `sender`" in await refusal(anyone, "check_draft", channel="eng", content="hi")
        assert "only as coder" in await refusal(coder, "gate", claim="x", caller="ana")


async def test_half_a_character_on_record_does_not_break_the_protocol(store, tmp_path):
    await judged(store, ENG, said([("ana", "cut short \ud83d")]))

    async with connected(store, tmp_path) as client:
        result = await client.call_tool("search", {"query": "short"})

    assert json.loads(result.content[0].text)["messages"][0]["content"] == "cut short \ud83d"
    assert "cut short ?" in result.model_dump_json()


async def test_an_agent_asks_the_record_and_lists_its_action_items(store, tmp_path):
    await judged(store, ENG, said([("ana", "Decided: we launch on March 10"), ("bo", "I'll write the guide")]))

    async with connected(store, tmp_path) as client:
        assert "March 10" in (await answer(client, "ask", question="when do we launch?"))["text"]
        assert (await answer(client, "ask", question="which font did we pick?"))["evidence"] == []
        assert [each["owner"] for each in (await answer(client, "actions"))["actions"]] == ["bo"]
