"""One `onrecord run` process on both loopback platforms. Each dialogue has a channel of its own."""

import itertools

import pytest_asyncio

from tests.fakes.dialogue import Dialogue
from tests.fakes.discord import FakeDiscord
from tests.fakes.process import RunningBot
from tests.fakes.slack import FakeSlack

_numbers = itertools.count(1)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def bot(tmp_path_factory):
    async with FakeSlack() as slack, FakeDiscord() as discord:
        for workspace in (slack, discord):
            workspace.add_person("Mod", admin=True)
        async with RunningBot(tmp_path_factory.mktemp("bot"), slack, discord) as bot:
            yield bot


@pytest_asyncio.fixture(params=[0, 1], ids=["slack", "discord"], loop_scope="module")
async def chat(request, bot):
    workspace = bot.workspaces[request.param]
    chat = Dialogue(bot, workspace, f"room{next(_numbers)}")
    logged = len(bot.log)
    await chat.open()
    yield chat
    violations, workspace.violations[:] = list(workspace.violations), []
    assert violations == []
    assert [shown.pings for shown in workspace.shown if shown.pings] == []
    assert "Traceback" not in bot.log[logged:]
