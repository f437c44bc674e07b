import pytest
from typer.testing import CliRunner

from adapters.store.store import open_store
from bot.features.privacy.erasure_list import ErasureList
from bot.surfaces.cli.main import app_for
from tests.fakes.disk import faults_in_trail


@pytest.fixture
def listing(tmp_path):
    return ErasureList(tmp_path / "erasures.jsonl")


@pytest.fixture
async def store(tmp_path, database_url):
    """On both databases. Whatever the test erases, the trail must verify."""
    async with open_store(tmp_path, url=database_url) as store:
        yield store
        assert await faults_in_trail(store) == []


@pytest.fixture
def onrecord(tmp_path, monkeypatch):
    """The command line, in this process, with `data` as its data folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, answer=None, **settings):
        environment = {"ONRECORD_HOME": str(tmp_path / "data"), **settings}
        app = app_for(arguments[0])
        return CliRunner().invoke(app, list(map(str, arguments)), answer, environment, catch_exceptions=False)

    return run
