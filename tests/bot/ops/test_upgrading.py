"""corrections.db.gz was made by release 0.1.0. It holds true and wrong corrections, an objection and a strike."""

import gzip

import pytest

from adapters.store.database.copying import copy_store
from adapters.store.database.sqlite import FILE_NAME
from adapters.store.record import progress, steps
from adapters.store.store import open_store
from bot.config.settings import Settings
from bot.config.storage import configured_store
from core.chat.cards import Card
from core.findings import Verdict, Withdrawal
from tests.fakes.chatter import GENERAL
from tests.fakes.disk import faults_in_trail
from tests.fakes.process import run_command
from tests.fakes.room import Post, Room
from tests.fixtures.stores.make import STORES

MENTION, MISCOUNT = "8cee9a7d51419c1c", "6eb69752d1dde458"
OBJECTED, STRUCK = "02d4b9ac7a30e886", "41aafcc69bda29aa"
TRUE_COUNT, NO_CLAIM = "e2d781e5c61c2531", "611cc2df66fe9d65"  # the release flagged both wrongly
REPLIES = {"2": "3", "3": "8", "4": "12", "6": "23", "7": "28"}  # the messages that they answer, by their handles


@pytest.fixture
def home(tmp_path):
    (home := tmp_path / "data").mkdir()
    (home / FILE_NAME).write_bytes(gzip.decompress((STORES / "0.1.0" / "corrections.db.gz").read_bytes()))
    return home


async def assert_is_upgraded(store):
    findings = {finding.id: finding for finding in await store.findings(GENERAL)}
    assert findings.keys() == {MENTION, MISCOUNT, OBJECTED, STRUCK, TRUE_COUNT, NO_CLAIM}
    assert {key for key, finding in findings.items() if finding.is_contradiction} == {MENTION, MISCOUNT}
    assert findings[OBJECTED].withdrawal is Withdrawal.NOT_RIGHT
    assert findings[TRUE_COUNT].verdict is Verdict.SUPPORTED
    assert await faults_in_trail(store) == []


async def test_the_first_command_reads_it_into_the_record_and_says_how_far_it_is(home, capsys):
    for _ in range(2):
        async with configured_store(Settings.model_construct(home=home)) as store:
            await assert_is_upgraded(store)

    first, last = capsys.readouterr().err.splitlines()
    assert ("0% of 38 entries" in first, "safe to stop" in first, last.endswith("100%")) == (True, True, True)


async def test_it_may_be_stopped_after_any_step(home, database_url, monkeypatch):
    monkeypatch.setattr(steps, "BATCH", 4)
    if database_url:
        async with open_store(home) as old, open_store(home, url=database_url) as new:
            await copy_store(old.database, new.database)

    for starts in range(100):  # noqa: B007
        async with open_store(home, url=database_url) as store:
            if not await store.database.read(progress.unfinished):
                await assert_is_upgraded(store)
                break
            await store.judges.step(GENERAL)

    assert 10 < starts < 99


async def test_wrong_replies_are_taken_down_and_nothing_is_posted(home, monkeypatch):
    monkeypatch.setattr("adapters.store.state.outbox.ANSWER_WITHIN", float("inf"))  # as if it had all just been said
    room = Room(home)
    room.platform.posts = {handle: Post(None, Card.saying("old"), "") for handle in REPLIES}

    await room.start()
    await assert_is_upgraded(room.store)
    await room.stop()

    assert room.platform.posts.keys() == {"2", "3", "4"}
    assert room.platform.whispers == []


def test_the_trail_is_verified_as_it_was_left(home):
    done = run_command(home.parent, "trail", "verify", "--home", str(home))

    assert (done.returncode, "upgrading" in done.stderr) == (0, False), done.stdout
