import ast
import re
from pathlib import Path
from random import Random

import pytest

from core.readers import rules
from core.record.summarise import summarise
from tests.fakes.chatter import phrase

ODDITIES = (
    *("", " ", "\n\n", "\0", "?", "...", "?!:;,", "@", "@@", "#", "$", "%", "+", "-", "+-+", ":", "::", ">", "> >"),
    *("👍", "👨‍👩‍👧", "1️⃣", ":+1:", "\u202eצבעתי בעד", "صوتت ٣", "三票", "İß", "e\u0301\u200b", "\ud83d"),
    *("9" * 30, "9" * 5000, "1e999", "-0", "²", "½", "1/0", "0/0", "1,2,3", "1.2.3.4", "$1e9k", "0-0", "+∞", "①"),
    *("February 30", "2026-13-45", "0000-00-00", "9999-12-31", "31/31/31", "the 0th", "the 99th", "25:61", "13pm"),
    *("in 99999999999 days", "99999999999 weeks ago", "half past", "Feb 29 2027"),
    *('"', "'", "“", "`", "```", "~~", "(", ")", "[", "http://"),
)
GLUE = (
    *("Ana", "Bo", "@Bo", "@here", "Bo's", "I", "we", "me", "nobody", "Postgres", "Redis", "launch", "standup"),
    *("for", "to", "on", "the", "of", "and", "or", "not", "never", "wasn't", "is", "if", "3", "two", "+1", "March"),
)
FRAMES = (
    "{}",
    "{} votes for Postgres",
    "Vote: {} or {}?",
    "I vote for {}",
    "the vote is {}-{}",
    "Decided: the launch is on {}",
    "we agreed the launch is on {}",
    "reminder: the cap is ${}",
    "Bo said {}",
    "{} wasn't mentioned {}",
    "Bo missed standup {}",
    "Bo never replied {}",
)
RULES = Path(rules.__file__).parent
# Every word that the rules name. Sorted, so that a seed means the same words in every process.
TRIGGERS = sorted(
    {
        word
        for path in RULES.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and not node.value[:1].isupper()
        for word in re.findall("[a-z]+", node.value)
    }
)


def assert_holds_together(chat):
    texts = {event.id: event.text for event in chat.events}
    summary = summarise(chat.judge.record)
    assert all(each.claim == texts[each.message_id][slice(*each.span)] for each in chat.judge.findings)
    assert summary.messages == len(texts)
    assert all(each.source.message_id in texts for each in (*summary.decisions, *summary.actions))


@pytest.mark.parametrize("frame", FRAMES)
def test_odd_text_in_the_place_of_a_value_is_read_without_error(chat, frame):
    for oddity in ODDITIES:
        if len(chat.events) % 20 == 0:
            chat.play("ana: Decided: the launch is on March 10", "ana: Vote: Postgres or Redis?")
            chat.play("bo: I vote for Postgres", "ana: 3 votes for Postgres")
        chat.say("cy", frame.replace("{}", oddity))

    assert_holds_together(chat)


@pytest.mark.parametrize("seed", range(8))
def test_so_are_shuffled_trigger_words_and_names(chat, seed):
    random = Random(seed)
    for _ in range(120):
        words = [random.choice(random.choice((TRIGGERS, GLUE, GLUE, ODDITIES))) for _ in range(random.randint(1, 9))]
        if random.random() < 0.3:
            words = phrase(random).split() + words[: random.randrange(2)]
        if random.random() < 0.3:
            random.shuffle(words)
        thread = random.choice((None, None, None, "m0", chat.last))
        chat.say(random.choice(("ana", "bo", "cy")), " ".join(words), thread=thread, spoken=random.random() < 0.2)

    assert_holds_together(chat)
