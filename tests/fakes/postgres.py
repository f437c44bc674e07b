"""Databases for single tests, on the server that TEST_POSTGRES_URL names."""

import asyncio
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

SERVER = os.environ.get("TEST_POSTGRES_URL")
WHY_SKIPPED = "needs PostgreSQL: export TEST_POSTGRES_URL=$(.ci/postgres)"


def run_sql(url, statement):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


@contextmanager
def new_database(*, like=None, options=""):
    """The URL of an empty database, or of a copy of the one at the URL `like`."""
    name = f"onrecord_test_{secrets.token_hex(6)}"
    template = urlsplit(like).path[1:] if like else "template0"
    run_sql(SERVER, f"CREATE DATABASE {name} TEMPLATE {template} {options}")
    try:
        yield urlsplit(SERVER)._replace(path=f"/{name}").geturl()
    finally:
        run_sql(SERVER, f"DROP DATABASE {name} WITH (FORCE)")


def migrate(url, home):
    from adapters.store.store import open_store

    async def open_once():
        async with open_store(home, url=url):
            pass

    # A test's own loop may be running in this thread.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, open_once()).result()
