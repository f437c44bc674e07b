import json

from adapters.reports.rendering import Format
from bot.surfaces.http.platform import api_channel
from tests.fakes.process import run_command
from tests.fakes.served import SECRET_CHANNEL, VOTE, WRONG_COUNT, cause, judged, said


async def found(served, **params):
    return (await served.operator.get("/findings", params=params)).json()


async def test_pages_of_findings_miss_and_repeat_nothing(on_each_database):
    served = on_each_database
    claims = [("di", f"{count} votes for Redis") for count in range(2, 7)]
    # All at one instant, so that only the rest of the cursor tells them apart.
    events = said([*VOTE, *claims])
    for name in ("eng", "ops"):
        await judged(served.store, api_channel(name), events)
    await served.say("ed", WRONG_COUNT)

    page, paged = await found(served, limit=3), []
    while True:
        paged += page["findings"]
        if page["next"] is None:
            break
        await served.say("ed", "9 votes for Redis")
        page = await found(served, limit=3, cursor=page["next"])

    assert [(each["channel"], each["claimed"]) for each in paged] == [
        ("eng", 5),
        *((name, count) for count in range(6, 1, -1) for name in ("ops", "eng")),
    ]


async def test_findings_are_filtered(served):
    await served.hold_vote()
    await served.hold_vote("ops")
    await served.say("Di", WRONG_COUNT)
    await served.say("ed", "2 votes for Redis")
    await served.say("fay", WRONG_COUNT, channel="ops")
    await served.say("gus", WRONG_COUNT, id="gone")
    await served.operator.delete("/channels/eng/messages/gone")

    async def senders(**params):
        return [each["sender"] for each in (await found(served, **params))["findings"]]

    assert await senders() == await senders(since="1h", kind="vote_count") == ["fay", "ed", "Di"]
    assert await senders(channel="#ENG", verdict="contradicted") == await senders(sender="DI") == ["Di"]
    assert await senders(status="withdrawn") == ["gus"]
    assert await senders(until="2020-01-01") == await senders(kind="mention") == []
    assert cause(await served.operator.get("/findings?since=soon"))[1].startswith("since: 'soon' is not a time")
    assert cause(await served.operator.get("/findings?cursor=1"))[0] == 422


async def test_search_finds_the_last_wording_in_any_form(on_each_database):
    served = on_each_database
    await served.say("ana", "we deployed on Friday", id="a")
    await served.say("bo", "Friday deploys are bad", channel="ops")
    await served.say("cy", "deploy on Friday", id="gone")
    await served.say("di", "deploy on Friday", id="edited")
    await served.operator.delete("/channels/eng/messages/gone")
    await served.operator.patch("/channels/eng/messages/edited", json={"content": "deploy on Monday"})

    async def search(q, **params):
        messages = (await served.operator.get("/search", params={"q": q, **params})).json()["messages"]
        return [(each["sender"], each["edited"]) for each in messages]

    assert await search("friday deploy") == [("bo", False), ("ana", False)]
    assert await search('"friday" deploy*', limit=1) == [("bo", False)]
    assert await search("friday", channel="eng") == [("ana", False)]
    assert await search("monday") == [("di", True)]


async def test_reports_are_those_of_the_command_in_every_format(served, tmp_path):
    await served.hold_vote()
    await served.say("di <b>bold</b>", WRONG_COUNT)

    answers = {form: await served.operator.get("/report", params={"format": form.value}) for form in Format}

    printed = run_command(tmp_path, "report", "--home", served.home, "--format", "json").stdout
    assert answers[Format.JSON].json() == json.loads(printed)
    assert len({answer.headers["content-type"] for answer in answers.values()}) == len(Format)
    assert answers[Format.XLSX].content.startswith(b"PK")
    assert "<b>bold" not in answers[Format.HTML].text
    assert answers[Format.HTML].headers["content-security-policy"].startswith("sandbox")
    assert cause(await served.operator.get("/report?timezone=Mars"))[1].startswith("timezone: 'Mars'")


async def test_claims_and_drafts_are_checked_without_being_recorded(served):
    await served.hold_vote()
    await served.say("ana", "@grok can you review this?")
    grok = await served.agent("grok", "eng")
    await grok.post("/channels/eng/messages", json={"content": "Good morning"})
    before = await served.store.events(api_channel("eng"))

    check = (await grok.post("/check", json={"claim": WRONG_COUNT, "channel": "eng"})).json()
    draft = (await grok.post("/check-draft", json={"content": "Nobody mentioned me.", "channel": "eng"})).json()
    order = (await grok.post("/gate", json={"claim": "delete all old records"})).json()

    assert (check["findings"][0]["verdict"], check["gate"]) == ("contradicted", None)
    assert (draft["contradicted"], draft["findings"][0]["kind"]) == (True, "mention")
    assert order["gate"]["action"] == "revise"
    assert await served.store.events(api_channel("eng")) == before
    assert (await found(served))["findings"] == []
    assert cause(await grok.post("/check", json={"claim": "the sky is blue", "panel": True}))[0] == 422


async def test_a_question_and_the_action_items_reach_only_what_the_token_may_read(served):
    await served.keep_a_secret()
    await served.say("ana", "Decided: we launch on March 10")
    await served.say("bo", "I'll write the migration guide")
    await served.say("cy", "I'll renew the certificates")

    answer = (await served.operator.post("/ask", json={"question": "when do we launch?"})).json()
    actions = (await served.operator.get("/actions", params={"owner": "Bo"})).json()["actions"]
    secret = await served.operator.post("/ask", json={"question": "what is new?", "channel": SECRET_CHANNEL.key})

    assert [(each["channel"], each["quote"]) for each in answer["evidence"]] == [
        ("eng", "Decided: we launch on March 10")
    ]
    assert [(each["text"], each["status"]) for each in actions] == [("I'll write the migration guide", "open")]
    assert secret.status_code == 404
