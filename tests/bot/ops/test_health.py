import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from adapters.store.errors import StoreError
from tests.fakes.served import Served


@pytest.fixture
async def served(tmp_path):
    async with Served(tmp_path) as served:
        yield await served.start()


async def health(served):
    metrics = (await served.operator.get(f"{served.address}/metrics")).text
    return (await served.operator.get(f"{served.address}/healthz")).status_code, "\nonrecord_store_up 1" in metrics


async def post(served, text="hello"):
    return (await served.operator.post("/channels/eng/messages", json={"sender": "ana", "content": text})).status_code


async def test_a_store_that_cannot_grow_is_down_until_it_can(served, monkeypatch):
    writer = served.store.database._backend.writer
    begin = writer.begin

    async def begin_without_room(keys):
        await begin(keys)
        writer._db.exec_driver_sql("PRAGMA max_page_count=1")  # SQLite takes this as the present size

    assert await health(served) == (200, True)
    with monkeypatch.context() as full:
        full.setattr(writer, "begin", begin_without_room)
        assert (await post(served, "word " * 7000), await health(served)) == (503, (503, False))

    assert (await health(served), await post(served)) == ((200, True), 200)


async def test_a_full_disk_shows_before_any_write_fails(served, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))

    assert await health(served) == (503, False)


async def test_a_store_that_was_found_damaged_stays_down(served):
    await post(served)
    await served.stop()
    path = served.home / "onrecord.db"
    with closing(sqlite3.connect(path)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'word_texts'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"x" * 4096)
    await served.start()

    assert await post(served) == 503
    assert [await health(served), await health(served)] == [(503, False)] * 2


async def test_postgres_is_up_again_after_a_trial_write(tmp_path, postgres_url):
    async with Served(tmp_path, postgres_url) as served:
        await served.start()
        served.store.database.fault = StoreError("the disk was full")

        assert (await health(served), served.store.database.fault) == ((200, True), None)
