import json
import re

import pytest

from tests.fakes.process import run_command
from tests.fakes.served import SECRET_CHANNEL, WRONG_COUNT, cause, listening

MESSAGES = "/channels/eng/messages"


async def test_everything_but_the_health_check_needs_a_token(served, monkeypatch):
    monkeypatch.setattr("bot.surfaces.http.tokens.DELAY", 0)
    paths = (await served.operator.get("/openapi.json")).json()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    routes += [("get", "/api/v1/openapi.json"), ("get", "/api/v1/nothing")]

    for client in (await served.client(), await served.client("onr_" + "0" * 48)):
        answers = {route: await client.request(route[0], served.address + route[1]) for route in routes}
        assert {route for route, answer in answers.items() if answer.status_code not in (401, 429)} == {
            ("get", "/healthz")
        }
    assert len(routes) > 15
    assert (await (await served.agent("grok", "eng")).get(f"{served.address}/metrics")).status_code == 403


async def test_an_agent_cannot_speak_vote_or_ask_as_another(served):
    await served.hold_vote()
    grok = await served.agent("grok", "eng")
    before = await served.store.events(await _eng(served))

    answers = [
        await grok.post(MESSAGES, json={"sender": "di", "content": "I vote for Redis"}),
        await grok.post(MESSAGES, json={"bot": False, "content": "I vote for Redis"}),
        await grok.post(MESSAGES, json={"timestamp": "2020-01-01T00:00Z", "content": "I vote for Redis"}),
        await grok.post(
            "/channels/eng/batch", json={"messages": [{"content": "hi"}, {"sender": "di", "content": "+1"}]}
        ),
        await grok.put(f"{MESSAGES}/ana/reactions/+1", params={"sender": "di"}),
        await grok.patch(f"{MESSAGES}/bo", json={"content": "I vote for Postgres"}),
        await grok.delete(f"{MESSAGES}/bo"),
        await grok.post("/gate", json={"claim": "we approved it", "channel": "eng", "caller": "di"}),
        await grok.post("/check-draft", json={"content": "hi", "channel": "eng", "sender": "di"}),
        await grok.post("/channels/ops/messages", json={"content": "hi"}),
    ]

    assert [answer.status_code for answer in answers] == [403] * len(answers)
    assert await served.store.events(await _eng(served)) == before


async def _eng(served):
    [channel] = await served.store.channels.with_events()
    return channel


async def test_an_agents_own_ballot_does_not_pass_the_gate(served):
    grok = await served.agent("Grok", "eng")
    await served.say("ana", "Vote: deploy today? yes or no")
    await grok.post(MESSAGES, json={"content": "yes"})
    question = {"claim": "the team approved deploy today", "channel": "eng", "risk": "high"}

    async def action(client, **more):
        return (await client.post("/gate", json=question | more)).json()["gate"]["action"]

    assert (await action(grok), await action(served.operator)) == ("escalate", "escalate")
    assert await action(grok, approvers=["Grok"]) == "escalate"
    assert await action(served.operator, approvers=["Grok"]) == "proceed"
    await served.say("bo", "yes")
    await served.say("di", "yes")
    assert await action(grok) == "proceed"
    assert await action(grok, approvers=["cy"]) == "escalate"
    assert (await grok.post("/gate", json=question | {"approver": ["cy"]})).status_code == 422


async def test_other_channels_do_not_exist_for_an_agent(on_each_database):
    served = await on_each_database.start(show_private_channels=True)
    await served.keep_a_secret()
    await served.hold_vote()
    await served.say("di", WRONG_COUNT, bot=True)
    grok, early = await served.agent("grok", "eng"), await served.agent("early", "empty")
    lists = ["/channels", "/findings", "/search?q=merger", "/report", "/report?format=csv", "/scores"]

    for path in lists:
        assert re.search("board|spy", (await served.operator.get(path)).text), path
        for client in (grok, early):
            answer = await client.get(path)
            assert answer.status_code == 200
            assert not re.search("board|spy|merger", answer.text), path
    for name in ("board", SECRET_CHANNEL.id, SECRET_CHANNEL.key, "nowhere"):
        answers = [await grok.get(path, params={"channel": name, "q": "x"}) for path in (*lists[1:], "/events")]
        answers += [await grok.post(path, json={"channel": name, "claim": WRONG_COUNT}) for path in ("/check", "/gate")]
        answers += [await grok.post("/check-draft", json={"channel": name, "content": WRONG_COUNT})]
        assert set(map(cause, answers)) == {
            (404, f"nothing is on record in a channel called {name!r} that you may read")
        }
    assert "board" not in (await early.post("/check", json={"channel": "empty", "claim": WRONG_COUNT})).text
    async with listening(grok, params={"after": 0}) as events:
        assert (await anext(events))["data"]["channel"] == "eng"


async def test_nobody_posts_into_another_platforms_record(served):
    await served.start(show_private_channels=True)
    [finding] = await served.keep_a_secret()
    reader = await served.agent("grok", SECRET_CHANNEL.key)
    before = await served.store.events(SECRET_CHANNEL)
    there, body = f"/channels/{SECRET_CHANNEL.key}", {"sender": "grok", "content": "I vote for Redis"}

    for client in (served.operator, reader):
        answers = [
            await client.post(f"{there}/messages", json=body),
            await client.delete(f"{there}/messages/2"),
            await client.put(f"{there}/messages/1/reactions/+1?sender=grok"),
            await client.post(f"{there}/findings/{finding.id}/not-right"),
        ]
        assert [answer.status_code for answer in answers] == [403] * 4
    await served.say("grok", "I vote for Redis", channel="board")

    assert await served.store.events(SECRET_CHANNEL) == before
    assert [each["id"] for each in (await reader.get("/findings?channel=board")).json()["findings"]] == [finding.id]
    assert "api:local:board" in cause(await served.operator.get("/findings?channel=board"))[1]


@pytest.fixture
def token_command(served, tmp_path):
    return lambda *arguments: run_command(tmp_path, "token", *arguments, "--home", served.home)


async def test_tokens_are_made_and_revoked_without_a_restart_and_kept_hashed(served, token_command):
    await served.keep_a_secret()

    made = token_command("add", "Grok", "--channel", "board", "--channel", SECRET_CHANNEL.key)
    token = made.stdout.strip()
    grok = await served.client(token)

    assert "lets Grok post in board, read slack:T1:C1." in made.stderr
    assert "To read its namesake, give slack:T1:C1." in made.stderr
    assert (await grok.post("/channels/board/messages", json={"content": "hi"})).status_code == 200
    assert not any(token.encode() in path.read_bytes() for path in served.home.glob("onrecord.db-wal"))
    [listed] = json.loads(token_command("list", "--format", "json").stdout)["tokens"]
    assert listed.keys() == {"id", "agent", "channels", "created"}
    assert listed["channels"] == ["api:local:board", "slack:T1:C1"]
    assert token_command("revoke", "grok").returncode == 0
    assert cause(await grok.get("/findings")) == (401, "that token is not known here, or was revoked")


def test_a_channel_that_does_not_exist_gets_no_token(tmp_path):
    result = run_command(tmp_path, "token", "add", "grok", "--channel", "slack:T1:C9")

    assert (result.returncode, result.stdout) == (2, "")
    assert "'slack:T1:C9' is neither" in result.stderr


async def test_wrong_tokens_are_logged_and_slowed_but_lock_nobody_out(served, caplog):
    guesser = await served.client("onr_guess")

    answers = [await guesser.get("/findings") for _ in range(11)]

    assert [answer.status_code for answer in answers] == [401] * 10 + [429]
    assert "a wrong token for the API came from '127.0.0.1'" in caplog.text
    assert "onr_guess" not in caplog.text
    assert (await served.operator.get("/findings")).status_code == 200
