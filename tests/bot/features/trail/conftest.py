import asyncio
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from adapters.store.store import open_store
from bot.surfaces.cli.main import app_for
from core.events import Edit, Reaction
from tests.fakes.chatter import GENERAL, OTHER, demo_messages, message, person
from tests.fakes.postgres import run_sql

NOON = 1_772_452_800.0


async def fill(store):
    """In general, entries 1 to 8 are the demo, 9 and 10 its findings, 11 a reaction, 12 a message and 13 its edit."""
    await store.record(GENERAL, demo_messages(NOON))
    await store.advance(GENERAL)
    later = [
        Reaction(at=NOON + 20, message_id="1", person=person("Ana"), emoji="eyes"),
        message(20, "Ana", "lunch is at the pagoda", at=NOON + 21),
        Edit(at=NOON + 22, message_id="20", text="lunch is at the gazebo"),
    ]
    await store.record(GENERAL, later)
    await store.record(OTHER, [message(n, "Bo", f"the merger, part {n}", at=NOON + n) for n in (1, 2, 3)])
    for channel in (GENERAL, OTHER):
        await store.advance(channel)


@pytest.fixture(scope="session")
def filled_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("filled")

    async def make():
        async with open_store(home) as store:
            await fill(store)

    asyncio.run(make())
    return home


class Site:
    """A data folder with a little on record, and the command line pointed at it."""

    def __init__(self, home, url=None):
        self.home, self.url = home, url

    def run(self, *arguments):
        environment = {"ONRECORD_HOME": str(self.home), "ONRECORD_DATABASE_URL": self.url}
        app = app_for(arguments[0])
        return CliRunner().invoke(app, list(map(str, arguments)), env=environment, catch_exceptions=False)

    def json(self, *arguments, status=0):
        result = self.run(*arguments, "--format", "json")
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    def do(self, work):
        async def run():
            async with open_store(self.home, url=self.url) as store:
                return await work(store)

        return asyncio.run(run())

    def sql(self, script):
        if self.url:
            return run_sql(self.url, script)
        with closing(sqlite3.connect(self.home / "onrecord.db", isolation_level=None)) as db:
            return [db.execute(statement).fetchall() for statement in script.split(";")][-1]

    def first_fault(self, *options):
        fault = self.json("trail", "verify", *options, status=1)["faults"][0]
        return fault["channel_key"], fault["entry"], fault["problem"]

    def finding_id(self, kind="mention"):
        return self.sql(f"SELECT id FROM findings WHERE kind = '{kind}'")[0][0]


@pytest.fixture
def site_at(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, url=None: Site(tmp_path / name, url)


@pytest.fixture
def site(site_at, filled_home):
    site = site_at("home")
    shutil.copytree(filled_home, site.home)
    return site


@pytest.fixture
def either_site(request, site_at, database_url):
    """On SQLite, then on PostgreSQL."""
    if not database_url:
        return request.getfixturevalue("site")
    site = site_at("home", database_url)
    site.do(fill)
    return site
