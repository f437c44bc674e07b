"""What the HTTP API costs in processor time, with many channels on record. The client's time is included.

Run `python -m benchmarks.api [--channels 10000]`.
"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path

import httpx
from sqlalchemy import insert

from adapters.store.database import tables
from adapters.store.record.feed import Feed
from adapters.store.state.agent_tokens import AgentTokens
from adapters.store.store import open_store
from bot.config.settings import Settings
from bot.ops.server import open_server
from bot.ops.service import open_service
from bot.surfaces.http.platform import ApiPlatform, api_channel, api_person
from bot.surfaces.http.tokens import operator_token
from core.events import Message

LINES = ["Vote: Postgres or Redis?", "I vote for Redis", *(f"{count} votes for Redis" for count in (1, *range(4, 13)))]
TALKATIVE = 300  # the other channels are rows without a log, since filling them would take minutes


async def fill(store, count):
    async def one(number):
        channel, now = api_channel(f"c{number}"), time.time()
        people = (api_person(f"agent{place}", bot=True) for place in range(len(LINES)))
        said = [Message(id=who.id, at=now, sender=who, text=text) for who, text in zip(people, LINES, strict=True)]
        await store.record(channel, said, imported=True)
        await store.advance(channel)

    await asyncio.gather(*map(one, range(TALKATIVE)))
    place = {"platform": "api", "workspace": "local", "head": 1, "cursor": 1, "tip": b""}
    names = (f"c{number}" for number in range(TALKATIVE, count))
    if rows := [{"key": api_channel(name).key, "platform_id": name, "name": name, **place} for name in names]:
        await store.database.write(lambda db: db.execute(insert(tables.channels), rows))


async def measure(name, call, times=10):
    await call()
    started = time.process_time()
    for _ in range(times):
        await call()
    print(f"{name:58} {(time.process_time() - started) / times * 1000:8.1f} ms")


async def main(home, count):
    settings = Settings.model_construct(home=home, port=0, api_requests_per_minute=10**6)
    async with open_store(home) as store:
        await fill(store, count)
        feed = Feed(store.database)
        started = time.process_time()
        print(f"{count:,} channels; {await feed.head():,} findings numbered in {time.process_time() - started:.2f} s")
        await measure("one look at the feed, when nothing has changed", feed.head, 200)
        _, agent = await AgentTokens(store.database).add("coder", [api_channel("c0").key])
        async with (
            open_service(store, [ApiPlatform()], settings) as service,
            open_server(service) as address,
            httpx.AsyncClient(base_url=f"{address}/api/v1", trust_env=False, timeout=300) as client,
        ):
            for who, token in [("agent", agent), ("operator", operator_token(settings))]:
                client.headers["Authorization"] = f"Bearer {token}"
                for method, path, body in [
                    ("POST", "/channels/c0/messages", {"sender": "coder", "content": "Working on it."}),
                    ("POST", "/channels/c0/messages", {"sender": "coder", "content": "6 votes for Redis"}),
                    ("POST", "/gate", {"channel": "c0", "claim": "1 vote for Redis"}),
                    ("GET", "/findings", None),
                    ("GET", "/findings?channel=c1" if who == "operator" else "/scores", None),
                    ("GET", "/search?q=postgres&channel=c0", None),
                ]:

                    async def call(method=method, path=path, body=body):
                        (await client.request(method, path, json=body)).raise_for_status()

                    await measure(f"{who}: {method} {path} {(body or {}).get('content', '')}", call)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--channels", type=int, default=10_000)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder), parser.parse_args().channels))
