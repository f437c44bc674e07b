import asyncio
import threading
from dataclasses import replace
from random import Random

import pytest
from sqlalchemy import inspect

from adapters.store.database import copying
from adapters.store.database.copying import copy_store
from adapters.store.store import open_store
from core.errors import InputError
from core.witnesses.spending import Budget, Call
from tests.fakes.chatter import GENERAL, OTHER, chatter, demo_messages, message
from tests.fakes.postgres import run_sql

ODD = replace(GENERAL, id="nul \0 tab \t slash \\N", name="\ud800 \ufdd0 é")


@pytest.fixture
async def source(tmp_path):
    async with open_store(tmp_path / "source") as store:
        await store.record(GENERAL, demo_messages())
        await store.record(OTHER, chatter(Random(1), 40))
        await store.record(ODD, [replace(message(1, "Ana", "a\0b \\. \r\n\udfff launch"), at=0.1 + 0.2)])
        for channel in (GENERAL, OTHER, ODD):
            await store.advance(channel)
        yield store


@pytest.fixture
async def target(tmp_path, postgres_url):
    async with open_store(tmp_path, url=postgres_url) as store:
        yield store


async def contents(store):
    def search(judge):
        return list(judge.record.search("launch"))

    return [
        (channel.name, await store.events(channel), await store.findings(channel), await store.consult(channel, search))
        for channel in await store.channels.with_events()
    ]


async def test_a_store_goes_to_postgres_and_back_unchanged(source, target, tmp_path):
    async with open_store(tmp_path / "back") as back:
        there = await copy_store(source.database, target.database)

        assert await copy_store(target.database, back.database) == there
        assert await contents(source) == await contents(target) == await contents(back)
    assert min(there[name] for name in ("log", "words", "findings", "citations", "search")) > 0


async def test_new_rows_are_numbered_after_the_copied_ones(source, target):
    call, budget = Call(model="m", purpose="web", meeting=None), Budget(day=9, meeting=9)
    ticket = await source.account.reserve(call, 0.1, budget)
    await copy_store(source.database, target.database)

    assert await target.account.reserve(call, 0.1, budget) == ticket + 1
    assert await target.record(replace(GENERAL, id="new"), demo_messages()) == 8


async def test_a_target_that_holds_anything_is_refused(source, target):
    await target.web_opt_ins.add(GENERAL)

    with pytest.raises(InputError, match="already holds a record"):
        await copy_store(source.database, target.database)
    assert await target.channels.all() == []


async def test_a_copy_that_differs_is_not_kept(source, target, postgres_url):
    run_sql(
        postgres_url,
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.person_id = 1; RETURN NEW; END'",
    )
    run_sql(postgres_url, "CREATE TRIGGER garble BEFORE INSERT ON word_slots FOR EACH ROW EXECUTE FUNCTION f()")

    with pytest.raises(InputError, match=r"copy of words .* differs"):
        await copy_store(source.database, target.database)

    run_sql(postgres_url, "DROP TRIGGER garble ON word_slots")
    assert (await copy_store(source.database, target.database))["channels"] == 3


async def test_what_is_written_during_a_copy_is_left_out_whole(source, target, tmp_path):
    await copy_store(source.database, target.database)
    loop, before = asyncio.get_running_loop(), await contents(target)

    def write_meanwhile(table):
        if table == "log":
            asyncio.run_coroutine_threadsafe(target.record(GENERAL, [message(9, "Bo", "late")]), loop).result()

    async with open_store(tmp_path / "back") as back:
        await copy_store(target.database, back.database, on_table=write_meanwhile)
        assert await contents(back) == before != await contents(target)


async def test_an_interrupted_copy_leaves_the_target_empty(source, target):
    reached, resume = threading.Event(), threading.Event()

    def pause(table):
        if table == "words":
            reached.set()
            resume.wait()

    task = asyncio.create_task(copy_store(source.database, target.database, on_table=pause))
    await asyncio.to_thread(reached.wait)
    task.cancel()
    await asyncio.wait([task])
    resume.set()

    assert (await copy_store(source.database, target.database))["channels"] == 3


async def test_no_table_is_left_behind(store):

    present = await store.database.read(lambda db: inspect(db).get_table_names())

    internal = {name for name in present if name.startswith(("search_", "texts_")) or name == "alembic_version"}
    behind_the_view = {"word_slots", "word_texts", "reading_slots"}
    assert {each.name for each in copying._tables()} == {"words", "readings", *present} - internal - behind_the_view
