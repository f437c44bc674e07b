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


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("ana: we have 12 open bugs", "bo: we have 7 open bugs"),
        ("ana: the decorator is `@Bo`", "bo: nobody tagged me"),
        ("ana: Cy says the importer is ready", "ana: I never said the importer was ready"),
        ("ana: Cy thinks the report is due on Friday", "bo: Ana said the report is due on Tuesday"),
        ("ana: I'll be a reviewer", "ana: I never said I'd be the only reviewer"),
        ("ana: apparently the offsite moved to March 10", "bo: we agreed the offsite is on March 17"),
    ],
)
def test_what_only_resembles_evidence_accuses_nobody(chat, earlier, later):
    chat.play("bo: morning", "cy: morning", earlier)

    assert chat.accusations(*later.split(": ", 1)) == []


def test_names_that_sound_alike_cannot_be_told_apart_by_ear(chat):
    chat.play("ana: Let's vote: Lisbon or Berlin?", "bo: I vote for Lisbon")
    chat.say(Person(id="u2", name="Beau"), "I vote for Berlin")

    assert chat.verdict("ana", "Bo voted for Berlin", spoken=True) is YELLOW
    assert chat.verdict("ana", "Bo voted for Berlin") is RED


def test_one_claim_of_no_mention_is_no_evidence_on_the_next(chat):
    chat.play("bo: morning", "ana: @Bo wasn't mentioned")

    assert chat.verdict("cy", "@Bo wasn't mentioned") is GREEN


@pytest.mark.parametrize("between", [100, 1400])
@pytest.mark.parametrize(
    ("decision", "claim"),
    [
        ("the launch is on March 10", "the launch is on March 17"),
        ("the budget cap is $40k", "the budget cap is $60k"),
        ("Ana owns the migration", "Bo owns the migration"),
    ],
)
def test_a_decision_is_found_however_much_was_said_since(chat, decision, claim, between):
    chat.say("ana", f"Decided: {decision}")
    chat.idle(between)

    assert chat.verdict("bo", f"we agreed {claim}") is RED


def test_a_thread_under_a_meeting_notice_is_whole(chat):
    chat.happen(MeetingStart, meeting="call", title="Huddle", message_id="notice", heard=True)
    chat.hold_vote(thread="notice")

    assert chat.verdict("bo", "6 votes for Postgres", thread="notice") is RED


@pytest.mark.parametrize(
    ("decision", "change", "claim"),
    [
        ("we launch on March 10", "ana: Make it the 17th", "we launch on March 17"),
        ("we launch on March 10", "cy: QA needs more time, so one week later", "we launch on March 17"),
        ("the budget is $40k", "ana: Finance gave us another 10k", "the budget is $50k"),
        ("Bo owns the migration", "bo: handing over to Cy", "Cy owns the migration"),
    ],
)
def test_a_change_that_names_no_subject_still_holds_a_red_back(chat, decision, change, claim):
    chat.play("bo: morning", "cy: morning", f"ana: Decided: {decision}")
    assert chat.accusations("dee", f"Reminder: {claim}")

    chat.play(change)

    assert chat.accusations("eli", f"Reminder: {claim}") == []


@pytest.mark.parametrize(
    "claim", ["the budget is under $50k", "the budget is $10k per quarter", "the budget is $48k with VAT"]
)
def test_a_value_that_can_stand_beside_the_decided_one_is_not_contradicted(chat, claim):
    chat.say("ana", "Decided: the budget is $40k")

    assert chat.accusations("bo", f"Reminder: {claim}") == []


@pytest.mark.parametrize("change", ["I'm with Bo now", "Redis -> Postgres", "fine, I give in", "can I change?"])
def test_a_voter_who_may_have_come_round_widens_the_range(chat, change):
    chat.hold_vote()
    chat.say("eli", change)

    assert chat.verdict("bo", "4 votes for Postgres") is YELLOW
