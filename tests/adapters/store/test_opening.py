import asyncio
import os
import signal
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from adapters.store.database import schema
from adapters.store.database.sqlite import sole_service
from adapters.store.store import open_store
from core.errors import InputError
from tests.fakes.chatter import GENERAL, message

DIE_WHILE_MIGRATING = """
import asyncio, os, pathlib, sys
from sqlalchemy import Engine, event
from adapters.store.store import open_store

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if "CREATE TABLE outbox" in statement:
        os.kill(os.getpid(), 9)

asyncio.run(open_store(pathlib.Path(sys.argv[1])).__aenter__())
"""


async def reopen(home, url=None):
    async with open_store(home, url=url) as store:
        return await store.record(GENERAL, [message(1, "Ana", "hello")])


async def test_the_migrations_make_the_schema_that_the_code_expects(store):
    def is_declared(name, kind, _):
        return kind != "table" or not name.startswith("texts_")

    differences = await store.database.read(
        lambda db: compare_metadata(
            MigrationContext.configure(db, opts={"include_name": is_declared}), schema.every_table()
        )
    )

    # `words` and `readings` are views.
    written_by_hand = ("search", "word", "reading")
    assert [change for change in differences if not getattr(change[1], "name", "").startswith(written_by_hand)] == []
    assert ScriptDirectory(str(schema.MIGRATIONS)).get_current_head() == schema.REVISION


async def test_the_files_are_for_their_owner_only(tmp_path):
    home = tmp_path / "new" / "home"
    with sole_service(home):
        async with open_store(home) as store:
            await store.record(GENERAL, [message(1, "Ana", "hello")])
            modes = {path.name: path.stat().st_mode & 0o777 for path in [home, *home.iterdir()]}

    assert modes.pop("home") == 0o700
    assert set(modes.values()) == {0o600}
    assert "onrecord.db-wal" in modes


def test_a_kill_during_migration_is_harmless(tmp_path, sqlite_sql):
    killed = subprocess.run([sys.executable, "-c", DIE_WHILE_MIGRATING, tmp_path], check=False)

    assert killed.returncode == -signal.SIGKILL
    assert sqlite_sql("SELECT name FROM sqlite_master") == []
    assert asyncio.run(reopen(tmp_path)) == 1


async def test_a_newer_schema_is_refused(tmp_path, database_url, sql):
    await reopen(tmp_path, database_url)
    sql("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(InputError, match=r"newer OnRecord .* upgrade"):
        await reopen(tmp_path, database_url)


async def test_another_programs_database_is_refused(tmp_path, sqlite_sql):
    sqlite_sql("CREATE TABLE recipes (name)")

    with pytest.raises(InputError, match="another program's database"):
        await reopen(tmp_path)
    assert sqlite_sql("SELECT name FROM sqlite_master") == [("recipes",)]


@pytest.mark.parametrize("kept", [0, 100], ids=["not a database", "damaged within"])
async def test_a_corrupt_file_is_refused_and_left_alone(tmp_path, kept):
    await reopen(tmp_path)
    path = tmp_path / "onrecord.db"
    whole = path.read_bytes()
    damaged = whole[:kept] + b"x" * (len(whole) - kept)
    path.write_bytes(damaged)

    with pytest.raises(InputError, match=r"onrecord\.db is damaged"):
        await reopen(tmp_path)
    assert path.read_bytes() == damaged


async def test_a_home_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(InputError, match=r"not a folder.*ONRECORD_HOME"):
        await reopen(tmp_path / "file")


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
async def test_an_unwritable_folder_is_refused(tmp_path):
    tmp_path.chmod(0o500)

    with pytest.raises(InputError, match=r"Permission denied.*ONRECORD_HOME"):
        await reopen(tmp_path)
