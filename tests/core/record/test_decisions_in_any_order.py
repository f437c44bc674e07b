"""The lists and verdicts are a function of the log, on the classifier's examples and on scraps of them."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from core.events import END_OF_TIME, NO_TIME, Message
from core.judge import Judge
from core.record.decisions import list_decisions
from core.record.tasks import list_actions
from tests.core.chat import MONDAY_MORNING
from tests.fakes.chatter import GENERAL, person

EXAMPLES = Path(__file__).parents[3] / "training" / "examples"
CONVERSATIONS = [
    [line.split("|", 3) for line in block.splitlines()[1:] if line]
    for name in ("software.txt", "backend.txt")
    for block in (EXAMPLES / name).read_text(encoding="utf-8").split("## ")[1:]
]


def outcome(batches):
    judge = Judge(GENERAL)
    for batch in batches:
        judge.advance(batch)
    standing = [(each.message_id, each.verdict, each.evidence) for each in judge.findings if not each.withdrawal]
    lists = [listed(judge.record, NO_TIME, END_OF_TIME) for listed in (list_decisions, list_actions)]
    return [each for each in standing if each[1]], lists


def messages(chance):
    lines = [line for conversation in chance.sample(CONVERSATIONS, 2) for line in conversation]
    return [
        Message(id=f"m{at}", at=MONDAY_MORNING + 60 * at, sender=person(sender), text=text)
        for at, (_, sender, _, text) in enumerate(lines)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_arrival_changes_nothing(seed):
    chance = random.Random(seed)
    said = messages(chance)

    assert outcome([each] for each in chance.sample(said, len(said))) == outcome([said])


@pytest.mark.parametrize("seed", range(4))
def test_whatever_is_listed_is_in_words_that_were_said(seed):
    chance = random.Random(seed)
    openings = [
        "Decided:",
        "we agreed",
        "#action",
        "I'll",
        "I never said",
        "ok",
        "Decisions:\n-",
        "moved",
        "$0",
        "",
        "",
    ]
    said = []
    for message in messages(chance):
        words = message.text.split()
        start = chance.randrange(len(words))
        scrap = " ".join([chance.choice(openings), *words[start : start + chance.randrange(9)]])
        said.append(replace(message, text=scrap))

    _, lists = outcome([said])

    everything = " ".join(" ".join(each.text for each in said).split())
    assert lists[0]
    assert all(item.text and item.text in everything for items in lists for item in items)
