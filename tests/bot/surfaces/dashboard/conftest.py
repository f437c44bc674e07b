import pytest

from tests.fakes.site import Site


@pytest.fixture
async def idle_site(tmp_path):
    """One that has yet to be started."""
    site = Site(tmp_path / "data")
    yield site
    await site.stop()


@pytest.fixture
async def site(idle_site):
    return await idle_site.start()


@pytest.fixture
async def site_on_each_database(tmp_path, database_url):
    site = Site(tmp_path / "data", database_url)
    yield await site.start()
    await site.stop()
