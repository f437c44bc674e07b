import asyncio
import socket
import sys
from contextlib import AsyncExitStack
from dataclasses import replace
from random import Random
from urllib.parse import urlsplit

import pytest
from sqlalchemy import text

from adapters.store.database import postgres
from adapters.store.database.postgres_address import address_of
from adapters.store.log.entries import Log
from adapters.store.record import search
from adapters.store.store import open_store
from core.errors import InputError
from core.events import Deletion
from tests.fakes.chatter import GENERAL, OTHER, demo_messages, message
from tests.fakes.postgres import new_database, run_sql

CUT_CONNECTIONS = (
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
    " WHERE datname = current_database() AND pid <> pg_backend_pid()"
)


@pytest.fixture
def database_url(postgres_url):
    return postgres_url


async def refusal(home, url):
    with pytest.raises(InputError) as refused:
        async with open_store(home, url=url):
            pass
    assert "\n" not in str(refused.value)
    return str(refused.value)


async def test_processes_that_start_at_once_migrate_once(tmp_path, empty_postgres_url):
    async def start(number):
        async with open_store(tmp_path, url=empty_postgres_url) as store:
            return await store.record(GENERAL, [message(1, "Ana", "hello"), message(number, "Bo", "hi")])

    assert sum(await asyncio.gather(*map(start, range(2, 6)))) == 5
    assert list(tmp_path.iterdir()) == []


async def test_groups_that_cross_the_same_channels_never_deadlock(reopened, sql, monkeypatch):
    monkeypatch.setattr(postgres.Postgres, "is_passing", lambda *_: False)
    rooms = [replace(GENERAL, id=str(number)) for number in range(6)]

    async def hear(store, room, said):
        await store.record(room, [said])
        await store.advance(room)
        await store.channels.note_heard([each.key for each in rooms], said.at)

    async with AsyncExitStack() as stack:
        stores = [await stack.enter_async_context(reopened()) for _ in range(3)]
        for said in demo_messages():
            work = [(store, room, said) for store in stores for room in rooms]
            Random(said.id).shuffle(work)
            await asyncio.gather(*(hear(*each) for each in work))

    assert sql("SELECT DISTINCT count(*) FROM log GROUP BY channel_id") == [(10,)]


async def test_a_write_that_loses_a_deadlock_is_run_again(store, postgres_url):
    import psycopg

    for channel in (GENERAL, OTHER):
        await store.record(channel, [message(1, "Ana", "hello")])
    holds_the_first, tries = asyncio.Event(), []

    def lock_both(db):
        tries.append(Log.for_writing(db, GENERAL))
        holds_the_first.set()
        db.execute(text("SET LOCAL deadlock_timeout = '50ms'"))
        db.execute(text("SELECT pg_sleep(0.2)"))
        return Log.for_writing(db, OTHER).head

    async with await psycopg.AsyncConnection.connect(postgres_url) as other:
        await other.execute("SET deadlock_timeout = '1min'; SELECT FROM channels WHERE id = 2 FOR UPDATE")
        writing = asyncio.create_task(store.database.write(lock_both))
        await holds_the_first.wait()
        await other.execute("SELECT FROM channels WHERE id = 1 FOR UPDATE")

    assert await writing == 1
    assert len(tries) == 2


async def test_connections_that_were_cut_are_opened_again(store, sql):
    *earlier, claim = demo_messages()
    await store.record(GENERAL, earlier)
    await asyncio.gather(store.advance(GENERAL), *(store.events(GENERAL) for _ in range(8)))
    sql(CUT_CONNECTIONS)

    assert await store.events(GENERAL) == earlier
    assert await store.record(GENERAL, [claim]) == 1
    assert (await store.advance(GENERAL))[0].actual == 6


async def test_an_outage_is_named_and_outlived(store, postgres_server, postgres_url):
    name = urlsplit(postgres_url).path[1:]
    await store.record(GENERAL, [message(1, "Ana", "hello")])
    run_sql(postgres_server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    run_sql(postgres_server, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")

    for attempt in (store.record(GENERAL, [message(2, "Bo", "hi")]), store.events(GENERAL), store.advance(GENERAL)):
        with pytest.raises(InputError, match=r"cannot be reached .*not currently accepting"):
            await attempt

    run_sql(postgres_server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert await store.record(GENERAL, [message(2, "Bo", "hi")]) == 1
    assert await store.count_messages(GENERAL) == 2


async def test_scrubbing_takes_deleted_words_out_of_the_servers_files(store, sql):
    def files_with_the_word():
        sql("CHECKPOINT")
        return sql(
            "SELECT relname FROM pg_class WHERE relfilenode > 0 AND (oid > 16383 OR relname = 'pg_statistic')"
            " AND position('quokka' IN pg_read_binary_file(pg_relation_filepath(oid))) > 0 ORDER BY 1"
        )

    await store.record(GENERAL, [message(1, "Ana", "a quokka"), message(2, "Bo", "a wombat")])
    await store.advance(GENERAL)
    sql("ANALYZE")
    await store.record(GENERAL, [Deletion(at=3.0, message_id="1")])
    await store.advance(GENERAL)
    sql("DELETE FROM words WHERE seq = 1")
    assert files_with_the_word() == [("texts_0",)]

    await store.database.scrub()

    assert files_with_the_word() == []
    assert (await store.message(GENERAL, "2")).text == "a wombat"


async def test_a_search_uses_the_index(store, sql):
    def plan(db):
        db.execute(text("SET LOCAL enable_seqscan = off"))
        query = search.rows_with(db.dialect.name).params(wanted=search.tokens(1, ["launch"]))
        query = query.compile(db, compile_kwargs={"literal_binds": True})
        return str(db.exec_driver_sql(f"EXPLAIN {query}").all())

    assert "search_terms" in await store.database.read(plan)


async def test_a_server_that_is_not_there_is_named_without_the_password(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unused.getsockname()[1]}"
        said = await refusal(tmp_path, f"postgresql://ana:hunter2@{place}/record")

    assert f"record at {place} cannot be reached (Connection refused)" in said
    assert "hunter2" not in said


async def test_a_wrong_password_is_named_and_not_shown(tmp_path, postgres_url):
    parts = urlsplit(postgres_url)
    said = await refusal(tmp_path, parts._replace(netloc=f"nobody:hunter2@{parts.hostname}:{parts.port}").geturl())

    assert '"nobody"' in said
    assert "hunter2" not in said


@pytest.mark.parametrize("password", ["a@hunter2", "a/hunter2", "hunter2/a", "hunter2%zz", "a@b:hunter2"])
def test_a_url_that_cannot_be_read_is_not_shown(password):
    with pytest.raises(InputError, match="percent-encoded") as refused:
        address_of(f"postgresql://ana:{password}@db.invalid/record")

    assert "hunter2" not in str(refused.value)


def test_a_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)

    with pytest.raises(InputError, match=r"onrecord\[postgres\]"):
        address_of("postgresql://db.invalid/record")


async def test_another_programs_database_is_refused(tmp_path, empty_postgres_url):
    run_sql(empty_postgres_url, "CREATE TABLE recipes (name text)")

    assert "ONRECORD_DATABASE_URL to an empty one" in await refusal(tmp_path, empty_postgres_url)


@pytest.mark.usefixtures("postgres_server")
async def test_a_database_that_cannot_hold_all_text_is_refused(tmp_path):
    with new_database(options="ENCODING 'LATIN1' LOCALE 'C'") as url:
        assert "ENCODING 'UTF8'" in await refusal(tmp_path, url)
