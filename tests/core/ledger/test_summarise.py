import pytest
from core.ledger.summarise import standing_decisions, summarise

from core.summary import Summary
from tests.core.chat import DAY


def decisions(chat, search=""):
    return standing_decisions(chat.judge.ledger, chat.judge.archive, search)


def test_an_empty_channel(chat):
    assert summarise(chat.judge.ledger) == Summary()
    assert decisions(chat) == ()


def test_a_vote_lists_its_options_by_rank_with_certain_and_possible_ballots(chat):
    call, *_ = chat.play(
        "ana: Vote: Postgres or Redis?",
        "bo: I vote for Postgres",
        "cy: I vote for Redis",
        "dee: I vote for Redis",
        "eli: I vote for Redis if it is managed",
    )

    [vote] = summarise(chat.judge.ledger).votes

    assert (vote.call.message_id, vote.whole) == (call, True)
    assert [(each.option, each.certain, each.possible) for each in vote.options] == [
        ("Redis", 2, 3),
        ("Postgres", 1, 1),
    ]
    assert [ballot.source.sender for ballot in vote.ballots if ballot.doubt] == ["Eli"]


def test_a_gap_is_listed_and_leaves_the_vote_incomplete(chat):
    chat.hold_vote()
    chat.outage()

    summary = summarise(chat.judge.ledger)

    assert [gap.reason for gap in summary.gaps] == ["an outage"]
    assert [vote.whole for vote in summary.votes] == [False]


def test_a_huddle_lists_who_came_and_for_how_long(chat):
    chat.huddle("ana", "bo", title="Design review")

    [meeting] = summarise(chat.judge.ledger).meetings

    assert meeting.title == "Design review"
    assert [(each.source.sender, each.seconds // 60) for each in meeting.attendees] == [("Ana", 15), ("Bo", 15)]


def test_mentions_say_who_is_still_to_answer(chat):
    chat.play("bo: morning", "cy: morning", "dee: morning", "ana: thanks @Dee", "ana: @Cy can you send the invoice?")
    question = chat.post("ana", "@Bo can you review the script?")
    answer = chat.post("bo", "yes, after lunch", thread=question)

    thanks, waiting, answered = summarise(chat.judge.ledger).mentions

    assert [(each.person, each.waiting) for each in (thanks, waiting, answered)] == [
        ("Dee", False),
        ("Cy", True),
        ("Bo", False),
    ]
    assert answered.answer.message_id == answer


def test_a_period_leaves_out_what_lies_outside_it(chat):
    chat.hold_vote()
    midnight = chat.now + DAY / 2
    chat.wait(DAY)
    chat.say("flo", "Decided: the offsite is on March 10")

    before, after = summarise(chat.judge.ledger, until=midnight), summarise(chat.judge.ledger, since=midnight)

    assert (before.messages, len(before.votes), len(before.decisions)) == (5, 1, 0)
    assert (after.messages, len(after.votes), len(after.decisions), after.people) == (1, 0, 1, {"flo"})


def test_a_deleted_message_is_not_counted(chat):
    _, regretted = chat.play("ana: morning", "bo: Decided: the offsite is on March 10")
    chat.delete(regretted)

    assert summarise(chat.judge.ledger) == Summary(messages=1, people=frozenset({"ana"}))


@pytest.mark.parametrize("later_messages", [0, 1400])
def test_a_decision_keeps_the_values_that_it_replaced(chat, later_messages):
    *_, last = chat.play(
        "ana: Decided: the offsite is on March 10",
        "bo: Moved the offsite to March 17",
        "ana: Moved the offsite to March 24",
    )
    chat.idle(later_messages)

    [decision] = decisions(chat)

    assert "offsite" in decision.subject.lower()
    assert (decision.value, decision.source.message_id) == ("March 24", last)
    assert [earlier.value for earlier in decision.earlier] == ["March 10", "March 17"]
    assert summarise(chat.judge.ledger).decisions == (decision,)


@pytest.mark.parametrize("later_messages", [0, 1400])
@pytest.mark.parametrize(
    ("search", "values"),
    [
        ("", ["March 10", "$40k"]),
        ("Budgets", ["$40k"]),
        ("offsite", ["March 10"]),
        ("offsite budget", []),
        ("hiring", []),
    ],
)
def test_decisions_are_searched_by_their_words(chat, later_messages, search, values):
    chat.play("ana: Decided: the offsite is on March 10", "ana: Decided: the budget cap is $40k")
    chat.idle(later_messages)

    assert [decision.value for decision in decisions(chat, search)] == values


@pytest.mark.parametrize("later_messages", [0, 1400])
def test_a_struck_decision_is_not_listed(chat, later_messages):
    misread, _ = chat.play("ana: Decided: the offsite is on March 10", "ana: Decided: the budget cap is $40k")
    chat.idle(later_messages)
    chat.strike(misread, "ana")

    assert [decision.value for decision in decisions(chat)] == ["$40k"]


@pytest.mark.parametrize(
    "text",
    [
        "I heard they decided the offsite is on March 10",
        "Bo said we agreed the offsite is on March 10",
        "have we decided the offsite is on March 10?",
        "I propose we hold the offsite on March 10",
        "we haven't decided whether the offsite is on March 10",
        "> Decided: the offsite is on March 10",
    ],
)
def test_hearsay_questions_and_proposals_are_not_listed(chat, text):
    chat.play("bo: morning", f"ana: {text}")

    assert decisions(chat) == ()


def test_a_wrong_recollection_is_no_update(chat):
    chat.play("ana: Decided: the offsite is on March 10", "bo: we agreed the offsite is on March 17")

    assert [(decision.value, decision.earlier) for decision in decisions(chat)] == [("March 10", ())]
