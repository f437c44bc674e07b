"""Wordings that are close to a false claim, and are none."""

import pytest

from core.events import MeetingStart, Person
from tests.core.chat import GREEN, RED, YELLOW


@pytest.mark.parametrize(
    "text",
    [
        "Postgres will get 6 votes",
        "Postgres could get 6 votes",
        "Postgres doesn't have 6 votes",
        "Postgres never got 6 votes",
        "Postgres is 5 votes short",
        "everyone gets 9 votes",
        "two thirds voted for Postgres",
        "my vote counts double so 3 votes for Redis",
        "Postgres hasn't won yet",
        "everyone loves the new coffee machine, it's unanimous",
        "or +1 +1 told",
    ],
)
def test_talk_around_a_vote_is_no_tally(chat, text):
    chat.hold_vote()

    assert chat.accusations("eli", text) == []


@pytest.mark.parametrize(
    ("ballot", "tally"),
    [
        ("bo: actually scratch that", "2 votes for Postgres"),
        ("fay: I voted for Postgres", "4 votes for Postgres"),
        ("fay: I vote for Postgress", "4 votes for Postgres"),
        ("fay: I don't mind either way", "1 abstention"),
    ],
)
def test_words_that_may_be_a_ballot_widen_the_range(chat, ballot, tally):
    chat.hold_vote()
    chat.play(ballot)

    assert chat.accusations("cy", tally) == []


def test_a_count_of_another_numbered_item_is_not_held_to_this_one(chat):
    chat.play("ana: Vote on build 12: ship or hold?", "bo: ship", "cy: ship")

    assert chat.accusations("bo", "Build 11 had 5 votes for ship") == []
    assert chat.accusations("bo", "Build 12 had 5 votes for ship")


def test_names_that_sound_alike_cannot_be_told_apart_by_ear(chat):
    chat.play("ana: Let's vote: Lisbon or Berlin?", "bo: I vote for Lisbon")
    chat.say(Person(id="u2", name="Beau"), "I vote for Berlin")

    assert chat.verdict("ana", "Bo voted for Berlin", spoken=True) is YELLOW
    assert chat.verdict("ana", "Bo voted for Berlin") is RED


def test_one_claim_of_no_mention_is_no_evidence_on_the_next(chat):
    chat.play("bo: morning", "ana: @Bo wasn't mentioned")

    assert chat.verdict("cy", "@Bo wasn't mentioned") is GREEN


def test_a_thread_under_a_meeting_notice_is_whole(chat):
    chat.happen(MeetingStart, meeting="call", title="Huddle", message_id="notice", heard=True)
    chat.hold_vote(thread="notice")

    assert chat.verdict("bo", "6 votes for Postgres", thread="notice") is RED


@pytest.mark.parametrize("change", ["I'm with Bo now", "Redis -> Postgres", "fine, I give in", "can I change?"])
def test_a_voter_who_may_have_come_round_widens_the_range(chat, change):
    chat.hold_vote()
    chat.say("eli", change)

    assert chat.verdict("bo", "4 votes for Postgres") is YELLOW


@pytest.mark.parametrize(
    ("said", "verdict"), [("the deploy failed", YELLOW), ("it failed", YELLOW), ("the deploy vote failed", RED)]
)
def test_what_was_voted_for_can_itself_fail(chat, said, verdict):
    chat.play("ana: Vote: deploy today?", "bo: +1", "cy: +1", "dee: +1")

    assert chat.verdict("bo", said) is verdict


def test_not_to_have_voted_yet_may_be_about_the_next_vote(chat):
    chat.hold_vote()
    assert chat.verdict("ana", "Bo hasn't voted yet") is RED
    chat.say("ana", "Voting is closed.")

    assert chat.verdict("ana", "Bo hasn't voted yet") is YELLOW


def test_ballots_before_the_first_that_is_read_are_possible_ones(chat):
    chat.play("ana: mascot vote, open til friday: otter or heron", "bo: otter", "cy: otter obviously", "dee: heron")
    chat.say("eli", "my vote is otter")

    assert chat.verdict("eli", "3 votes for otter") in (GREEN, YELLOW)
    assert chat.verdict("eli", "9 votes for otter") is RED


@pytest.mark.parametrize("remark", ["Redis yuck", "ugh, Redis", "Redis tomorrow", "Redis it is", "Redis again"])
def test_a_remark_on_an_option_supports_no_claim_of_a_ballot(chat, remark):
    chat.hold_vote()
    chat.say("fay", remark)

    assert chat.verdict("ana", "Fay voted for Redis") is not GREEN


@pytest.mark.parametrize("claim", ["Bo joined Cy in voting for Postgres", "Postgres and Redis are tied at 4"])
def test_every_part_of_a_claim_is_checked(chat, claim):
    chat.play("ana: Vote: Postgres or Redis?", "bo: I vote for Postgres", "cy: I vote for Redis")

    assert chat.accusations("ana", claim)
