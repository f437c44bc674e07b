import asyncio
import hashlib
import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest
from filelock import FileLock

from adapters.store.database.sqlite import sole_service
from adapters.store.state.modes import Mode
from adapters.store.state.preferences import Member
from bot.config.settings import Settings
from bot.features.privacy.erasure_list import ErasureList
from bot.features.privacy.forgetting import forget
from bot.features.privacy.retention import sweep_revisions
from bot.ops.backup import archive
from bot.ops.backup.restoring import RestoreOptions, restore_backup
from bot.ops.backup.taking import take_backup
from core.errors import InputError
from core.events import Deletion, Gap
from tests.fakes.chatter import GENERAL, OTHER, message
from tests.fakes.room import Room


def held_by(site):
    """Every byte in the data folder, or every word in PostgreSQL."""
    if site.url:
        return repr([site.sql("SELECT text FROM words"), site.sql("SELECT terms FROM search")]).encode()
    return b"".join(path.read_bytes() for path in site.home.iterdir() if path.is_file())


def unpacked(name="backup.zip"):
    with ZipFile(name) as packed:
        return json.loads(packed.read("manifest.json")), packed.read("onrecord.db")


def repack(manifest, database):
    with ZipFile("backup.zip", "w") as packed:
        packed.writestr("manifest.json", json.dumps(manifest))
        packed.writestr("onrecord.db", database)


@pytest.fixture
def successor(site_at):
    """An empty store elsewhere that has been handed a site's erasure list."""

    def make(site, url=None):
        new = site_at("new", url)
        new.home.mkdir()
        shutil.copy(site.home / "erasures.jsonl", new.home)
        return new

    return make


@pytest.fixture
def backed_up(site):
    site.json("backup", "backup.zip")
    return site


def test_a_restore_brings_back_all_but_what_was_erased_since(either_site, successor, request):
    site, listing = either_site, ErasureList(either_site.home / "erasures.jsonl")
    assert site.json("backup", "backup.zip")["entries"] >= 16
    site.run("trail", "checkpoint", "--output", "kept.json")

    async def erase(store):
        await forget(store, listing, [Member("chat", "team", "ana")])
        await store.record(OTHER, [Deletion(at=2e9, message_id="2")])
        await sweep_revisions(store, listing)

    site.do(erase)
    new = successor(site, site.url and request.getfixturevalue("empty_postgres_url"))

    assert new.json("restore", "backup.zip")["erasures"] == 2

    assert b"gazebo" in unpacked()[1]
    assert [words in held_by(new) for words in (b"gazebo", b", part 2", b", part 3")] == [False, False, True]
    assert new.json("report")["findings"] == site.json("report")["findings"] != []
    new.do(lambda store: store.record(GENERAL, [message(40, "Ana", "back at the gazebo"), message(41, "Bo", "hi")]))
    assert b"gazebo" not in held_by(new)
    assert new.json("trail", "prove", new.finding_id())["type"] == "proof"
    assert new.json("trail", "verify", "--checkpoint", "kept.json")["intact"]


def test_a_backup_taken_during_writes_is_one_moment_of_the_store(either_site, successor):
    site = either_site

    async def write_meanwhile(store):
        with ThreadPoolExecutor(1) as thread:
            taking, count = thread.submit(site.json, "backup", "backup.zip"), 0
            while not taking.done():
                count += 1
                # One transaction writes both, so a consistent copy has both or neither.
                await store.record(OTHER, [message(f"{count}{half}", "Bo", "noted", at=2e9) for half in "ab"])
                await asyncio.sleep(0.005)
            return taking.result(), count

    taken, written = site.do(write_meanwhile)
    new = successor(site)
    new.json("restore", "backup.zip")

    [(copied,)] = new.sql("SELECT count(*) FROM words WHERE text = 'noted'")
    assert (taken["intact"], copied % 2) == (True, 0)
    assert 0 < copied < 2 * written


def test_a_backup_is_private_and_holds_no_key_and_no_deleted_words(site):
    site.do(lambda store: store.record(GENERAL, [Deletion(at=2e9, message_id="20")]))

    path = Path(site.json("backup")["file"])

    assert (path.stat().st_mode & 0o777, sorted(Path().iterdir())) == (0o600, [Path("home"), path])
    assert ZipFile(path).namelist() == ["manifest.json", "onrecord.db"]
    assert [words in unpacked(path)[1] for words in (b"pagoda", b"gazebo", b"merger")] == [False, False, True]


def test_a_backup_replaces_nothing_and_needs_a_sound_store(backed_up, site_at):
    for place, cause in (("backup.zip", "there already"), ("no/such.zip", "no folder")):
        with pytest.raises(InputError, match=cause):
            backed_up.run("backup", place)
    with pytest.raises(InputError, match="there is no store"):
        site_at("typo").run("backup")
    [(page,)] = backed_up.sql("SELECT rootpage FROM sqlite_master WHERE name = 'log_time'")
    with (backed_up.home / "onrecord.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(InputError, match="damaged"):
        backed_up.run("backup", "second.zip")
    assert sorted(Path().iterdir()) == [Path("backup.zip"), Path("home")]


def test_a_store_that_holds_anything_is_never_overwritten(either_site):
    site = either_site
    site.json("backup", "backup.zip")
    site.do(lambda store: store.record(OTHER, [message(9, "Bo", "said later")]))

    with pytest.raises(InputError, match="already holds a record"):
        site.run("restore", "backup.zip")

    assert b"said later" in held_by(site)


def test_a_store_in_use_is_not_replaced(backed_up):
    site = backed_up
    with sole_service(site.home), pytest.raises(InputError, match="stop it before the restore"):
        site.run("restore", "backup.zip", "--replace")
    with closing(sqlite3.connect(site.home / "onrecord.db")) as reader:
        reader.execute("SELECT count(*) FROM log").fetchall()
        with pytest.raises(InputError, match="another program has"):
            site.run("restore", "backup.zip", "--replace")


def test_replacing_keeps_the_old_store_and_honours_its_last_deletions(backed_up, site_at):
    site = backed_up
    site.do(lambda store: store.record(OTHER, [message(9, "Bo", "said later"), Deletion(at=2e9, message_id="2")]))

    restored = site.json("restore", "backup.zip", "--replace")

    assert b"said later" in held_by(site_at(restored["set_aside"]))
    assert [words in held_by(site) for words in (b"said later", b", part 2", b", part 3")] == [False, False, True]
    assert site.json("trail", "verify")["intact"]
    assert {path.stat().st_mode & 0o077 for path in site.home.iterdir()} == {0}


def test_a_damaged_store_is_replaced_with_its_write_ahead_log(backed_up):
    site = backed_up
    (site.home / "onrecord.db").write_bytes(b"rubbish" * 1000)
    (site.home / "onrecord.db-wal").write_bytes(b"rubbish" * 1000)

    aside = Path(site.json("restore", "backup.zip", "--replace")["set_aside"])

    assert (aside / "onrecord.db").read_bytes() == b"rubbish" * 1000
    assert b"rubbish" not in held_by(site)
    assert site.json("trail", "verify")["intact"]


def test_a_restore_needs_the_erasure_list(backed_up, site_at):
    new = site_at("new")
    with pytest.raises(InputError, match=r"erasure list .* is missing"):
        new.run("restore", "backup.zip")
    new.home.mkdir()
    (new.home / "erasures.jsonl").touch()
    with pytest.raises(InputError, match="shorter than it was"):
        new.run("restore", "backup.zip")
    (new.home / "erasures.jsonl").write_text("rubbish\n" * 100)
    with pytest.raises(InputError, match="damaged at line 1"):
        new.run("restore", "backup.zip")
    assert not (new.home / "onrecord.db").exists()
    (new.home / "erasures.jsonl").unlink()

    assert "The trail is intact" in new.run("restore", "backup.zip", "--accept-missing-erasures").stdout


def test_a_restore_applies_the_retention_period(backed_up, successor, monkeypatch):
    new = successor(backed_up)
    monkeypatch.setenv("ONRECORD_RETENTION_DAYS", "1")

    new.json("restore", "backup.zip")

    assert b"merger" not in held_by(new)
    assert new.json("trail", "verify")["intact"]


def test_a_damaged_backup_is_refused_and_leaves_nothing(backed_up, successor):
    new, whole, (manifest, database) = successor(backed_up), Path("backup.zip").read_bytes(), unpacked()

    def refused(cause):
        with pytest.raises(InputError, match=cause):
            new.run("restore", "backup.zip")
        assert {path.name for path in new.home.iterdir()} <= {"erasures.jsonl", "onrecord.lock"}

    for content in (b"", whole[:-30], database):
        Path("backup.zip").write_bytes(content)
        refused("is damaged")
    repack(manifest, database.replace(b"merger", b"margin"))
    refused("is damaged")
    for content in (b"", database[:-8192]):
        repack(manifest | {"sha256": hashlib.sha256(content).hexdigest()}, content)
        refused("is damaged")
    repack(manifest | {"schema": 2}, database)
    refused("newer OnRecord")
    Path("backup.zip").unlink()
    refused("No such file")


def test_no_flipped_bit_changes_what_is_unpacked(backed_up, tmp_path):
    whole, random, path = Path("backup.zip").read_bytes(), Random(1), Path("flipped.zip")
    refusals, sound = 0, archive.read_manifest(Path("backup.zip"))
    for place in [*range(70), *range(len(whole) - 150, len(whole)), *random.sample(range(len(whole)), 30)]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << random.randrange(8)]) + whole[place + 1 :])
        try:
            archive.unpack(path, archive.read_manifest(path), tmp_path / "unpacked")
        except InputError:
            refusals += 1
        else:
            assert (archive.read_manifest(path), archive.digest_of(tmp_path / "unpacked")) == (sound, sound.sha256)
    assert refusals > 100


def test_a_broken_trail_is_backed_up_with_a_warning_and_restored_only_when_accepted(site, successor):
    site.sql("UPDATE words SET text = 'I vote for OPUS' WHERE seq = 3")
    assert "entry 3 of general" in site.run("backup", "backup.zip").stderr
    new = successor(site)

    refusal = new.run("restore", "backup.zip")

    assert (refusal.exit_code, (new.home / "onrecord.db").exists()) == (1, False)
    assert "entry 3 of general" in refusal.stderr
    assert "BROKEN" in new.run("restore", "backup.zip", "--accept-broken-trail").stdout


def test_a_backups_keys_are_not_trusted_over_the_folders_own(backed_up, successor):
    new = successor(backed_up)
    new.run("trail", "key")

    assert "list it in" in new.run("restore", "backup.zip").stderr
    (new.home / "trail.pub").write_text(backed_up.run("trail", "key").stdout)
    assert new.json("restore", "backup.zip")["intact"]


def agents_with_tokens(site):
    return [token["agent"] for token in site.json("token", "list")["tokens"]]


@pytest.fixture
def revoked_since(site):
    for agent in ("kept", "leaked"):
        site.json("token", "add", agent, "--channel", "eng")
    site.json("backup", "backup.zip")
    site.run("token", "revoke", "leaked")
    return site


def test_a_revoked_token_stays_revoked(revoked_since, successor):
    new = successor(revoked_since)

    new.json("restore", "backup.zip")

    assert agents_with_tokens(new) == ["kept"]


def test_without_the_list_no_token_is_trusted(revoked_since, site_at):
    new = site_at("new")

    result = new.run("restore", "backup.zip", "--accept-missing-erasures")

    assert (agents_with_tokens(new), "Left out 2 tokens" in result.stderr) == ([], True)


def test_the_first_releases_backup_keeps_only_tokens_that_the_replaced_store_has(revoked_since):
    manifest, database = unpacked()
    del manifest["lists_revocations"]
    repack(manifest | {"erasure_list_bytes": 0}, database)
    (revoked_since.home / "erasures.jsonl").write_text("")

    revoked_since.json("restore", "backup.zip", "--replace")

    assert agents_with_tokens(revoked_since) == ["kept"]


def test_no_channel_is_public_until_its_platform_says_so_again(site):
    site.do(lambda store: store.channels.set_public([GENERAL.key], public=True))
    site.json("backup", "backup.zip")

    site.json("restore", "backup.zip", "--replace")

    assert site.do(lambda store: store.channels.public_keys()) == set()


@pytest.mark.parametrize("last", [Mode.OFF, Mode.SILENT])
async def test_what_was_said_while_a_channel_was_off_is_not_read_back_after_the_store_is_lost(tmp_path, last):
    room, settings = Room(tmp_path / "home"), Settings.model_construct(home=tmp_path / "home")
    await room.start()
    await room.say("Ana", "on the record")
    path, _ = await take_backup(settings, tmp_path)
    await room.service.roster.set_modes(GENERAL, people=Mode.OFF, bots=Mode.OFF)
    await room.say("Ana", "off the record")
    await room.service.roster.set_modes(GENERAL, people=last, bots=last)
    await room.stop()
    (room.home / "onrecord.db").unlink()

    await restore_backup(settings, path, RestoreOptions())

    await room.start()
    outcome = room.service.roster.mode(GENERAL), await room.texts(), len(await room.recorded(Gap))
    await room.stop()
    assert outcome == (last, ["on the record"], last is not Mode.OFF)


def test_a_backup_clears_away_what_a_killed_one_left_but_not_one_under_way(site):
    killed, running = Path(".onrecord-backup-killed"), Path(".onrecord-backup-running")
    for folder in (killed, running):
        shutil.copytree(site.home, folder)

    with FileLock(running / "lock"):
        site.json("backup", "backup.zip")

    assert list(Path().glob(".onrecord-backup-*")) == [running]


def test_forgetting_names_the_old_store_that_it_does_not_reach(backed_up):
    assert "old copy" not in backed_up.run("forget", "Bo", "--yes").stderr
    aside = backed_up.json("restore", "backup.zip", "--replace")["set_aside"]

    assert f"{aside}/onrecord.db is an old copy" in backed_up.run("forget", "Ana", "--yes").stderr
