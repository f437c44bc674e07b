import pytest

from core.events import Person
from core.findings import Severity
from tests.core.chat import GREEN, GREY, RED, YELLOW, cited


@pytest.mark.parametrize(
    ("speaker", "claim"),
    [
        ("ana", "Bo voted for Redis"),
        ("ana", "@Bo voted Redis"),
        ("ana", "pretty sure bo voted for redis"),
        ("ana", "Bo's vote was for Redis"),
        ("ana", "Bo didn't vote"),
        ("ana", "Bo hasn't voted yet"),
        ("ana", "Bo didn't vote for Postgres"),
        ("ana", "Bo abstained"),
        ("bo", "I never voted for Postgres"),
    ],
)
def test_a_wrong_ballot_is_an_error_that_cites_the_real_one(chat, speaker, claim):
    _, ballot, *_ = chat.hold_vote()

    [finding] = chat.say(speaker, claim)

    assert (finding.kind, finding.verdict, finding.severity) == ("vote_target", RED, Severity.ERROR)
    assert [(item.message_id, item.sender, item.role) for item in finding.evidence] == [(ballot, "Bo", "ballot")]


@pytest.mark.parametrize(
    "claim", ["Bo voted for Postgres", "Eli voted for Redis", "Bo didn't vote for Redis", "Ana didn't vote"]
)
def test_a_true_account_of_a_ballot_is_supported(chat, claim):
    chat.hold_vote()

    assert chat.verdict("cy", claim) is GREEN


def test_yes_and_no_ballots(chat):
    _, no, _ = chat.play("ana: Vote: should we drop the old API?", "bo: -1", "cy: +1")

    assert chat.verdict("ana", "Cy voted yes") is GREEN
    assert chat.verdict("ana", "Cy voted against") is RED
    [denial] = chat.say("bo", "I never voted no")
    assert (denial.verdict, cited(denial)) == (RED, {no})


def test_each_of_several_people_must_have_voted_so(chat):
    *_, for_redis = chat.hold_vote()

    assert chat.accusations("ana", "Bo and Cy voted for Postgres") == []
    [finding] = chat.accusations("ana", "Bo and Eli voted for Postgres")
    assert for_redis in cited(finding)


def test_a_ballot_that_was_later_changed_was_still_cast(chat):
    chat.hold_vote()
    chat.say("bo", "changing my vote to Redis")

    assert chat.verdict("ana", "Bo voted for Redis") is GREEN
    assert chat.accusations("ana", "Bo originally voted for Postgres") == []


def test_a_gap_may_hide_the_ballot(chat):
    chat.hold_vote()
    chat.outage()

    assert chat.verdict("cy", "Ana voted for Redis") in (YELLOW, GREY)


def test_so_may_the_voters_opting_out(chat):
    chat.say("flo", "morning")
    chat.opt_out("flo")
    chat.hold_vote()

    assert chat.verdict("cy", "Flo voted for Redis") in (YELLOW, GREY)


def test_a_conditional_ballot_leaves_it_disputed(chat):
    chat.play("ana: Vote: should we merge the parser?", "cy: +1", "bo: +1 if it has tests")

    assert chat.verdict("ana", "Bo didn't vote") is YELLOW


def test_without_a_vote_it_is_unverifiable(chat):
    chat.say("bo", "morning")

    assert chat.verdict("ana", "Bo voted for Redis") is GREY


def test_a_ballot_cast_elsewhere_is_unverifiable(chat):
    chat.hold_vote()

    assert chat.verdict("ana", "Bo voted for Redis on the mailing list") is GREY


def test_a_name_that_fits_two_voters_is_contradicted_only_if_false_of_both(chat):
    chat.say("ana", "Vote: Postgres, Redis or Kafka?")
    chat.say(Person(id="u1", name="Sam Lee"), "I vote for Postgres")
    chat.say(Person(id="u2", name="Sam Roy"), "I vote for Redis")

    assert chat.verdict("ana", "Sam voted for Redis") is YELLOW
    assert chat.verdict("ana", "Sam Lee voted for Redis") is RED
    assert chat.verdict("ana", "Sam voted for Kafka") is RED


def test_a_voter_is_known_by_an_alias(chat):
    chat.say("ana", "Vote: Postgres or Redis?")
    chat.say(Person(id="u1", name="Katarzyna", aliases=("kasia",)), "I vote for Postgres")

    assert chat.verdict("ana", "Kasia voted for Redis") is RED


@pytest.mark.parametrize(
    "text",
    [
        "did Bo vote for Redis?",
        "Bo voted for Redis?",
        "if Bo voted for Redis it's a tie",
        "Bo should vote for Redis",
        "Bo might have voted for Redis",
        "I wish Bo had voted for Redis",
        "Bo voted for Redis, just kidding",
        "> Bo voted for Redis",
        "`Bo didn't vote`",
    ],
)
def test_what_is_no_claim_about_a_ballot(chat, text):
    chat.hold_vote()

    assert chat.say("ana", text) == []
