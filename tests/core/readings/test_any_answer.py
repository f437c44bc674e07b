from random import Random

import pytest

from core.events import Message
from core.judge import Judge
from core.readings.errands import next_unread
from core.readings.grounding import reading_from
from core.readings.statement import MEETINGS, OUTCOMES, STANCES, Act, Comparison, Statement
from tests.fakes.chatter import GENERAL, NAMES, message, phrase

FOREIGN = ("¿Votamos? Postgres o Redis", "Yo voto por Redis", "Hay 3 votos para Redis", "Ana dijo 17 de marzo", "好 5")


def any_statement(random, said, earlier):
    def field():
        return random.choice([*said.text.split(), *NAMES, *STANCES, *OUTCOMES, *MEETINGS, "I", "", "a?\n> b"])

    start = random.choice((0, random.randrange(len(said.text))))
    cited = {"message_id": random.choice(earlier).id, "edited_at": None, "span": (0, 4), "value_span": (0, 2)}
    return Statement(
        act=random.choice(list(Act)),
        span=(start, len(said.text)),
        sure=random.random() < 0.8,
        options=tuple(field() for _ in range(random.randrange(3))),
        number=random.randrange(6),
        person=field(),
        subject=field(),
        value=field(),
        negated=random.random() < 0.3,
        comparison=Comparison(**cited, agrees=random.random() < 0.5),
    )


@pytest.mark.parametrize("seed", range(10))
def test_whatever_a_model_answers_findings_hold_only_real_words_and_a_replay_agrees(seed):
    random, judge, events = Random(seed), Judge(GENERAL), []
    for number in range(1, 60):
        text = random.choice(FOREIGN) if random.random() < 0.5 else phrase(random)
        events.append(message(number, random.choice(NAMES), text, at=1.7e9 + 60 * number))
        judge.advance(events[-1:])
        if briefing := next_unread(judge, 1, lambda _: True):
            said = [event for event in events if isinstance(event, Message)]
            events.append(reading_from(briefing, [any_statement(random, said[-1], said) for _ in range(6)]))
            judge.advance(events[-1:])
    replay = Judge(GENERAL)
    replay.advance(events)

    texts = {event.id: event.text for event in events if isinstance(event, Message)}
    standing = [finding for finding in judge.findings if finding.status == "done"]
    assert standing
    assert all(finding.claim in texts[finding.message_id] for finding in standing)
    assert all(item.quote in texts[item.message_id] for finding in standing for item in finding.evidence)
    assert [finding for finding in replay.findings if finding.status == "done"] == standing
