from operator import attrgetter
from random import Random

import pytest
from core.ledger.archive import index_terms

from adapters.store.record import judging
from core.events import Edit, Message
from core.judge import Judge
from tests.fakes.chatter import GENERAL, OTHER, batches, chatter, message


def ask(archive, searches, message_ids):
    return (
        [archive.search(terms, before=before, limit=limit) for terms, before, limit in searches],
        [sorted(archive.findings_about(message_id), key=attrgetter("id")) for message_id in message_ids],
    )


@pytest.mark.parametrize("seed", range(4))
async def test_it_answers_as_the_archive_in_memory_does(store, seed):
    random, in_memory, hits, citing = Random(seed), Judge(GENERAL), 0, 0
    events = chatter(random, 120)
    messages = [event for event in events if isinstance(event, Message)]
    await store.record(OTHER, chatter(random, 60))
    await store.advance(OTHER)

    for batch in batches(random, events, 25):
        await store.record(GENERAL, batch)
        in_memory.advance(batch)
        searches = [
            (random.sample(terms, random.randint(0, 2)), random.choice([None, *ids]), random.choice([0, 1, 3, 50]))
            for ids in [[said.id for said in random.sample(messages, 3)] for _ in range(12)]
            for terms in [sorted(index_terms(random.choice(messages)))]
        ]
        about = [said.id for said in random.sample(messages, 12)]
        expected = ask(in_memory.archive, searches, about)

        assert await store.consult(GENERAL, lambda judge, s=searches, a=about: ask(judge.archive, s, a)) == expected
        hits += sum(map(len, expected[0]))
        citing += sum(map(len, expected[1]))
    assert hits > 20
    assert citing > 0


@pytest.mark.parametrize("term", ["Launch", 'launch" OR "x', "laun*", "launch x", "NEAR", "", "\0", "\ud800", "cafe"])
async def test_a_term_matches_exactly_or_not_at_all(store, term):
    await store.record(GENERAL, [message(1, "Ana", "launch x near the café")])

    def search(judge):
        return [len(judge.archive.search([word], before=None, limit=5)) for word in (term, "launch", "café")]

    assert await store.consult(GENERAL, search) == [0, 1, 1]


async def test_it_holds_the_batch_being_judged_and_nothing_later(store, monkeypatch):
    seen = []

    class Searching(Judge):
        def advance(self, events):
            seen.append([found.text for found in self.archive.search(["launch"], before=None, limit=5)])
            return super().advance(events)

    monkeypatch.setattr(judging, "Judge", Searching)
    monkeypatch.setattr(judging, "BATCH", 1)
    edits = [Edit(at=2.0, message_id="1", text="launch soon"), Edit(at=3.0, message_id="1", text="never mind")]
    await store.record(GENERAL, [message(1, "Ana", "launch today"), *edits])
    await store.advance(GENERAL)

    assert seen == [["launch today"], ["launch soon"], []]
