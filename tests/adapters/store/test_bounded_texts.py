"""On PostgreSQL, texts lie in small tables, so that a scrub rewrites little and holds no write up for long."""

import asyncio

import psycopg
import pytest
from alembic import command
from alembic.config import Config

from adapters.store.database import schema
from adapters.store.database.postgres import Postgres
from adapters.store.log.entries import Log
from adapters.store.store import open_store
from bot.features.privacy.retention import sweep_revisions
from core.events import Deletion
from tests.fakes.chatter import GENERAL, OTHER, message
from tests.fakes.disk import faults_in_trail, files_with
from tests.fakes.postgres import run_sql
from tests.fakes.waiting import until


@pytest.fixture
async def store(tmp_path, postgres_url):
    async with open_store(tmp_path, url=postgres_url) as store:
        yield store


def fill_the_table(url):
    run_sql(url, "SELECT setval('text_ids', (part_of(nextval('text_ids')) + 1 << 15) - 1)")


def files(url):
    return dict(run_sql(url, "SELECT relname, relfilenode FROM pg_class WHERE relname ~ '^texts_[0-9]+$'"))


async def say_in_a_table_each(store, url, *texts):
    for number, text in enumerate(texts):
        await store.record(GENERAL, [message(number, "Ana", text)])
        await store.advance(GENERAL)
        fill_the_table(url)


async def delete(store, message_id):
    await store.record(GENERAL, [Deletion(at=9e9, message_id=message_id)])
    await sweep_revisions(store, None)


async def test_a_scrub_rewrites_only_the_tables_that_lost_a_text_and_the_newest(store, postgres_url, tmp_path):
    await say_in_a_table_each(store, postgres_url, "hello", "Decided: the mascot is a quokka", "a wombat", "a", "b")
    await store.eraser.scrub()
    before = files(postgres_url)
    await delete(store, "1")
    assert files_with("quokka", tmp_path, postgres_url) == ["texts_1"]

    await store.eraser.scrub()

    assert {name for name, _ in files(postgres_url).items() - before.items()} == {"texts_1", "texts_4"}
    assert files_with("quokka", tmp_path, postgres_url) == run_sql(postgres_url, "TABLE texts_to_scrub") == []
    assert ((await store.message(GENERAL, "2")).text, await faults_in_trail(store)) == ("a wombat", [])


async def test_long_texts_fill_a_table_sooner(store, postgres_url):
    await store.record(GENERAL, [message(number, "Ana", "word " * 8000) for number in range(200)])

    assert len(files(postgres_url)) == 2


@pytest.mark.parametrize("is_newest", [True, False])
async def test_a_write_that_was_rolled_back_leaves_nothing_either(store, postgres_url, tmp_path, is_newest):
    def fail(db):
        Log.for_writing(db, GENERAL).append([message(2, "Ana", "a quokka")])
        raise ValueError

    await store.record(GENERAL, [message(1, "Ana", "hello")])
    with pytest.raises(ValueError):  # noqa: PT011
        await store.database.write(fail, channel=GENERAL)
    if not is_newest:
        fill_the_table(postgres_url)
        await store.record(GENERAL, [message(3, "Ana", "hello")])
    assert files_with("quokka", tmp_path, postgres_url) == ["texts_0"]

    await store.eraser.scrub()

    assert files_with("quokka", tmp_path, postgres_url) == []


async def test_writes_go_on_while_a_scrub_waits_for_a_reader(store, postgres_url, tmp_path):
    await store.record(GENERAL, [message(1, "Ana", "a quokka")])
    await delete(store, "1")
    waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"

    with psycopg.connect(postgres_url) as reader:
        reader.execute("LOCK texts_0 IN ACCESS SHARE MODE")
        scrubbing = asyncio.create_task(store.eraser.scrub())
        await until(lambda: run_sql(postgres_url, waiting))
        assert await store.record(GENERAL, [message(2, "Bo", "hello")]) == 1
        assert not scrubbing.done()
    await scrubbing

    assert files_with("quokka", tmp_path, postgres_url) == []


async def test_several_processes_may_begin_a_table_at_once(store, postgres_url, tmp_path):
    async with open_store(tmp_path, url=postgres_url) as other:
        for number in range(6):
            said = [message(number, "Ana", f"hello {number}")]
            await asyncio.gather(store.record(GENERAL, said), other.record(OTHER, said))
            fill_the_table(postgres_url)

        assert [each.text for each in await other.events(GENERAL)] == [each.text for each in await store.events(OTHER)]
    assert (len(files(postgres_url)), await faults_in_trail(store)) == (6, [])


async def test_the_released_schemas_words_are_moved_whole(empty_postgres_url, tmp_path):
    url, rows = empty_postgres_url, "SELECT channel_id, seq, slot, person_id, text, salt FROM words ORDER BY seq"
    with Postgres(url).blocking_snapshot() as db:
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(schema.MIGRATIONS))
        command.upgrade(config, "0009")
    run_sql(
        url,
        "INSERT INTO channels (key, platform, workspace, platform_id, name, head, cursor, readable, invited, recording)"
        " VALUES ('k', 'p', 'w', 'i', 'n', 0, 0, true, true, true);"
        "INSERT INTO words (channel_id, seq, slot, person_id, text, salt)"
        " SELECT 1, n, 'text', nullif(n % 2, 0), repeat('é' || n, n * 8), sha256(n::text::bytea)"
        " FROM generate_series(0, 700) AS n;"
        "UPDATE words SET text = 'a quokka' WHERE seq = 0; DELETE FROM words WHERE seq = 0",
    )
    before = run_sql(url, rows)

    async with open_store(tmp_path, url=url):
        assert (run_sql(url, rows) == before, len(before), len(files(url))) == (True, 700, 2)
        assert files_with("quokka", tmp_path, url) == []
