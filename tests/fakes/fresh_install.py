"""Fixtures for tests of setting up: an empty folder, no settings, and servers to point at."""

import logging
import os

import pytest

from bot.config import settings
from tests.fakes.discord import FakeDiscord
from tests.fakes.models import FakeModels, act
from tests.fakes.slack import FakeSlack


@pytest.fixture(autouse=True)
def bare(tmp_path, monkeypatch):
    """A folder of its own, with none of the developer's settings."""
    monkeypatch.chdir(tmp_path)
    for name in [*os.environ]:
        if name.startswith(("ONRECORD_", "SLACK_", "DISCORD_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("ONRECORD_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("ONRECORD_PORT", "0")
    monkeypatch.setenv("ONRECORD_SPEECH_MODEL", "example/never-fetched")
    monkeypatch.setattr(settings, "_warned_of", set())
    monkeypatch.setattr(logging.root, "handlers", [])
    levels = {logger: logger.level for logger in map(logging.getLogger, ("", "bot", "adapters"))}
    yield
    for logger, level in levels.items():
        logger.setLevel(level)


def _point_at(server, monkeypatch):
    for name, value in server.environment.items():
        if name.endswith("_URL"):
            monkeypatch.setenv(name, value)
    return server


@pytest.fixture
async def slack(monkeypatch):
    """Like the next two, it sets the addresses and leaves the tokens to the test."""
    async with FakeSlack() as server:
        yield _point_at(server, monkeypatch)


@pytest.fixture
async def discord(monkeypatch):
    async with FakeDiscord() as server:
        yield _point_at(server, monkeypatch)


@pytest.fixture
async def claude(monkeypatch):
    async with FakeModels() as server:
        server.readings["Vote: tea or coffee?"] = [act("call", options=["tea", "coffee"])]  # the doctor's sample
        yield _point_at(server, monkeypatch)
