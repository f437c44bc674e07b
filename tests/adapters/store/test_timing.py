"""A verdict follows from the log alone: not from the order of arrival, batches, restarts or the kind of store."""

from functools import cache
from operator import attrgetter
from random import Random

from core.events import (
    Amendment,
    Edit,
    Join,
    Leave,
    MeetingEnd,
    MeetingStart,
    Message,
    OptOut,
    Poll,
    PollVote,
    Reaction,
    Strike,
)
from core.findings import Status, Verdict
from core.judge import Judge
from core.record.summarise import summarise
from tests.fakes.chatter import GENERAL, NAMES, batches, chatter, message, person

LENGTH = 2000
MORE_PHRASES = (
    "+1",
    "-1",
    "Redis",
    "Vote: Lisbon or Osaka?",
    "I vote for Osaka",
    "Vote count: 2 votes for Osaka",
    "Voting is closed",
    "Postgres won the vote",
    "{name} didn't vote",
    "{name} was not at the meeting",
    "{name} was at the standup",
    "@{name} can you check the logs?",
    "{name} never replied",
    "Decided: we use Postgres for the cache",
    "We decided to use Redis for the cache",
    '{name} said "lunch anyone"',
    "I'll write the release notes by Friday",
    "done with the release notes",
    "How about we move the cache to Valkey?",
    "Agreed",
    "yes",
    "UNVOTE",
    "Moved the launch to March 17",
    "{name} said the launch is on March 2",
    "Standup time! Who's here?",
    "here",
    "Can I deploy the cache to production?",
    "approved",
    "It was unanimous",
)


def other_events(random, among):
    """What `chatter` lacks, such as newcomers, calls, opt-outs, strikes, and changes to messages from long before."""
    spoken = [event for event in among if isinstance(event, Message)]
    for number, before in enumerate(spoken):
        at, roll, name = before.at + 1, random.random() * 2, random.choice([*NAMES, f"Guest{number // 150}"])
        old, who = random.choice(spoken[max(0, number - 300) : number + 1]), person(name)
        if roll < 0.25:
            text = random.choice(MORE_PHRASES).format(name=random.choice([*NAMES, f"Guest{number // 140}"]))
            yield message(f"more{number}", name, text, at=at, thread=old.thread or old.id if roll < 0.04 else None)
        elif roll < 0.27:
            yield Reaction(at=at, message_id=old.id, person=who, emoji=random.choice(["+1", "one"]))
        elif roll < 0.275:
            yield Strike(at=at, message_id=old.id, author_id=old.sender.id, person=who)
        elif roll < 0.28:
            yield from (OptOut(at=at, person=who), OptOut(at=at + 2, person=who, out=False))
        elif roll < 0.29:
            call = f"call{number}"
            yield MeetingStart(at=at, meeting=call, title="Standup")
            yield from (Join(at=at + 1, person=who, meeting=call), Leave(at=at + 2, person=who, meeting=call))
            yield MeetingEnd(at=at + 3, meeting=call)
        elif roll < 0.3:
            item, action = random.choice(("decision", "task")), random.choice(("record", "confirm", "remove", "done"))
            yield Amendment(at=at, message_id=old.id, person=who, item=item, action=action)
        elif roll < 0.305:
            yield message(f"poll{number}", name, "Offsite?", at=at, poll=Poll(options=("Lisbon", "Osaka")))
            yield PollVote(at=at + 1, message_id=f"poll{number}", person=who, option=number % 2)
            yield message(f"count{number}", name, "1 vote for Osaka", at=at + 2)
        elif roll < 0.31:
            yield message(f"reply{number}", name, "no, not yet", at=at, reply_to=old.id)
        elif roll < 0.315:
            yield Edit(at=at, message_id=old.id, text=random.choice(MORE_PHRASES).format(name=name))


@cache
def history(seed):
    random = Random(seed)
    events = sorted(set(chatter(random, LENGTH, filler=0.7)), key=attrgetter("at"))
    events = sorted([*events, *other_events(random, events)], key=attrgetter("at"))
    # Only one event with a key is kept, whichever comes first.
    events = list({event.key: event for event in events}.values())
    judge = Judge(GENERAL)
    judge.advance(events)
    return events, judge


def delivered(random, events):
    """Some a little late, some by hundreds of messages, and some twice."""

    def delay():
        roll = random.random()
        return random.uniform(100, 600) if roll < 0.004 else random.uniform(0, 10) if roll < 0.05 else 0

    arrivals = [(place + delay(), event) for place, event in enumerate(events)]
    arrivals += [(place + delay(), event) for place, event in random.sample(arrivals, len(events) // 20)]
    return [event for _, event in sorted(arrivals, key=lambda arrival: arrival[0])]


def verdicts(findings):
    standing = (f for f in findings if f.status is not Status.WITHDRAWN)
    return {(f.message_id, f.span, f.explanation, f.evidence, f.kind, f.verdict) for f in standing}


def acts(judge):
    return {turn.id: turn.acts for turn in judge.record.turns()} | {"lists": summarise(judge.record)}


def test_the_history_has_claims_of_every_kind_and_verdict():
    *_, kinds, found = zip(*verdicts(history(0)[1].findings), strict=True)

    assert min(map(found.count, Verdict)) > 5
    assert set(kinds) >= {
        "mention",
        "presence",
        "response",
        "vote_count",
        "vote_target",
        "vote_outcome",
        "decision",
        "quote",
    }


def test_in_memory():
    (events, expected), random, judge = history(0), Random(0), Judge(GENERAL)

    for batch in batches(random, delivered(random, events), 4):
        judge.advance(batch)

    assert acts(judge) == acts(expected)
    assert verdicts(judge.findings) == verdicts(expected.findings)


async def test_in_a_store_that_is_restarted(reopened):
    (events, expected), random = history(0), Random(100)
    waiting = list(batches(random, delivered(random, events), 60))

    while waiting:
        async with reopened() as store:
            for _ in range(min(len(waiting), random.randint(1, 40))):
                await store.record(GENERAL, waiting.pop(0))
                if random.random() < 0.8:
                    await store.advance(GENERAL)

    async with reopened() as store:
        assert await store.consult(GENERAL, acts) == acts(expected)
        assert verdicts(await store.findings(GENERAL)) == verdicts(expected.findings)
