import asyncio
import base64
import hashlib
import hmac
import json
import re
import time
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from pydantic import SecretStr

from adapters.store.record.feed import Feed
from adapters.store.store import open_store
from bot.surfaces.http.platform import api_channel
from bot.surfaces.http.webhooks import Webhook, WebhookPace
from bot.surfaces.room import platform
from core.errors import InputError
from core.events import Deletion, Edit
from tests.fakes.served import SECRET_CHANNEL, VOTE, WRONG_COUNT, judged, said
from tests.fakes.waiting import until
from tests.manual import manual

PAGE = manual("api.md", "Webhooks")
KEY = b"k" * 32
ENG = api_channel("eng")


class Receiver:
    def __init__(self):
        self.requests = []
        self.statuses = []  # of the next answers; None never answers

    async def receive(self, request):
        self.requests.append((request.path, request.headers, await request.read()))
        status = self.statuses.pop(0) if self.statuses else 204
        if status is None:
            await asyncio.Event().wait()
        return web.Response(status=status, headers={"Location": "/elsewhere"})

    async def told(self, count):
        await until(lambda: len(self.requests) >= count)
        return [(notice["type"], notice["data"]["claimed"]) for notice in (json.loads(r[2]) for r in self.requests)]


@pytest.fixture
async def receiver(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    receiver, app = Receiver(), web.Application()
    app.router.add_route("*", "/{path}", receiver.receive)
    runner = web.AppRunner(app, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    receiver.url = f"http://127.0.0.1:{runner.addresses[0][1]}/hook"
    yield receiver
    await runner.cleanup()


@pytest.fixture
def process(tmp_path, database_url, receiver):
    """A store with the webhook at work on it, as in one `onrecord run`."""

    @asynccontextmanager
    async def run(*, telling=True, **pace):
        async with open_store(tmp_path, url=database_url) as store:
            store.feed = Feed(store.database, glance=0.01)
            store.webhook = Webhook(receiver.url, KEY, store, WebhookPace(**{"hold": 0, **pace}))
            await store.webhook.subscribe()
            task = asyncio.create_task(store.webhook.keep_telling() if telling else asyncio.sleep(0))
            try:
                yield store
            finally:
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)

    return run


async def claim(store, count, **how):
    await store.record(ENG, said(VOTE))
    await judged(store, ENG, said([("di", f"{count} votes for Redis")], prefix=f"{count}-"), **how)


async def delete_claim(store, count):
    await judged(store, ENG, [Deletion(at=time.time(), message_id=f"{count}-1")])


async def test_a_posted_contradiction_arrives_signed(served, receiver):
    secret = SecretStr("whsec_" + base64.b64encode(KEY).decode())
    await served.start(webhooks=(SecretStr(receiver.url),), webhook_secret=secret)
    await served.hold_vote()

    outcome = await served.say("di", WRONG_COUNT)

    assert await receiver.told(1) == [("finding.contradicted", 5)]
    [(_, headers, body)] = receiver.requests
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    assert headers["webhook-signature"] == "v1," + base64.b64encode(hmac.digest(KEY, signed, hashlib.sha256)).decode()
    assert abs(int(headers["webhook-timestamp"]) - time.time()) < 120
    assert json.loads(body)["data"] == outcome["findings"][0]
    example = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], example)
    assert example["is_genuine"](secret.get_secret_value(), headers, body)
    assert not example["is_genuine"](secret.get_secret_value(), headers, body.replace(b"Redis", b"MySQL"))


async def test_webhooks_are_never_sent_unsigned(served, receiver):
    with pytest.raises(InputError, match="needs ONRECORD_WEBHOOK_SECRET"):
        await served.start(webhooks=(SecretStr(receiver.url),))


async def test_only_live_contradictions_are_told_and_then_taken_back(process, receiver, tmp_path, database_url):
    async with open_store(tmp_path, url=database_url) as store:
        await claim(store, 7)  # before there was a webhook

    async with process() as store:
        await claim(store, 4, imported=True)
        await judged(store, platform.MAIN, said([*VOTE, ("di", "8 votes for Redis")]))
        await claim(store, 2)
        await claim(store, 5)
        await receiver.told(1)
        for count in (5, 7, 4):
            await delete_claim(store, count)

        assert await receiver.told(2) == [("finding.contradicted", 5), ("finding.withdrawn", 5)]
    assert b"5 votes" not in receiver.requests[1][2]


async def test_a_contradiction_that_falls_before_it_is_sent_is_never_told(process, receiver):
    async with process(telling=False) as store:
        await claim(store, 5)
        await store.webhook.subscribe()
        await delete_claim(store, 5)
        await claim(store, 6)

    async with process():
        assert await receiver.told(1) == [("finding.contradicted", 6)]


async def test_one_that_comes_back_is_told_again_under_a_new_id(process, receiver):
    async with process() as store:
        await claim(store, 5)
        await receiver.told(1)
        for told, text in enumerate(["never mind", WRONG_COUNT], 2):
            await judged(store, ENG, [Edit(at=time.time(), message_id="5-1", text=text)])
            kinds = [kind for kind, _ in await receiver.told(told)]

    assert kinds == ["finding.contradicted", "finding.withdrawn", "finding.contradicted"]
    assert len({headers["webhook-id"] for _, headers, _ in receiver.requests}) == 3


async def test_failures_are_retried_under_one_id_and_redirects_not_followed(process, receiver):
    receiver.statuses = [500, 307, 302]

    async with process(retries=(0,) * 5) as store:
        await claim(store, 5)
        await receiver.told(4)
        await claim(store, 6)

        assert [claimed for _, claimed in await receiver.told(5)] == [5, 5, 5, 5, 6]
    assert {path for path, _, _ in receiver.requests} == {"/hook"}
    assert len({headers["webhook-id"] for _, headers, _ in receiver.requests[:4]}) == 1


async def test_a_receiver_that_hangs_is_given_up_in_the_end(process, receiver, caplog):
    receiver.statuses = [None, None]

    async with process(retries=(0,), patience=0.1) as store:
        await claim(store, 5)
        await until(lambda: "giving up" in caplog.text)

    assert caplog.text.count("did not answer (TimeoutError)") == 2
    assert "/hook" not in caplog.text


async def test_what_is_owed_survives_a_restart(process, receiver, caplog, monkeypatch):
    receiver.statuses = [503]
    async with process(retries=(600,)) as store:
        await claim(store, 5)
        await until(lambda: "trying again in 600 s" in caplog.text)
    async with process(telling=False) as store:
        await claim(store, 6)

    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + 601)
    async with process():
        assert sorted(claimed for _, claimed in await receiver.told(3)) == [5, 5, 6]


async def test_two_processes_tell_each_contradiction_once(process, receiver):
    async with process() as one, process() as other:
        for count in range(4, 16):
            await claim(one if count % 2 else other, count)
        await receiver.told(12)
        await claim(one, 16)

        assert sorted(claimed for _, claimed in await receiver.told(13)) == list(range(4, 17))


@pytest.mark.parametrize(("granted", "is_public"), [(False, False), (True, False), (False, True)])
async def test_a_private_channels_words_are_sent_only_if_it_is_granted(served, receiver, granted, is_public):
    await served.start(
        webhooks=(SecretStr(receiver.url),),
        webhook_secret=SecretStr(base64.b64encode(KEY).decode()),
        webhook_private_channels=(SECRET_CHANNEL.key if granted else "slack:T1:C2",),
    )
    await served.store.record(SECRET_CHANNEL, said([("ana", "hello")], prefix="first"))
    await served.store.channels.set_public([SECRET_CHANNEL.key], public=is_public)

    [finding] = await served.keep_a_secret()
    await receiver.told(1)

    body, is_shown = receiver.requests[0][2], granted or is_public
    assert [word in body for word in (b"Redis", b"spy", b'"bo"')] == [is_shown] * 3
    assert (json.loads(body)["data"]["id"], json.loads(body)["data"].get("redacted", False)) == (
        finding.id,
        not is_shown,
    )
