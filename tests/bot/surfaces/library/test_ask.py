"""Questions with no model: the closest items, or none."""

import time

import pytest

from onrecord import Auditor, InputError

WEEK = {
    "launch": ("ana", "Decided: we launch on March 10"),
    "queue": ("bo", "Decided: we use Kafka"),
    "task": ("cy", "I'll write the migration guide by Friday"),
    "vote": ("ana", "Vote: tacos or pizza?"),
    "ballot": ("bo", "I vote for tacos"),
    "view": ("dee", "the old dashboard is slow, and nobody trusts its figures"),
    "budget": ("ana", "Decided: the travel budget is $4,000"),
    "moved": ("ana", "Change of plan: we launch on March 12"),
}


@pytest.fixture(scope="module")
def auditor():
    auditor = Auditor()
    for hour, (name, (sender, text)) in enumerate(WEEK.items()):
        auditor.add_message(sender, text, id=name, timestamp=1772442840 + 7200 * hour, url=f"https://chat.test/{name}")
    return auditor


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("what did we decide about the launch?", "moved"),
        ("when do we ship", "moved"),
        ("is the launch on March 10?", "moved"),
        ("which message broker did we pick?", "queue"),
        ("who is doing the migration guide?", "task"),
        ("what is Cy working on?", "task"),
        ("how did the vote go?", "vote"),
        ("what did Dee say about the dashboard?", "view"),
        ("how much can we spend on travel?", "budget"),
        ("what did I miss?", "queue"),
        ("what did Bo say about the dashboard?", None),
        ("which font did we choose?", None),
        ("who is organising the picnic?", None),
        ("thanks", None),
    ],
)
def test_the_best_evidence_is_what_stands_now(auditor, question, wanted):
    answer = auditor.ask(question)

    assert [item.message_id for item in answer.evidence[:1]] == [wanted] * bool(wanted)
    assert (f"https://chat.test/{wanted}" if wanted else "The record has no answer") in answer.text


def test_an_old_decision_is_found_behind_any_amount_of_talk():
    auditor = Auditor()
    auditor.add_message("ana", "Decided: the offsite is in Lisbon", id="old")
    auditor.audit_conversation({"sender": "bo", "content": f"Decided: room {n} gets key k{n}"} for n in range(120))

    assert auditor.ask("where is the offsite?").evidence[0].message_id == "old"


@pytest.mark.parametrize("question", ["", "  ", "why " * 200])
def test_an_empty_or_overlong_question_is_refused(auditor, question):
    with pytest.raises(InputError, match="a question has from 1 to 500 characters"):
        auditor.ask(question)


def talk(*lines):
    auditor = Auditor()
    for place, text in enumerate(lines):
        auditor.add_message(("ana", "bo")[place % 2], text, id=str(place), timestamp=1772442840 + 60 * place)
    return auditor


def cited(answer):
    return [int(each.message_id) for each in answer.evidence]


def test_a_weak_match_is_called_one(auditor):
    weak = auditor.ask("when do we launch the storefront for the partners?")
    clear = auditor.ask("when do we launch?")

    assert weak.evidence[0].message_id == clear.evidence[0].message_id == "moved"
    assert weak.text.startswith("The closest that I have is a weak match, and may not answer that:")
    assert clear.text.startswith("The closest that I have on record:")


def test_the_reply_to_a_question_is_shown_and_not_the_question():
    auditor = talk("where do the spare lanyards live", "second drawer, behind the stapler")

    assert cited(auditor.ask("where are the lanyards?")) == [1]


def test_a_question_about_another_side_of_a_known_thing_is_declined():
    assert cited(talk("Decided: the pager goes to Cy").ask("what is the pager stipend?")) == []


def test_a_bare_reply_counts_as_much_as_its_question():
    auditor = talk("when does the wildcard cert expire?", "dec 9")

    assert cited(auditor.ask("when does our tls certificate run out?")) == [1]


def test_a_later_change_in_other_words_comes_with_the_match():
    chatter = ["nice weather", "lovely", "biscuits downstairs", "yum"]
    auditor = talk("choir coach: depot gates, 8am", *chatter, "roadworks, so 7am by the depot gates")

    assert cited(auditor.ask("what time is the choir going?")) == [0, 5]


def test_who_prefers_a_task_to_talk_about_it():
    auditor = talk("I'll bleed the radiators tomorrow", "good", "those radiators are older than me")

    assert cited(auditor.ask("who is seeing to the radiators?"))[0] == 0


def test_a_looser_word_finds_a_decision():
    auditor = talk("Decided: the lobby gets carpet")

    assert cited(auditor.ask("which flooring did we pick?")) == [0]


def test_a_contradicted_message_is_no_answer():
    auditor = Auditor()
    auditor.add_message("ana", "Decided: we launch on March 10", id="made")
    [finding] = auditor.add_message("bo", "we agreed to launch on March 12")

    assert (finding.verdict, [each.message_id for each in auditor.ask("when do we launch?").evidence]) == (
        "contradicted",
        ["made"],
    )


def test_a_full_answer_comes_without_what_was_only_said_near_it():
    auditor = talk("Decided: we launch on March 10", "I'll write the migration guide by Friday")

    assert cited(auditor.ask("what did we decide about the launch?")) == [0]


@pytest.mark.parametrize(
    ("question", "wanted"),
    [("what did we decide last week?", [1]), ("what happened last week", [1]), ("what did we decide yesterday?", [])],
)
def test_a_question_about_a_period_lists_what_falls_in_it(question, wanted):
    auditor = Auditor()
    for place, (days, text) in enumerate([(30, "Decided: the office closes at 6"), (7, "Decided: we use Kafka")]):
        auditor.add_message("ana", text, id=str(place), timestamp=time.time() - days * 86_400)

    assert cited(auditor.ask(question)) == wanted
