import asyncio
import random
import re
import sqlite3
import time
from contextlib import closing
from zlib import crc32

import pytest
from sqlalchemy import delete, insert

from adapters.store.database.tables import web_cache
from adapters.store.store import open_store
from bot.features.privacy.retention import sweep_revisions
from core.events import Deletion, Edit
from core.text.periods import DAY
from tests.fakes.chatter import GENERAL, message
from tests.fakes.disk import files_with


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path) as store:
        yield store


async def happen(store, events):
    await store.record(GENERAL, events)
    await store.advance(GENERAL)
    await sweep_revisions(store, None)


def numbers_on_disk(home):
    return {int(found) for path in home.iterdir() for found in re.findall(rb"quokka(\d+)q", path.read_bytes())}


def text_of(number, chance):
    return f"quokka{number}q " + "x" * chance.choice([0, 10, 40, 200, 900, 5000])


async def test_rounds_of_deletions_leave_no_copy_in_any_page(store, tmp_path):
    chance, kept = random.Random(1), set(range(1500))
    await happen(store, [message(n, "Ana", text_of(n, chance)) for n in sorted(kept)])
    for _ in range(4):
        going = chance.sample(sorted(kept), len(kept) // 2)
        kept -= set(going)

        await happen(store, [Deletion(at=1e9, message_id=str(n)) for n in going])
        await store.eraser.scrub()

        assert numbers_on_disk(tmp_path) == kept


async def test_nor_do_rows_that_were_moved_about_in_the_small_tables(store, tmp_path):
    chance, kept = random.Random(1), set(range(3000))
    rows = [{"key": str(n), "at": 0, "ruling": text_of(n, chance)} for n in sorted(kept)]
    await store.database.write(lambda db: db.execute(insert(web_cache), rows))
    for _ in range(4):
        going = chance.sample(sorted(kept), len(kept) // 2)
        kept -= set(going)
        deletions = [delete(web_cache).filter_by(key=str(n)) for n in going]

        await store.database.write(lambda db, deletions=deletions: list(map(db.execute, deletions)))
        await store.eraser.scrub()

        assert numbers_on_disk(tmp_path) == kept


async def test_a_corrected_typo_changes_a_few_pages(store, tmp_path):
    def pages():
        content = (tmp_path / "onrecord.db").read_bytes()
        return {content[start : start + 4096] for start in range(0, len(content), 4096)}

    await happen(store, [message(n, "Ana", f"quokka{n}q is here") for n in range(3000)])
    await store.eraser.scrub()
    before = pages()

    await happen(store, [Edit(at=1e10, message_id="7", text="a wombat is here")])
    await store.eraser.scrub()

    assert len(pages() - before) < 40 < len(before) / 10
    assert files_with("quokka7q", tmp_path) == []


async def test_the_hashes_of_erased_words_leave_the_index_a_day_later(store, tmp_path, monkeypatch):
    hashed = f"{crc32(b'quokka'):08x}"[2:]  # the index leaves out a prefix that terms share
    for n in range(40):
        await happen(store, [message(n, "Ana", "quokka" if n == 3 else f"wombat{n}")])
    await happen(store, [Deletion(at=1e9, message_id="3")])
    await store.eraser.scrub()
    assert files_with(hashed, tmp_path)
    assert not await store.eraser.owes_a_scrub()

    tomorrow = time.time() + DAY + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert await store.eraser.owes_a_scrub()
    await store.eraser.scrub()

    assert files_with(hashed, tmp_path) == []
    assert not await store.eraser.owes_a_scrub()


async def test_writes_go_on_while_a_scrub_waits_for_a_reader(store, tmp_path):
    await happen(store, [message(1, "Ana", "quokka")])
    with closing(sqlite3.connect(tmp_path / "onrecord.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM words").fetchall()
        await happen(store, [Deletion(at=1e9, message_id="1")])
        scrub = asyncio.create_task(store.eraser.scrub())
        for n in range(2, 12):
            await store.record(GENERAL, [message(n, "Ana", "hello")])
        assert not scrub.done()
    await scrub

    assert files_with("quokka", tmp_path) == []
