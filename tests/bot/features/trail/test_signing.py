import asyncio
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine

from adapters.store.database import schema
from adapters.store.store import open_store
from adapters.store.trail.reading import Trail
from bot.features.trail.keys import own_key
from bot.features.trail.signing import sign
from bot.ops import maintenance
from core.errors import InputError
from tests.fakes.chatter import GENERAL, OTHER, message


def test_a_checkpoint_is_made_only_when_something_moved_and_keeps_only_that(either_site):
    site = either_site
    first = site.json("trail", "checkpoint")
    assert site.json("trail", "checkpoint") == first
    site.do(lambda store: store.record(OTHER, [message(4, "Bo", "more")]))

    second = site.json("trail", "checkpoint")

    assert [(head["channel_key"], head["entries"]) for head in second["heads"]] == [(GENERAL.key, 13), (OTHER.key, 4)]
    assert site.sql("SELECT count(*) FROM checkpoint_heads") == [(3,)]
    assert site.json("trail", "checkpoint", "--short") == second | {"heads": []}


def test_processes_that_write_and_sign_at_once_leave_one_sound_history(either_site):
    site = either_site

    async def race(store):
        async def work(each, name):
            for number in range(4):
                await each.record(OTHER, [message(f"{name}{number}", "Bo", "more", at=5.0)])
                await sign(each, site.home)

        async with open_store(site.home, url=site.url) as second:
            await asyncio.gather(work(store, "a"), work(second, "b"))

    site.do(race)

    result = site.json("trail", "verify")
    assert (result["entries"], result["unsigned"]) == (24, 0)


def test_the_key_is_for_its_owner_only(site):
    public = site.json("trail", "key")["key"]
    path = site.home / "trail.key"
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o644)

    assert site.run("trail", "key").stdout == f"{public}\n"
    assert path.stat().st_mode & 0o777 == 0o600
    path.write_text("oops")
    with pytest.raises(InputError, match="not an Ed25519 private key"):
        site.run("trail", "checkpoint")


def test_a_machine_without_the_key_makes_none_until_the_old_one_is_listed(site):
    old = site.json("trail", "checkpoint")["checkpoint"]["key"]
    (site.home / "trail.key").unlink()

    with pytest.raises(InputError, match=r"copy trail\.key"):
        site.run("trail", "checkpoint")
    with pytest.raises(InputError, match="--key"):
        site.run("trail", "verify")
    assert site.json("trail", "verify", "--key", old)["intact"]

    (site.home / "trail.pub").write_text(old)
    assert site.json("trail", "prove", site.finding_id())["checkpoint"]["key"] == own_key(site.home).public != old
    assert site.json("trail", "verify")["checkpoint"] == 2
    assert "checkpoint 2 was signed with another key" in site.first_fault("--key", old)[2]


def test_the_service_goes_on_signing_the_other_channels_when_one_is_broken(site, monkeypatch, caplog):
    monkeypatch.setattr(maintenance, "FIRST_AFTER", 0)
    site.run("trail", "checkpoint")
    site.sql("UPDATE channels SET head = 12 WHERE id = 1")

    async def serve(store):
        await store.record(OTHER, [message(4, "Bo", "more")])
        service = SimpleNamespace(store=store, settings=SimpleNamespace(home=site.home))
        duty = asyncio.create_task(maintenance.keep_signing(service))
        async with asyncio.timeout(60):
            while not caplog.records:
                await Trail(store.database).signers()
        duty.cancel()

    site.do(serve)

    assert "the trail is broken" in caplog.text
    assert site.sql("SELECT number, entries FROM checkpoints") == [(1, 16), (2, 17)]


def test_a_folder_without_a_store_does_not_verify(site_at):
    with pytest.raises(InputError, match="there is no store"):
        site_at("typo").run("trail", "verify")


def test_the_log_lists_entries_without_their_words(site):
    shown = site.run("trail", "log", "--channel", "#general").stdout

    assert len(shown.splitlines()) == 14
    assert f"{site.finding_id()} contradicted (done)" in shown
    assert "ATLAS" not in shown
    assert [each["entry"] for each in site.json("trail", "log", "--limit", 4)["entries"]] == [13, 1, 2, 3]
    with pytest.raises(InputError, match="not on record"):
        site.run("trail", "log", "--channel", "nowhere")


def test_a_store_from_before_the_trail_is_chained_with_its_holes(site, site_at):
    old = site_at("old")
    old.home.mkdir()
    engine = create_engine(f"sqlite:///{old.home}/onrecord.db")
    with engine.begin() as db:
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(schema.MIGRATIONS))
        command.upgrade(config, "0002")
    engine.dispose()
    with closing(sqlite3.connect(old.home / "onrecord.db")) as db, db:
        db.execute("ATTACH ? AS new", [str(site.home / "onrecord.db")])
        for table in ("channels", "log", "words", "findings", "citations"):
            columns = ", ".join(row[1] for row in db.execute(f"PRAGMA main.table_info({table})"))
            db.execute(f"INSERT INTO {table} SELECT {columns} FROM new.{table}")
    old.sql("DELETE FROM log WHERE seq = 11; DELETE FROM words WHERE seq = 12")

    old.do(lambda store: store.record(GENERAL, [message(30, "Ana", "more")]))

    assert old.json("trail", "prove", old.finding_id())["checkpoint"]["entries"] == 17
    assert old.json("trail", "verify")["entries"] == 17
