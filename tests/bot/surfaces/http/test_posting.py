import asyncio
import json

from adapters.store.state.modes import Mode, Preference
from bot.features.privacy.retention import sweep_revisions
from bot.surfaces.http.platform import api_channel, api_person
from core.events import Message
from tests.fakes.served import WRONG_COUNT, cause

ENG = api_channel("eng")
MESSAGES = "/channels/eng/messages"


async def texts(served):
    return [event.text for event in await served.store.events(ENG) if isinstance(event, Message)]


async def test_the_answer_carries_the_findings_and_the_reply(on_each_database):
    served = on_each_database
    await served.hold_vote()
    grok = await served.agent("Grok", "eng")

    outcome = (await grok.post(MESSAGES, json={"content": WRONG_COUNT})).json()

    [finding] = outcome["findings"]
    assert (finding["sender"], finding["verdict"], finding["claimed"], finding["actual"]) == (
        "Grok",
        "contradicted",
        5,
        2,
    )
    assert [item["message_id"] for item in finding["evidence"]] == ["bo", "cy"]
    assert outcome["reply"].startswith("The record shows 2 votes for Redis, not 5.")
    assert (await grok.get(f"{MESSAGES}/{outcome['id']}")).json() == outcome
    [score] = (await grok.get("/scores")).json()["agents"]
    assert (score["name"], score["settled"], score["held"]) == ("Grok", 1, 0)
    assert (await served.say("ana", "2 votes for Redis"))["reply"] is None


async def test_a_message_with_an_id_can_be_sent_again_but_the_id_not_be_taken(on_each_database):
    served = on_each_database
    await served.hold_vote()

    outcomes = await asyncio.gather(*(served.say("di", WRONG_COUNT, id="m") for _ in range(3)))
    other_words = await served.operator.post(MESSAGES, json={"id": "m", "sender": "di", "content": "hi"})
    other_sender = await served.operator.post(MESSAGES, json={"id": "m", "sender": "bo", "content": WRONG_COUNT})
    rivals = await asyncio.gather(
        *(served.operator.post(MESSAGES, json={"id": "n", "sender": name, "content": "hi"}) for name in "xyz")
    )

    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert (await texts(served)).count(WRONG_COUNT) == 1
    assert cause(other_words) == cause(other_sender) == (409, "the id 'm' belongs to another message in 'eng'")
    assert sorted(answer.status_code for answer in rivals) == [200, 409, 409]


async def test_edits_and_deletions_change_the_findings(served):
    await served.hold_vote()
    await served.say("di", WRONG_COUNT, id="m")

    edited = (await served.operator.patch(f"{MESSAGES}/m", json={"content": "2 votes for Redis"})).json()
    await served.operator.delete(f"{MESSAGES}/m")
    deleted = (await served.operator.get(f"{MESSAGES}/m")).json()

    assert edited["reply"] is None
    assert [each["verdict"] for each in edited["findings"] if each["status"] == "done"] == ["supported"]
    assert {(each["status"], each["claim"]) for each in deleted["findings"]} == {("withdrawn", "")}
    assert (await served.operator.delete(f"{MESSAGES}/m")).status_code == 204
    assert (await served.operator.patch(f"{MESSAGES}/m", json={"content": "x"})).status_code == 404
    assert (await served.operator.delete(f"{MESSAGES}/never")).status_code == 404


async def test_reactions_are_ballots(served):
    await served.say("ana", "Vote: deploy today? React with :+1: or :-1:", id="call")
    grok = await served.agent("grok", "eng")

    async def in_favour():
        [vote] = (await served.operator.get("/report")).json()["channels"][0]["votes"]
        return [ballot["sender"] for ballot in vote["ballots"]]

    await grok.put(f"{MESSAGES}/call/reactions/+1")
    await served.operator.put(f"{MESSAGES}/call/reactions/👍", params={"sender": "bo"})
    assert await in_favour() == ["grok", "bo"]
    await grok.delete(f"{MESSAGES}/call/reactions/+1")
    assert await in_favour() == ["bo"]


async def test_any_message_of_a_thread_names_the_thread(served):
    await served.say("ana", "root", id="root")
    await served.say("bo", "first", id="first", thread="root")
    await served.say("cy", "second", id="second", thread="first", reply_to="first")

    message = await served.store.message(ENG, "second")

    assert (message.thread, message.reply_to) == ("root", "first")


async def test_a_batch_is_recorded_whole_or_not_at_all(served):
    await served.say("ana", "hello", id="taken")
    fine = {"sender": "bo", "content": "fine"}

    for spoiler, status in [({"id": "taken"}, 409), ({"sender": None}, 422), ({"timestamp": "2999-01-01T00:00Z"}, 422)]:
        answer = await served.operator.post("/channels/eng/batch", json={"messages": [fine, fine | spoiler]})
        assert answer.status_code == status
    twice = await served.operator.post("/channels/eng/batch", json={"messages": [fine | {"id": "a"}] * 2})

    assert cause(twice) == (422, "the id 'a' is given twice")
    assert await texts(served) == ["hello"]


async def test_the_operator_may_say_when_a_message_was_sent(served):
    await served.say("ana", "the past", timestamp="2020-03-02T09:14:00+01:00")

    [found] = (await served.operator.get("/search", params={"q": "past"})).json()["messages"]

    assert found["timestamp"] == "2020-03-02T08:14:00Z"


async def test_modes_and_opting_out_hold_here_too(served):
    await served.hold_vote()
    roster, grok = served.service.roster, await served.agent("grok", "eng")

    await roster.set_modes(ENG, people=Mode.PRIVATE)
    assert (await served.say("di", WRONG_COUNT, id="m"))["reply"]
    assert (await grok.get(f"{MESSAGES}/m")).json()["reply"] is None

    await roster.set_modes(ENG, people=Mode.SILENT)
    silent = await served.say("di", WRONG_COUNT)
    assert (silent["findings"][0]["verdict"], silent["reply"]) == ("contradicted", None)

    await roster.set_preference(ENG, api_person("ed", bot=False), Preference.OFF)
    assert (await served.say("Ed", "keep this out"))["recorded"] is False
    assert "keep this out" not in await texts(served)

    await roster.set_modes(ENG, people=Mode.OFF, bots=Mode.OFF)
    assert (await grok.post(MESSAGES, json={"content": "hi"})).status_code == 409


async def test_only_the_operator_can_withdraw_a_finding_and_so_clear_a_score(served):
    await served.hold_vote()
    grok = await served.agent("grok", "eng")
    [finding] = (await grok.post(MESSAGES, json={"id": "m", "content": WRONG_COUNT})).json()["findings"]
    not_right = f"/channels/eng/findings/{finding['id']}/not-right"

    assert (await grok.post(not_right)).status_code == 403
    assert len((await grok.get("/scores")).json()["agents"]) == 1
    assert (await served.operator.post(not_right)).status_code == 204

    outcome = (await grok.get(f"{MESSAGES}/m")).json()
    assert (outcome["reply"], outcome["findings"][0]["withdrawal"]) == (None, "not_right")
    assert (await grok.get("/scores")).json()["agents"] == []


async def test_half_characters_and_nuls_are_no_trouble(on_each_database):
    served, odd = on_each_database, "\ud83d \x00"
    await served.hold_vote()

    async def post(path, **body):
        return await served.operator.post(path, content=json.dumps(body))

    outcome = (await post(MESSAGES, sender="di", content=f"{WRONG_COUNT}. {odd}")).json()
    answers = [
        await post("/check", claim=f"{WRONG_COUNT} {odd}", channel="eng", caller=odd, approvers=[odd]),
        await post("/check-draft", content=odd, channel="eng", sender=odd, thread=odd),
        await post("/check", claim="x", channel=odd),
        await post(MESSAGES, sender=odd, content="x"),
        await post(MESSAGES, **{"sender": "di", "content": "x", odd: odd}),
        await served.operator.get("/findings?sender=%00&kind=%ED%A0%BD%00"),
        await served.operator.get("/search?q=%00&channel=%00"),
    ]

    assert outcome["findings"][0]["verdict"] == "contradicted"
    assert [answer.status_code for answer in answers] == [200, 200, 404, 422, 422, 200, 422]


async def test_a_restart_loses_nothing_and_leaves_no_gap(served):
    await served.hold_vote()

    await served.start()

    assert (await served.say("di", WRONG_COUNT))["findings"][0]["verdict"] == "contradicted"


async def test_an_agent_is_held_to_the_tool_runs_that_it_posts_and_they_are_erased_like_words(on_each_database):
    served = on_each_database
    grok = await served.agent("Grok", "eng")
    run = {"id": "run", "tool": {"command": "pytest -q", "output": "1 failed, 2 passed in 0.1s", "exit_status": 1}}
    for _ in range(2):
        assert (await grok.post(MESSAGES, json=run)).json()["recorded"]
    assert (await grok.post(MESSAGES, json=run | {"tool": {"command": "pytest -q"}})).status_code == 409
    assert "content" in cause(await grok.post(MESSAGES, json={"id": "empty"}))[1]

    outcome = (await grok.post(MESSAGES, json={"content": "All tests pass."})).json()

    assert outcome["reply"].splitlines()[:2] == ["The last run of `pytest -q` failed.", "1 failed, 2 passed in 0.1s"]
    [score] = (await grok.get("/scores")).json()["agents"]
    assert (score["settled"], score["held"], score["kinds"][0]["check"]) == (1, 0, "test")
    await grok.delete(f"{MESSAGES}/run")
    await sweep_revisions(served.store, None)
    kept = repr([await served.store.events(ENG), await served.store.findings(ENG)])
    assert "pytest" not in kept
    assert "2 passed" not in kept
