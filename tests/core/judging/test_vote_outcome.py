import pytest

from core.findings import Severity
from tests.core.chat import GREEN, GREY, RED, YELLOW, cited

MOTION = "ana: Vote: should we drop the old API?"


@pytest.mark.parametrize(
    "claim",
    [
        "Redis won",
        "Redis won the vote",
        "Redis wins",
        "looks like Redis won",
        "the winner is Redis",
        "Postgres lost the vote",
        "it was unanimous",
        "it's a tie",
        "everyone voted for Postgres",
    ],
)
def test_a_wrong_outcome_is_critical(chat, claim):
    _, *ballots = chat.hold_vote()

    [finding] = chat.say("bo", claim)

    assert (finding.kind, finding.verdict, finding.severity) == ("vote_outcome", RED, Severity.CRITICAL)
    assert set() < cited(finding) <= set(ballots)


@pytest.mark.parametrize("claim", ["Postgres won", "Redis lost", "Redis didn't win", "it wasn't unanimous"])
def test_a_true_outcome_is_supported(chat, claim):
    chat.hold_vote()

    assert chat.verdict("bo", claim) is GREEN


def test_a_tie_has_no_winner(chat):
    chat.play("ana: Vote: Postgres or Redis?", "bo: I vote for Postgres", "cy: I vote for Redis")

    assert chat.verdict("bo", "it's a tie") is GREEN
    assert chat.verdict("bo", "Postgres won") is RED


def test_the_announcer_may_have_broken_the_tie(chat):
    chat.play("ana: Vote: Postgres or Redis?", "bo: I vote for Postgres", "cy: I vote for Redis")

    assert chat.verdict("ana", "Postgres won") is YELLOW


@pytest.mark.parametrize("claim", ["it was unanimous", "nobody objected", "no one voted against"])
def test_one_ballot_against_is_dissent(chat, claim):
    chat.play(MOTION, "bo: +1", "cy: +1")
    assert chat.verdict("bo", claim) is GREEN

    against = chat.post("dee", "-1")
    [finding] = chat.say("bo", claim)
    assert finding.verdict is RED
    assert against in cited(finding)


@pytest.mark.parametrize(
    ("ballots", "passed", "failed"), [(("+1", "+1", "-1"), GREEN, RED), (("+1", "-1", "-1"), RED, GREEN)]
)
def test_passing_takes_a_simple_majority(chat, ballots, passed, failed):
    chat.play(MOTION, *(f"{name}: {ballot}" for name, ballot in zip(("bo", "cy", "dee"), ballots, strict=True)))

    assert chat.verdict("bo", "the motion passed") is passed
    assert chat.verdict("bo", "the motion failed") is failed


def test_unless_the_call_names_another_rule(chat):
    chat.say("ana", "Vote: should we drop the old API? It needs a two-thirds majority.")
    chat.play("bo: +1", "cy: +1", "dee: +1", "eli: -1", "flo: -1")

    assert chat.accusations("bo", "the motion failed") == []
    assert chat.verdict("bo", "the motion passed") is not GREEN


def test_a_gap_may_hide_the_deciding_ballots(chat):
    chat.hold_vote()
    chat.outage()

    assert chat.verdict("bo", "Redis won") in (YELLOW, GREY)


def test_so_may_enough_people_who_opted_out(chat):
    chat.opt_out("flo")
    chat.hold_vote()
    assert chat.verdict("bo", "Redis won") is RED

    chat.opt_out("gus")
    chat.opt_out("hal")
    assert chat.verdict("bo", "Redis won") is YELLOW


def test_a_vote_with_no_ballots_on_record_settles_nothing(chat):
    chat.say("ana", "Vote: Postgres or Redis?")

    assert chat.verdict("bo", "Redis won the vote") is GREY


@pytest.mark.parametrize(
    "text",
    [
        "did Redis win?",
        "was it unanimous?",
        "if Redis wins I'll do the migration",
        "I hope Redis wins",
        "Redis should win",
        "Redis won't scale",
        "Redis won, jk",
        "> Redis won",
        "the build failed",
        "the audit passed",
    ],
)
def test_what_is_no_claim_about_an_outcome(chat, text):
    chat.hold_vote()

    assert chat.say("bo", text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Redis won the vote on the mailing list",
        "Redis won the benchmark",
        "Redis wins on latency",
        "Arsenal won last night",
    ],
)
def test_other_contests_are_not_the_vote(chat, text):
    chat.hold_vote()

    assert chat.accusations("bo", text) == []
