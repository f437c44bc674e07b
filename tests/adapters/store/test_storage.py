from itertools import islice
from random import Random

import pytest

from adapters.store.record import judging
from core.events import Edit, Message
from core.judge import Judge
from core.record.entries import ALL, END, GAPS, MEMBERS, REVISED, START, Turn, line_key, sender_key
from tests.fakes.chatter import GENERAL, OTHER, batches, chatter, message

KEYS = (ALL, REVISED, GAPS, MEMBERS, line_key(None), sender_key("ana"))


def plain(entries):
    """The two kinds of storage number arrivals differently."""
    return [(each.message, each.acts, each.deleted) if isinstance(each, Turn) else each.event for each in entries]


def lookups(judge, ids):
    storage = judge.storage
    turns = [storage.turn(each) for each in ids]
    places = [START, END, *(turn.order for turn in turns if turn)]
    return (
        plain(filter(None, turns)),
        [judge.events_about(each) for each in ids],
        [plain(scan(key, place)) for key in KEYS for place in places for scan in (storage.before, storage.after)],
        [plain(storage.search("vot", place, sender)) for place in places for sender in (None, "bo")],
        judge.record.people(),
    )


@pytest.mark.parametrize("most_bytes", [judging.MOST_BYTES, 0], ids=["cached", "nothing cached"])
async def test_it_answers_as_the_storage_in_memory_does_even_in_the_middle_of_a_step(store, monkeypatch, most_bytes):
    random, in_memory, seen = Random(1), Judge(GENERAL), []
    events = chatter(random, 200)
    await store.record(OTHER, chatter(random, 60))
    await store.advance(OTHER)
    judge_all = Judge.judge_all

    def looking(judge, read):
        seen.append(lookups(judge, ids))
        return judge_all(judge, read)

    monkeypatch.setattr(judging, "MOST_BYTES", most_bytes)
    monkeypatch.setattr(Judge, "judge_all", looking)
    for batch in batches(random, list(dict.fromkeys(events)), 50):
        ids = random.sample([event.id for event in events if isinstance(event, Message)], 3)
        await store.record(GENERAL, batch)
        await store.advance(GENERAL)
        in_memory.advance(batch)

        assert seen[-2] == seen[-1]
    assert await store.consult(GENERAL, lambda judge: lookups(judge, ids)) == seen[-1]
    assert len(seen[-1][3][2]) > 20


@pytest.mark.parametrize("term", ["Launch", 'launch" OR "x', "laun*", "launch x", "NEAR", "", "\0", "\ud800", "cafe"])
async def test_a_term_matches_exactly_or_not_at_all(store, term):
    await store.record(GENERAL, [message(1, "Ana", "launch x near the café")])

    def search(judge):
        return [len(list(judge.record.search(word))) for word in (term, "launch", "café")]

    assert await store.consult(GENERAL, search) == [0, 1, 1]


async def test_only_the_last_wording_is_found(store):
    def search(judge):
        return [[turn.id for turn in islice(judge.record.search(word), 5)] for word in ("launch", "lunch")]

    await store.record(GENERAL, [message(1, "Ana", "launch today")])
    assert await store.consult(GENERAL, search) == [["1"], []]

    await store.record(GENERAL, [Edit(at=2.0, message_id="1", text="lunch today")])
    assert await store.consult(GENERAL, search) == [[], ["1"]]


async def test_acts_keep_any_characters(store, reopened):
    said, in_memory = [message(1, "Ana", "Vote: caf\ud800é or na\0ïve 👍?", unread="a \ud800 \0 block")], Judge(GENERAL)
    in_memory.advance(said)
    await store.record(GENERAL, said)

    assert await store.consult(GENERAL, lambda judge: judge.record.turn("1").acts) == in_memory.record.turn("1").acts
