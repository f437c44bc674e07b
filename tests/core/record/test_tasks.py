import pytest

from core.events import END_OF_TIME, NO_TIME, Amendment
from core.record.tasks import list_actions
from tests.fakes.chatter import person

RUNBOOK = "ana: Action: @Bo to write the migration runbook by Thursday"


@pytest.fixture(autouse=True)
def _everyone_is_here(chat):
    chat.play("bo: morning", "cy: morning")


def actions(chat):
    return list_actions(chat.judge.record, NO_TIME, END_OF_TIME)


def amend(chat, message_id, action, **fields):
    return chat.happen(Amendment, message_id=message_id, person=person("Mod"), item="task", action=action, **fields)


@pytest.mark.parametrize(
    ("said", "owner", "due", "day"),
    [
        ("#action Bo to write the runbook by Thursday", "Bo", "by Thursday", "2026-02-05"),
        ("#action bo write the runbook", "Bo", "", None),
        ("ACTION: Zoe to book the room before March 3", "zoe", "before March 3", "2026-03-03"),
        ("TODO: rotate the keys (Cy)", "Cy", "", None),
        ("Action item: update the wiki", None, "", None),
        ("I'll send the forecast tomorrow", "Ana", "tomorrow", "2026-02-03"),
        ("Bad week. I will fix Monday's export by Friday.", "Ana", "by Friday", "2026-02-06"),
        ("and I'll get the rent letters out, um, by the end of the month", "Ana", "by the end of the month", None),
    ],
)
def test_an_explicit_task_has_its_owner_and_its_day(chat, said, owner, due, day):
    chat.say("ana", said)

    assert [(each.owner, each.due, each.due_date, each.sure) for each in actions(chat)] == [(owner, due, day, True)]


@pytest.mark.parametrize(
    ("said", "owner"),
    [
        ("i'll redo the onboarding slides", "Ana"),
        ("@Bo please renew the parking permit", "Bo"),
        ("Cy, can you draft the postmortem by Tuesday?", "Cy"),
    ],
)
def test_what_the_classifier_alone_finds_is_unconfirmed(chat, said, owner):
    chat.say("ana", said)

    assert [(each.owner, each.sure) for each in actions(chat)] == [(owner, False)]


@pytest.mark.parametrize(
    "said",
    [
        "I'll be out on Friday",
        "I'll send the forecast tomorrow if the data arrives",
        "I won't send the forecast tomorrow",
        "@Bo did you see the game?",
        "> #action Bo to write the runbook",
        "someone should really fix the wiki",
    ],
)
def test_what_is_no_sure_task(chat, said):
    chat.say("ana", said)

    assert not any(each.sure for each in actions(chat))


def test_each_line_under_a_heading_is_a_task(chat):
    chat.say(
        "ana", "Action items from planning:\n• @Bo to write the runbook by Thursday\n2. Cy: rotate the keys\nThanks!"
    )

    assert [(each.owner, each.part) for each in actions(chat)] == [("Bo", 0), ("Cy", 1)]


@pytest.mark.parametrize("answer", ["on it", "yep, will do", "sure, I'll do it", "ok, leave it with me"])
def test_an_accepted_request_is_one_task_in_the_request_s_words(chat, answer):
    request, accepted = chat.play("ana: @Bo can you write the runbook by Thursday?", f"bo: {answer}")

    [action] = actions(chat)

    assert action.text == "@Bo can you write the runbook by Thursday?"
    assert (action.owner, action.due, action.sure) == ("Bo", "by Thursday", True)
    assert (action.request.message_id, action.source.message_id) == (request, accepted)


def test_anyone_may_take_what_is_put_to_the_room(chat):
    chat.play("ana: can someone book the room for the retro?", "cy: I'll do it")

    assert [(each.owner, each.text) for each in actions(chat)] == [("Cy", "can someone book the room for the retro?")]


def test_the_day_that_the_owner_names_stands(chat):
    chat.play("ana: @Bo can you write the runbook by Thursday?", "bo: will do, by Friday at the latest")

    assert [each.due_date for each in actions(chat)] == ["2026-02-06"]


def test_a_refused_task_is_not_theirs(chat):
    chat.play(RUNBOOK, "bo: sorry, I can't this week")

    assert [each.owner for each in actions(chat)] == [None]


def test_a_task_that_is_handed_over_is_listed_once(chat):
    chat.play(RUNBOOK, "ana: Action: @Cy to write the migration runbook by Friday")

    assert [(each.owner, each.due) for each in actions(chat)] == [("Cy", "by Friday")]


@pytest.mark.parametrize(
    ("said", "done"),
    [
        ("bo: done", True),
        ("bo: the runbook is done", True),
        ("bo: runbook's in the wiki, pls poke holes", True),
        ("bo: finished the migration runbook", True),
        ("bo: the runbook is not done", False),
        ("bo: the runbook is almost done", False),
        ("bo: is the runbook done?", False),
        ("bo: the slides are done", False),
        ("bo: the migration is done", False),
        ("cy: the runbook is done", False),
    ],
)
def test_it_is_done_when_the_owner_says_so(chat, said, done):
    chat.play(RUNBOOK, said)

    [action] = actions(chat)

    assert (action.done, action.done_in is not None) == (done, done)


def test_a_day_after_the_work_is_no_part_of_its_name(chat):
    chat.play("bo: I'll set up the Stripe webhooks tomorrow", "bo: webhooks are done")

    assert [each.done for each in actions(chat)] == [True]


def test_however_many_tasks_have_come_since(chat):
    chat.play(RUNBOOK, *(f"ana: Action: @Cy to check server{number}" for number in range(20)))

    chat.say("bo", "the runbook is done")

    assert [each.owner for each in actions(chat) if each.done] == ["Bo"]


def test_people_can_record_correct_and_finish_a_task(chat):
    source = chat.post("ana", "the wiki is a mess")

    amend(chat, source, "record")
    amend(chat, source, "correct", text="tidy the wiki", owner=person("Cy"), due="2026-03-01")
    amend(chat, source, "done")

    [action] = actions(chat)
    assert (action.text, action.owner, action.due_date, action.status) == ("tidy the wiki", "Cy", "2026-03-01", "done")


def test_removing_an_accepted_task_removes_the_request_too(chat):
    chat.play(RUNBOOK, "bo: on it")

    amend(chat, chat.last, "remove")

    assert actions(chat) == ()


def test_someone_who_was_named_before_they_spoke_takes_a_task_on_and_finishes_it(chat):
    chat.play("ana: @Eli can you book the room?", "eli: on it", "ana: Action: @Fay to write the runbook", "fay: hello")
    chat.say("fay", "the runbook is done")

    assert [(each.owner_id, each.sure, each.done) for each in actions(chat)] == [
        ("eli", True, False),
        ("fay", True, True),
    ]
