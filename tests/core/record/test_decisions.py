import pytest

from core.events import END_OF_TIME, NO_TIME, Amendment
from core.record.decisions import list_decisions
from core.record.summarise import summarise
from tests.core.chat import DAY, GREEN, RED
from tests.fakes.chatter import person


def decisions(chat, since=NO_TIME, until=END_OF_TIME):
    return list_decisions(chat.judge.record, since, until)


def amend(chat, message_id, action, **fields):
    return chat.happen(Amendment, message_id=message_id, person=person("Mod"), item="decision", action=action, **fields)


@pytest.mark.parametrize(
    ("said", "text"),
    [
        ("Decided: we launch on March 10", "we launch on March 10"),
        ("**Decision:** hire two engineers.", "hire two engineers"),
        ("RESOLVED: use Docker for the test suite", "use Docker for the test suite"),
        ("Resolved that the dues stay as they are", "the dues stay as they are"),
        ("#agreed drop support for Python 3.8", "drop support for Python 3.8"),
        ("Great, decided: checkout launches March 12.", "checkout launches March 12"),
        ("Settled then, the next release is 3.0.", "the next release is 3.0"),
        ("We decided to repaint the office.", "We decided to repaint the office"),
        ("We've agreed that reviews need two approvals", "We've agreed that reviews need two approvals"),
        ("OK, we're going with SQS for notifications.", "OK, we're going with SQS for notifications"),
        ("from now on every PR needs two reviewers", "from now on every PR needs two reviewers"),
        ("ok let's just go with SQS then", "ok let's just go with SQS then"),
        ("Um, so we're gonna go with, uh, pushbuttons", "Um, so we're gonna go with, uh, pushbuttons"),
    ],
)
def test_a_declared_decision_is_listed_in_its_own_words(chat, said, text):
    source = chat.post("ana", said)

    [decision] = decisions(chat)

    assert (decision.text, decision.sure, decision.source.message_id) == (text, True, source)


@pytest.mark.parametrize(
    "said",
    [
        "no more friday deploys",
        "ok we're keeping raw logs for 90 days and that's final",
    ],
)
def test_what_the_classifier_alone_finds_is_unconfirmed(chat, said):
    chat.say("ana", said)

    assert [(decision.text, decision.sure) for decision in decisions(chat)] == [(said, False)]


@pytest.mark.parametrize(
    "text",
    [
        "I heard they decided the offsite is on March 10",
        "Bo said we agreed the offsite is on March 10",
        "have we decided the offsite is on March 10?",
        "I propose we hold the offsite on March 10",
        "we haven't decided whether the offsite is on March 10",
        "if we go with Postgres we need a DBA",
        "> Decided: the offsite is on March 10",
        "```\nDecided: the offsite is on March 10\n```",
        "Decided: we all quit and move to Mars, just kidding",
        "Resolved: disk full on web-3",
        "I'm putting up the sign we agreed on",
    ],
)
def test_hearsay_questions_and_proposals_are_not_listed(chat, text):
    chat.play("bo: morning", f"ana: {text}")

    assert decisions(chat) == ()


def test_each_line_under_a_heading_is_a_decision(chat):
    chat.say("ana", "Decisions:\n- launch on March 10\n- drop the import wizard\nThanks, everyone who came!")

    assert [(each.text, each.part) for each in decisions(chat)] == [
        ("launch on March 10", 0),
        ("drop the import wizard", 1),
    ]


def test_a_decision_is_shown_with_the_question_that_it_answered(chat):
    question, *_ = chat.play("bo: kafka or sqs for the event bus?", "cy: lunch is here", "ana: ok fine, sqs it is")

    [decision] = decisions(chat)

    assert (decision.question.message_id, decision.value, decision.sure) == (question, "sqs", True)


def test_but_not_with_an_unrelated_one(chat):
    chat.play("bo: Should we repaint the office?", "ana: Decided: we launch on March 10")

    assert [decision.question for decision in decisions(chat)] == [None]


@pytest.mark.parametrize(
    ("answers", "sure"),
    [(["bo: Agreed"], True), (["bo: sounds good"], False), (["bo: works for me", "cy: +1"], True)],
)
def test_an_accepted_proposal_is_a_decision_in_the_proposal_s_words(chat, answers, sure):
    proposal, *_ = chat.play("ana: How about we freeze the code on May 26?", *answers)

    [decision] = decisions(chat)

    assert (decision.text, decision.sure) == ("How about we freeze the code on May 26?", sure)
    assert (decision.proposal.message_id, decision.source.message_id, decision.earlier) == (proposal, chat.last, ())


@pytest.mark.parametrize("answer", ["bo: agreed, but not that week", "bo: no", "ana: agreed", "bo: ok but why?"])
def test_a_proposal_that_nobody_else_plainly_accepts_is_none(chat, answer):
    chat.play("ana: How about we freeze the code on May 26?", answer)

    assert decisions(chat) == ()


@pytest.mark.parametrize(("ballots", "texts"), [("aye aye no", ["raise the dues to $50"]), ("no no aye", [])])
def test_a_motion_is_a_decision_only_if_its_ballots_passed_it(chat, ballots, texts):
    chat.say("ana", "Motion: raise the dues to $50")
    chat.play(*(f"{name}: {ballot}" for name, ballot in zip(("bo", "cy", "dee"), ballots.split(), strict=True)))
    chat.say("ana", "The motion carries.")

    assert [decision.text.removeprefix("Motion: ") for decision in decisions(chat)] == texts


@pytest.mark.parametrize(("winner", "values"), [("Postgres", ["Postgres"]), ("Redis", [])])
def test_so_is_the_winner_of_a_vote_when_it_is_rightly_announced(chat, winner, values):
    chat.hold_vote()
    chat.say("ana", f"Voting is closed. {winner} wins.")

    assert [decision.value for decision in decisions(chat)] == values


@pytest.mark.parametrize("later_messages", [0, 1400])
def test_a_decision_keeps_the_values_that_it_replaced(chat, later_messages):
    chat.play("ana: Decided: the offsite is on March 10", "bo: Moved the offsite to March 17")
    chat.idle(later_messages)
    last = chat.post("ana", "Moved the offsite to March 24")

    [decision] = decisions(chat)

    assert (decision.subject, decision.value, decision.source.message_id) == ("offsite", "March 24", last)
    assert [earlier.value for earlier in decision.earlier] == ["March 10", "March 17"]


@pytest.mark.parametrize(
    "both",
    [
        ("iOS ships on March 3", "Android ships on March 9"),
        ("the launch is on March 3", "the launch party is on March 3"),
        ("the audit is on March 3", "the party is on March 3"),
        ("use Postgres for billing", "use Postgres for search"),
        ("use Postgres for billing", "use Redis for sessions"),
        ("drop the import wizard", "drop the export wizard"),
        ("the cap is $40k", "move the party to March 9"),
    ],
)
def test_decisions_on_other_matters_stand_side_by_side(chat, both):
    chat.play(*(f"ana: Decided: {each}" for each in both))

    assert tuple(decision.text for decision in decisions(chat)) == both


@pytest.mark.parametrize("claim", ["we agreed the offsite is on March 17", "The offsite is on March 17"])
def test_a_wrong_recollection_is_no_update(chat, claim):
    chat.play("ana: Decided: the offsite is on March 10", f"bo: {claim}")

    assert [(decision.value, decision.earlier) for decision in decisions(chat)] == [("March 10", ())]


def test_a_period_lists_what_stood_at_its_end(chat):
    chat.say("ana", "Decided: the offsite is on March 10")
    midnight = chat.now + DAY / 2
    chat.wait(DAY)
    chat.say("ana", "Moved the offsite to March 17")

    assert [decision.value for decision in decisions(chat, until=midnight)] == ["March 10"]
    assert [decision.value for decision in decisions(chat, since=midnight)] == ["March 17"]


@pytest.mark.parametrize(
    "undo", [lambda c, m: c.strike(m, "ana"), lambda c, m: c.delete(m), lambda c, m: amend(c, m, "remove")]
)
def test_to_take_a_change_off_the_record_brings_back_what_it_replaced(chat, undo):
    _, change = chat.play("ana: Decided: the offsite is on March 10", "ana: Moved the offsite to March 17")

    undo(chat, change)

    assert [decision.value for decision in decisions(chat)] == ["March 10"]


def test_to_remove_a_decision_removes_the_steps_by_which_it_was_reached(chat):
    chat.play("ana: How about we freeze the code on May 26?", "bo: works for me", "cy: +1")

    amend(chat, chat.last, "remove")

    assert decisions(chat) == ()
    assert chat.accusations("bo", "as agreed, we freeze the code on May 29") == []


def test_any_message_can_be_put_on_record(chat):
    source = chat.post("ana", "hmm, 12 chairs I suppose")

    amend(chat, source, "record")

    assert [(each.text, each.sure) for each in decisions(chat)] == [("hmm, 12 chairs I suppose", True)]


def test_a_person_can_confirm_what_is_unconfirmed(chat):
    amend(chat, chat.post("ana", "no more friday deploys"), "confirm")

    assert [decision.sure for decision in decisions(chat)] == [True]


def test_a_correction_is_what_is_listed_and_what_claims_are_held_to(chat):
    amend(chat, chat.post("ana", "Decided: the cap is $40k"), "correct", text="the cap is $45k")

    assert [decision.text for decision in decisions(chat)] == ["the cap is $45k"]
    assert chat.verdict("bo", "we agreed the cap is $45k") is GREEN
    assert chat.verdict("bo", "we agreed the cap is $40k") is RED


def test_to_put_a_contradicted_value_on_record_makes_it_the_decision(chat):
    _, claim = chat.play("ana: Decided: the cap is $40k", "bo: we agreed the cap is $60k")

    amend(chat, claim, "record")

    [decision] = decisions(chat)
    assert (decision.source.message_id, [each.value for each in decision.earlier]) == (claim, ["$40k"])
    assert chat.contradictions == []
    assert chat.verdict("cy", "we agreed the cap is $60k") is GREEN


def test_an_amendment_keeps_to_its_own_part_of_a_message(chat):
    source = chat.post("ana", "Decisions:\n- launch on March 10\n- drop the import wizard\n- hire two more testers")

    amend(chat, source, "remove", part=0)
    amend(chat, source, "correct", part=2, text="hire one tester")

    assert [each.text for each in decisions(chat)] == ["drop the import wizard", "hire one tester"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["ana: new aprons! votes pls, green or grey", "bo: grey, hides stains", "cy: green for me"], []),
        (["ana: new photos are uploaded, all 4 sizes"], []),
        (["ana: okay I've got seven, let's call the club meeting to order"], []),
        (["ana: we could get badges one day", "bo: the pitch is muddy", "cy: 👍"], []),
        (["ana: Lato for the posters, locking that in"], ["Lato for the posters, locking that in"]),
        (["ana: 3 stalls or 4?", "bo: 4, we have the tables", "ana: ok 4 stalls then"], ["ok 4 stalls then"]),
        (["ana: Decided: mugs are £12", "ana: mugs are 16 now, forget 12"], ["mugs are 16 now, forget 12"]),
    ],
)
def test_only_what_was_settled_and_stands_is_listed(chat, lines, expected):
    chat.play(*lines)

    summary = summarise(chat.judge.record)

    assert ([each.text for each in summary.decisions], list(summary.actions)) == (expected, [])
