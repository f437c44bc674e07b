import asyncio
import json
from contextlib import AsyncExitStack, aclosing

from adapters.store.record.feed import Feed
from adapters.store.store import open_store
from bot.surfaces.http.api import callers
from bot.surfaces.http.api import events as event_route
from bot.surfaces.http.platform import api_channel
from tests.fakes.served import SECRET_CHANNEL, VOTE, WRONG_COUNT, cause, judged, listening, said
from tests.fakes.waiting import until


async def test_the_stream_tells_of_changes_and_resumes_after_a_restart(on_each_database):
    served = on_each_database
    await served.hold_vote()
    await served.say("di", "3 votes for Redis")

    async with listening(served.operator) as events:
        await served.say("di", WRONG_COUNT, id="m")
        first = await anext(events)
    await served.operator.delete("/channels/eng/messages/m")
    await served.start()
    async with listening(served.operator, headers={"Last-Event-ID": first["id"]}, params={"after": 0}) as events:
        second = await anext(events)

    assert (first["event"], first["data"]["claimed"], first["data"]["status"]) == ("finding", 5, "done")
    assert (second["data"]["id"], second["data"]["withdrawal"]) == (first["data"]["id"], "claim_deleted")


async def test_it_keeps_to_its_channels_even_one_that_is_still_empty(served):
    async with listening(served.operator, params={"channel": "eng"}) as events:
        await served.keep_a_secret()
        await served.hold_vote()
        await served.say("di", WRONG_COUNT)

        assert (await anext(events))["data"]["channel"] == "eng"


async def test_the_feed_misses_nothing_that_other_processes_judge(tmp_path, database_url):
    async def judge(store, name):
        await judged(store, api_channel(name), said(VOTE))
        claims = said([("di", f"{count} votes for Redis") for count in range(3, 13)], prefix="claim")
        return [finding.id for claim in claims for finding in await judged(store, api_channel(name), [claim])]

    async def follow(store):
        seen = []
        async with aclosing(Feed(store.database, glance=0.005).follow(0)) as feed:
            while len(seen) < 40:
                seen += await anext(feed)
        return [(position, finding.id) for position, finding in seen]

    async with AsyncExitStack() as stack:
        stores = [await stack.enter_async_context(open_store(tmp_path, url=database_url)) for _ in range(2)]
        judges = [judge(store, f"{name}{number}") for number, store in enumerate(stores) for name in "ab"]
        one, other, *made = await asyncio.gather(*map(follow, stores), *judges)

    assert one == other
    assert [position for position, _ in one] == list(range(1, 41))
    assert {finding_id for _, finding_id in one} == {finding_id for ids in made for finding_id in ids}


async def test_a_backlog_larger_than_one_read_comes_whole(served, monkeypatch):
    monkeypatch.setattr("adapters.store.record.feed._READ_AT_ONCE", 3)
    monkeypatch.setattr("adapters.store.record.feed._SEARCHED_AT_ONCE", 5)
    monkeypatch.setattr("adapters.store.record.feed._NUMBERED_AT_ONCE", 4)
    await judged(served.store, SECRET_CHANNEL, said([*VOTE, *(("di", f"{n} votes for Redis") for n in range(10))]))

    async with listening(await served.agent("grok", SECRET_CHANNEL.key), params={"after": 0}) as events:
        assert {(await anext(events))["data"]["claimed"] for _ in range(10)} == set(range(10))


async def test_revoking_a_token_ends_its_stream_before_another_finding(served):
    await served.hold_vote()
    grok = await served.agent("grok", "eng")

    async with listening(grok) as events:
        await served.tokens.revoke(await served.tokens.all())
        await served.say("di", WRONG_COUNT)

        assert [event async for event in events] == []


async def test_a_quiet_stream_is_kept_alive(served, monkeypatch):
    monkeypatch.setattr(event_route, "KEEP_ALIVE", 0)

    async with served.operator.stream("GET", "/events") as answer:
        lines = answer.aiter_lines()
        opening = [await anext(lines) for _ in range(5)]

    assert opening == ["id: 0", "event: ready", f"data: {json.dumps({})}", "", ":"]


async def test_open_streams_are_limited_and_a_closed_one_frees_its_place(served, monkeypatch):
    monkeypatch.setitem(callers.MOST_OPEN, "event streams", 1)

    async def can_listen():
        async with served.operator.stream("GET", "/events") as answer:
            return answer.status_code == 200

    async with listening(served.operator):
        assert cause(await served.operator.get("/events")) == (429, "a token may have 1 event streams open at once")
    assert await until(can_listen)


async def test_stopping_ends_open_streams_cleanly(served, caplog):
    async with listening(served.operator) as events:
        await served.stop()

        assert [event async for event in events] == []
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []
