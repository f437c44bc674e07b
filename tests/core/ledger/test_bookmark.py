from random import Random

import pytest

from core.events import Deletion, Edit, Reaction, Strike
from core.ledger.ledger import Ledger
from core.ledger.people import People
from core.ledger.view import View
from core.ledger.votes import reading
from tests.fakes.chatter import message, person

NAMES = ("Ana", "Bo", "Cy", "Dee", "Ana Lee", "Redis")
PHRASES = (
    "Let's vote: Postgres or Redis?",
    "Proposal: we ship on Friday. Please vote +1 or -1",
    "I vote for Postgres",
    "I vote for Redis",
    "I vote for Kafka",
    "changing my vote to Postgres",
    "same as Ana",
    "Dee is +1",
    "next up https://example.com/pull/12",
    "+1",
    "-1",
    "yes",
    "tea or coffee?",
    "vote closed",
)
WINDOW, INFORMAL = 120, 10


def happenings(random, length):
    """Bursts of voting between quiet stretches, with late arrivals and changes that reach far back."""
    for number in range(1, length):
        who, target, roll = random.choice(NAMES[: 3 + number // 90]), str(random.randint(1, number)), random.random()
        at, text = 10.0 * number, random.choice(PHRASES) if number % 110 < 25 else "noted"
        if roll < 0.9:
            late = random.uniform(0, 600) if roll < 0.02 else 0
            yield message(number, who, text, at=at - late, thread=target if roll > 0.85 else None)
        else:
            yield random.choice(
                [
                    Edit(at=at, message_id=target, text=random.choice(PHRASES)),
                    Deletion(at=at, message_id=target),
                    Reaction(at=at, message_id=target, person=person(who), emoji="+1"),
                    Strike(at=at, message_id=target, author_id=who.lower(), person=person(who)),
                ]
            )


def votes_in(ledger, now, look_back):
    view = View(ledger, window=WINDOW)
    votes = reading.read_votes(
        view, People(view), now=now, informal_from=len(view.history) - INFORMAL, since=now - look_back
    )
    return [
        (
            (
                vote.call.id,
                vote.origin,
                vote.subject,
                vote.ticket,
                vote.latest.id,
                vote.closed_by and vote.closed_by.id,
            ),
            [option.label for option in vote.options],
            [(b.voter, b.option and b.option.label, b.said.id, b.doubt, b.mark) for b in vote.ballots],
        )
        for vote in votes
    ]


@pytest.mark.parametrize("look_back", [900, 10**6])
@pytest.mark.parametrize("seed", range(3))
def test_reading_on_from_a_bookmark_gives_what_reading_afresh_does(seed, look_back):
    marked, fresh = Ledger(), Ledger()
    for number, event in enumerate(happenings(Random(seed), 330)):
        marked.add(event)
        fresh.add(event)
        if number % 3 == 0:
            fresh.bookmarks.clear()
            assert votes_in(marked, 10.0 * number, look_back) == votes_in(fresh, 10.0 * number, look_back)


def test_what_lies_before_the_bookmark_is_not_read_again(monkeypatch):
    lines = ["Vote: Postgres or Redis?", "I vote for Redis", *["noted"] * 50]
    ledger = Ledger(message(number, NAMES[number % 3], text) for number, text in enumerate(lines))
    before = votes_in(ledger, 60, 10**6)
    monkeypatch.setattr(reading, "take_procedure", None)

    assert votes_in(ledger, 60, 10**6) == before != []
