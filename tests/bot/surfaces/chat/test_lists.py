"""How decisions and action items read in lists, minutes and the digest."""

import re

import pytest

from core.chat.items import words_of
from core.chat.plain import plain_text
from core.findings import Evidence
from core.summary import ActionSummary, DecisionSummary
from core.text.periods import DAY, WEEK

SAID = Evidence(message_id="1", sender="Ana", quote="")


@pytest.mark.parametrize(
    ("said", "due", "shown"),
    [
        ("@Bo can you write the guide by Friday?", "by Friday", "write the guide"),
        ("I'll send the forecast tomorrow.", "tomorrow", "send the forecast"),
        ("@Bo to book the room", "", "book the room"),
        ("Bo: book the room", "", "book the room"),
        ("Bo and Cy to book the room", "", "Bo and Cy to book the room"),
        ("I'll call legal next Monday", "next Monday", "call legal next Monday"),
        ("I'll ship it by 5pm Friday", "by 5pm Friday", "ship it by 5pm Friday"),
        ("tomorrow I'll call legal", "tomorrow", "tomorrow I'll call legal"),
        ("tonight's deploy is mine", "", "tonight's deploy is mine"),
    ],
)
def test_a_task_loses_only_the_words_that_suited_the_moment(said, due, shown):
    task = ActionSummary(text=said, source=SAID, owner="Bo", due=due, due_date="2027-01-08" if due else None)

    assert words_of(task) == shown


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("How about May 26?", "May 26"),
        ("I propose that we do not refund", "we do not refund"),
        ("why don't we skip the beta?", "why don't we skip the beta?"),
    ],
)
def test_an_accepted_proposal_reads_as_a_decision(said, shown):
    assert words_of(DecisionSummary(text=said, source=SAID, proposal=SAID)) == shown


async def test_a_proposal_is_credited_to_whoever_made_it(room):
    await room.say("Ana", "when do we want to open the beta?")
    await room.say("Bo", "how about January 14?")
    await room.say("Ana", "Agreed")

    listed = plain_text(await room.command("Cy", "decisions"))
    minutes = plain_text(await room.command("Cy", "minutes"))

    assert '1. January 14 (proposed by Bo; settled with "Agreed", 20' in listed
    assert '• January 14 (proposed by Bo; settled with "Agreed")\n↳ In answer to "when do we want' in minutes
    assert "No meeting here has that in its title" in plain_text(await room.command("Cy", "minutes retro"))


async def test_late_tasks_are_marked_and_can_be_listed_alone(room):
    await room.say("Bo", "I'll write the guide by tomorrow", ago=WEEK)
    await room.say("Cy", "I'll renew the certificates")

    late = plain_text(await room.command("Ana", "actions overdue"))

    assert re.search(r"1\. Overdue: Bo: write the guide – due \w{3} \d+ \w{3} \(", late)
    assert "certificates" not in late
    assert 'about "fonts": none found' in plain_text(await room.command("Ana", "actions fonts"))


async def test_a_digest_can_be_seen_now_without_changing_the_one_that_is_due(room):
    await room.say("Bo", "Decided: the picnic is on May 6", ago=2 * DAY)
    assert "• the picnic is on May 6 (Bo)" in plain_text(await room.command("Ana", "digest now"))
    assert "You get no digest" in plain_text(await room.command("Ana", "digest"))

    await room.command("Ana", "digest daily")
    await room.say("Bo", "Decided: the budget is $5,000")
    first, second = [plain_text(await room.command("Ana", "digest now")) for _ in range(2)]

    assert first == second
    assert ("budget" in first, "picnic" in first) == (True, False)


async def test_thanks_is_not_taken_for_a_question(room):
    await room.say("Bo", "thanks for the cake")

    assert plain_text(await room.command("Ana", "ask thanks!")).startswith("Ask me, for example")


async def test_a_correction_about_one_ballot_quotes_it(room):
    await room.say("Ana", "Vote: Postgres or Redis?")
    await room.say("Bo", "I vote for Redis")

    assert ': "I vote for Redis"' in plain_text(await room.command("Ana", "check Bo voted for Postgres"))
