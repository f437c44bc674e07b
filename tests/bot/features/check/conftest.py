import asyncio
import json
from contextlib import AsyncExitStack

import pytest
from pydantic import SecretStr

from adapters.store.store import open_store
from bot.config.settings import Settings
from bot.features.check.claim import check_claim
from bot.features.check.steps import CheckRequest
from bot.features.models import open_models
from tests.fakes.models import KEY, FakeModels
from tests.fakes.process import run_command
from tests.fakes.room import Room


@pytest.fixture
async def fake():
    async with FakeModels() as fake:
        yield fake
        assert fake.violations == []


@pytest.fixture
def keyed(fake):
    return {"anthropic_api_key": SecretStr(KEY), "anthropic_base_url": fake.url}


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "data") as store:
        yield store


@pytest.fixture
async def models_with(store, keyed):
    async with AsyncExitStack() as stack:

        async def open_with(**settings):
            return await stack.enter_async_context(
                open_models(Settings.model_construct(**keyed | settings), store.account)
            )

        yield open_with


@pytest.fixture
def ask(store, models_with):
    async def ask(claim, *, settings=None, **question):
        return await check_claim(CheckRequest(claim=claim, **question), store, await models_with(**settings or {}))

    return ask


@pytest.fixture
async def room(tmp_path, keyed):
    room = Room(tmp_path / "data")
    await room.start(read_with_model=True, send_context=True, **keyed)
    yield room
    await room.stop()


@pytest.fixture
def onrecord(tmp_path, fake):
    async def onrecord(*arguments, **settings):
        return await asyncio.to_thread(run_command, tmp_path, *arguments, **fake.environment | settings)

    return onrecord


@pytest.fixture
def transcript(tmp_path):
    def write(*lines):
        path = tmp_path / "chat.json"
        path.write_text(json.dumps([{"channel": "ops", "sender": who, "content": text} for who, text in lines]))
        return path

    return write
