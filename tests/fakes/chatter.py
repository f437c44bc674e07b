"""Events for tests: the demo's, and seeded conversations as a careless platform would deliver them."""

from core.demo import DEMO_CONVERSATION
from core.events import Channel, Deletion, Edit, Gap, Join, Message, Person, Reaction

GENERAL = Channel(platform="chat", workspace="team", id="general", name="general")
OTHER = Channel(platform="chat", workspace="team", id="other", name="other")

NAMES = ("Ana", "Bo", "Cy", "Dee")
PHRASES = (
    "Let's vote: Postgres or Redis?",
    "I vote for {option}",
    "I vote for {option}",
    "changing my vote to {option}",
    "{count} votes for {option}",
    "{name} voted for {option}",
    "@{name} can you review the migration?",
    "@{name} wasn't mentioned",
    "{name} never replied",
    "Agreed: the launch is on March {count}",
    "we agreed the launch is on March {count}",
    "shipping the café's naïve cache today",
    "lunch anyone",
)


def person(name, *, bot=False):
    return Person(id=name.lower(), name=name, bot=bot)


def message(number, sender, text, *, at=None, **fields):
    return Message(id=str(number), at=float(number) if at is None else at, sender=person(sender), text=text, **fields)


def demo_messages(start=0.0):
    return [message(n, sender, text, at=start + n) for n, (sender, text) in enumerate(DEMO_CONVERSATION, 1)]


def phrase(random):
    option = random.choice(("Postgres", "Redis"))
    return random.choice(PHRASES).format(option=option, count=random.randint(1, 4), name=random.choice(NAMES))


def chatter(random, length, *, filler=0.0):
    """Events with duplicates, edits, deletions and late arrivals. `filler` is the share of idle talk."""
    events, spoken = [], []
    for number in range(1, length + 1):
        at, who, roll = 1_700_000_000.0 + number * 10, random.choice(NAMES), random.random()
        target = random.choice(spoken[-15:]) if spoken else None
        if random.random() < filler:
            events.append(message(number, who, "noted", at=at))
        elif target is None or roll < 0.7:
            thread = (target.thread or target.id) if target and roll < 0.1 else None
            spoken.append(message(number, who, phrase(random), at=at, thread=thread))
            events.append(spoken[-1])
        elif roll < 0.8:
            events.append(Edit(at=at, message_id=target.id, text=phrase(random)))
        elif roll < 0.86:
            events.append(Deletion(at=at, message_id=target.id))
        elif roll < 0.97:
            events.append(Reaction(at=at, message_id=target.id, person=person(who), emoji="+1", added=roll < 0.94))
        else:
            events.append(Gap(at=at, until=at + 1, reason="test") if roll < 0.98 else Join(at=at, person=person(who)))
    arrivals = [(place + (random.uniform(0, 12) if random.random() < 0.2 else 0), e) for place, e in enumerate(events)]
    arrivals += [(place + random.uniform(0, 20), event) for place, event in arrivals if random.random() < 0.15]
    return [event for _, event in sorted(arrivals, key=lambda arrival: arrival[0])]


def batches(random, events, largest):
    start = 0
    while start < len(events):
        size = random.randint(1, largest)
        yield events[start : start + size]
        start += size
