import sqlite3
from contextlib import closing

import pytest

from adapters.store.store import open_store
from tests.fakes.postgres import run_sql


@pytest.fixture
def reopened(tmp_path, database_url):
    """Opens the test's store, as a restart or another process would."""
    return lambda: open_store(tmp_path, url=database_url)


@pytest.fixture
async def store(reopened):
    async with reopened() as store:
        yield store


@pytest.fixture
def sqlite_sql(tmp_path):
    def run(statement):
        with closing(sqlite3.connect(tmp_path / "onrecord.db", isolation_level=None)) as connection:
            return connection.execute(statement).fetchall()

    return run


@pytest.fixture
def sql(database_url, sqlite_sql):
    """Run a statement as another program would."""
    return (lambda statement: run_sql(database_url, statement)) if database_url else sqlite_sql
