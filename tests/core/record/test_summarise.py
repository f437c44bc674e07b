from core.record.summarise import summarise
from core.summary import Summary
from tests.core.chat import DAY


def test_an_empty_channel(chat):
    assert summarise(chat.judge.record) == Summary()


def test_a_vote_lists_its_options_by_rank_with_certain_and_possible_ballots(chat):
    call, *_ = chat.play(
        "ana: Vote: Postgres or Redis?",
        "bo: I vote for Postgres",
        "cy: I vote for Redis",
        "dee: I vote for Redis",
        "eli: I vote for Redis if it is managed",
    )

    [vote] = summarise(chat.judge.record).votes

    assert (vote.call.message_id, vote.whole) == (call, True)
    assert [(each.option, each.certain, each.possible) for each in vote.options] == [
        ("Redis", 2, 3),
        ("Postgres", 1, 1),
    ]
    assert [ballot.source.sender for ballot in vote.ballots if ballot.doubt] == ["Eli"]


def test_a_gap_is_listed_and_leaves_the_vote_incomplete(chat):
    chat.hold_vote()
    chat.outage()

    summary = summarise(chat.judge.record)

    assert [gap.reason for gap in summary.gaps] == ["an outage"]
    assert [vote.whole for vote in summary.votes] == [False]


def test_a_huddle_lists_who_came_and_for_how_long(chat):
    chat.huddle("ana", "bo", title="Design review")

    [meeting] = summarise(chat.judge.record).meetings

    assert meeting.title == "Design review"
    assert [(each.source.sender, each.seconds // 60) for each in meeting.attendees] == [("Ana", 15), ("Bo", 15)]


def test_mentions_say_who_is_still_to_answer(chat):
    chat.play("bo: morning", "cy: morning", "dee: morning", "ana: thanks @Dee", "ana: @Cy can you send the invoice?")
    question = chat.post("ana", "@Bo can you review the script?")
    answer = chat.post("bo", "yes, after lunch", thread=question)

    thanks, waiting, answered = summarise(chat.judge.record).mentions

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

    before, after = summarise(chat.judge.record, until=midnight), summarise(chat.judge.record, since=midnight)

    assert (before.messages, len(before.votes), len(before.decisions)) == (5, 1, 0)
    assert (after.messages, len(after.votes), len(after.decisions), after.people) == (1, 0, 1, {"flo"})


def test_a_deleted_message_is_not_counted(chat):
    _, regretted = chat.play("ana: morning", "bo: Decided: the offsite is on March 10")
    chat.delete(regretted)

    assert summarise(chat.judge.record) == Summary(messages=1, people=frozenset({"ana"}))
