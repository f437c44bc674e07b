import pytest

from tests.fakes.served import Served


@pytest.fixture
async def served(tmp_path):
    async with Served(tmp_path) as served:
        yield await served.start()


@pytest.fixture
async def on_each_database(tmp_path, database_url):
    async with Served(tmp_path, database_url) as served:
        yield await served.start()
