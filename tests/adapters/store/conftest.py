import sqlite3
from contextlib import closing

import pytest

from adapters.store.store import open_store


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path) as store:
        yield store


@pytest.fixture
def sql(tmp_path):
    """Run a statement as another program would."""

    def run(statement):
        with closing(sqlite3.connect(tmp_path / "onrecord.db", isolation_level=None)) as connection:
            return connection.execute(statement).fetchall()

    return run
