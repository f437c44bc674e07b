"""The service and its HTTP server in this process, on a loopback port."""

import json
import time
from contextlib import AsyncExitStack, asynccontextmanager

import httpx

from adapters.store.state.agent_tokens import AgentTokens
from adapters.store.store import open_store
from bot.config.settings import Settings
from bot.ops.server import open_server
from bot.ops.service import open_service
from bot.surfaces.http.platform import ApiPlatform
from bot.surfaces.http.tokens import operator_token
from core.events import Channel, Message, Person
from tests.fakes.room import BRISK

SECRET_CHANNEL = Channel(platform="slack", workspace="T1", id="C1", name="board")
VOTE = [("ana", "Vote: Postgres or Redis?"), ("bo", "I vote for Redis"), ("cy", "I vote for Redis")]
WRONG_COUNT = "5 votes for Redis"


def said(lines, *, prefix="", bot=False):
    now = time.time()
    return [
        Message(id=f"{prefix}{number}", at=now, sender=Person(id=name, name=name, bot=bot), text=text)
        for number, (name, text) in enumerate(lines, 1)
    ]


async def judged(store, channel, events, **how):
    await store.record(channel, events, **how)
    return await store.advance(channel)


class Served:
    def __init__(self, home, url=None):
        self.home, self.url = home, url
        self._running = AsyncExitStack()
        self._clients = AsyncExitStack()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self._clients.aclose()
        await self.stop()

    async def start(self, **settings):
        await self.stop()
        self.settings = Settings.model_construct(**{"home": self.home, "port": 0, **settings})
        enter = self._running.enter_async_context
        self.store = await enter(open_store(self.home, self.settings.rules, url=self.url))
        self.service = await enter(open_service(self.store, [ApiPlatform()], self.settings, BRISK))
        self.address = await enter(open_server(self.service))
        self.tokens = AgentTokens(self.store.database)
        self.operator = await self.client(operator_token(self.settings))
        return self

    async def stop(self):
        await self._running.aclose()

    async def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # Without `verify=False`, each client spends 20 ms on loading certificates that plain HTTP never needs.
        client = httpx.AsyncClient(
            base_url=f"{self.address}/api/v1", headers=headers, trust_env=False, timeout=60, verify=False
        )
        return await self._clients.enter_async_context(client)

    async def agent(self, name, *channels):
        _, token = await self.tokens.add(name, [each if ":" in each else f"api:local:{each}" for each in channels])
        return await self.client(token)

    async def say(self, sender, content, channel="eng", **fields):
        body = {"sender": sender, "content": content, **fields}
        answer = await self.operator.post(f"/channels/{channel}/messages", json=body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    async def hold_vote(self, channel="eng"):
        """Two votes for Redis. Each message's id is its sender's name."""
        messages = [{"id": sender, "sender": sender, "content": content} for sender, content in VOTE]
        (await self.operator.post(f"/channels/{channel}/batch", json={"messages": messages})).raise_for_status()

    async def keep_a_secret(self):
        """A channel on Slack in which an agent was contradicted."""
        events = [
            *said([*VOTE, ("ana", "the merger is on Friday")]),
            *said([("spy", WRONG_COUNT)], prefix="b", bot=True),
        ]
        return await judged(self.store, SECRET_CHANNEL, events)


@asynccontextmanager
async def listening(client, **request):
    """The events of a stream that has opened, each with its `id`, `event` and `data`."""

    async def events(lines):
        fields = {}
        async for line in lines:
            if line and not line.startswith(":"):
                name, _, value = line.partition(": ")
                fields[name] = json.loads(value) if name == "data" else value
            elif fields:
                yield fields
                fields = {}

    async with client.stream("GET", "/events", **request) as answer:
        assert answer.status_code == 200, await answer.aread()
        stream = events(answer.aiter_lines())
        assert (await anext(stream))["event"] == "ready"
        yield stream


def cause(answer):
    """A refusal's status and message."""
    assert answer.headers["content-type"] == "application/json"
    return answer.status_code, answer.json()["error"]["message"]
