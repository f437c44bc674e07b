"""Every store in tests/fixtures/stores was made by a release, and must open for ever."""

import asyncio
import gzip
import json
import time

import pytest

from adapters.store.database.copying import copy_store
from adapters.store.database.sqlite import FILE_NAME
from adapters.store.store import open_store
from bot.features.trail.verifying import verify
from tests.fakes.chatter import GENERAL, message
from tests.fixtures.stores.make import CHECKPOINT, PACKED, RECORDED, STORES, contents, make, row_counts

KEPT = sorted(path.parent.name for path in STORES.glob(f"*/{PACKED}"))


@pytest.fixture(scope="module", params=[*KEPT, "made now"])
def kept(request, tmp_path_factory):
    if request.param in KEPT:
        return STORES / request.param
    return asyncio.run(make(tmp_path_factory.mktemp("stores") / "new"))


@pytest.fixture
async def old(kept, tmp_path):
    (tmp_path / FILE_NAME).write_bytes(gzip.decompress((kept / PACKED).read_bytes()))
    async with open_store(tmp_path) as store:
        yield store


def as_far_as(recorded, found):
    """What was found, less the fields that were added after the recording."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        return {name: as_far_as(recorded[name], value) for name, value in found.items() if name in recorded}
    if isinstance(recorded, list) and isinstance(found, list) and len(recorded) == len(found):
        return list(map(as_far_as, recorded, found))
    return found


def verdicts(channels):
    found = (each for part in channels.values() for each in part["findings"])
    return {(each["id"], each["status"], each["verdict"] == "contradicted") for each in found}


async def assert_is_whole_and_goes_on(store, kept):
    # A model's statements are given back in today's form.
    text = (kept / RECORDED).read_text()
    recorded = json.loads(text, object_hook=lambda fields: {k: v for k, v in fields.items() if k != "statements"})
    assert as_far_as(recorded["channels"], await contents(store)) == recorded["channels"]
    assert as_far_as(recorded["rows"], await row_counts(store)) == recorded["rows"]
    await store.judges.read_again(lambda *_: None)
    assert verdicts(await contents(store)) >= verdicts(recorded["channels"])
    found = await store.consult(GENERAL, lambda judge: list(judge.record.search("café")))
    assert [said.message.sender.name for said in found] == ["Bo"]

    await store.record(GENERAL, [message("new", "Bo", "hello again", at=time.time())])
    await store.advance(GENERAL)

    assert (await store.message(GENERAL, "new")).text == "hello again"
    assert (await verify(store, [recorded["key"]], [kept / CHECKPOINT])).faults == []


async def test_it_opens_with_its_events_findings_and_trail(old, kept):
    await assert_is_whole_and_goes_on(old, kept)


async def test_it_moves_to_postgres(old, kept, tmp_path, postgres_url):
    async with open_store(tmp_path, url=postgres_url) as new:
        await copy_store(old.database, new.database)

        await assert_is_whole_and_goes_on(new, kept)
