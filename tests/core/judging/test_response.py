import pytest

from core.findings import Severity
from tests.core.chat import GREEN, GREY, HOUR, RED, YELLOW, cited
from tests.fakes.chatter import person


@pytest.fixture
def question(chat):
    chat.play("bo: morning", "cy: morning")
    return chat.post("ana", "@Bo can you review the migration script?")


@pytest.mark.parametrize(
    "claim",
    [
        "Bo never replied",
        "Bo didn't respond",
        "@Bo hasn't answered",
        "no answer from Bo",
        "still no reply from Bo",
        "Bo never got back to me",
        "I haven't heard back from Bo",
        "nobody answered my question",
        "I think Bo never replied",
    ],
)
def test_an_answer_contradicts_a_claim_of_silence(chat, question, claim):
    answer = chat.post("bo", "yes, reviewed it, the migration script is fine", thread=question)

    [finding] = chat.say("ana", claim)

    assert (finding.kind, finding.verdict, finding.severity) == ("response", RED, Severity.WARNING)
    assert answer in cited(finding)


def test_an_answer_in_the_channel_counts_like_one_in_the_thread(chat, question):
    chat.say("bo", "@Ana sure, reviewing the migration script now")

    assert chat.verdict("ana", "Bo never replied") is RED


def test_so_does_one_that_the_platform_marks_as_a_reply(chat, question):
    chat.play("cy: the printer is jammed", "dee: again")
    chat.say("bo", "after lunch", reply_to=question)

    assert chat.verdict("ana", "Bo never replied") is RED


@pytest.mark.parametrize("claim", ["Bo never replied", "nobody answered my question"])
def test_real_silence_supports_the_claim(chat, question, claim):
    assert chat.verdict("ana", claim) is GREEN


def test_another_persons_answer_is_not_theirs(chat, question):
    chat.say("cy", "I can look at the migration script", thread=question)

    assert chat.verdict("ana", "Bo never replied") is GREEN


def test_the_askers_own_reminder_is_no_answer(chat, question):
    chat.say("ana", "bumping this", thread=question)

    assert chat.accusations("ana", "nobody answered my question") == []


def test_an_unrelated_later_message_only_disputes_it(chat, question):
    chat.wait(2 * HOUR)
    chat.say("bo", "the coffee machine is broken again")

    assert chat.verdict("ana", "Bo never replied") is YELLOW


def test_so_does_a_bare_reaction(chat, question):
    chat.react("bo", question, "eyes")

    assert chat.verdict("ana", "Bo never replied") is YELLOW


def test_an_answer_to_an_earlier_request_is_not_one_to_the_latest(chat, question):
    chat.say("bo", "yes, the migration script is fine", thread=question)
    chat.say("ana", "@Bo could you send the invoice?")

    assert chat.accusations("ana", "Bo never replied") == []
    assert chat.verdict("ana", "Bo never replied", thread=question) is RED


def test_a_later_answer_does_not_make_the_claim_false(chat, question):
    chat.say("ana", "Bo never replied")
    chat.say("bo", "sorry, reviewing it now", thread=question)

    assert chat.contradictions == []


def test_a_claimed_reply_that_is_on_record_is_supported(chat, question):
    answer = chat.post("bo", "yes, the migration script is fine", thread=question)

    [finding] = chat.say("cy", "Bo replied")

    assert finding.verdict is GREEN
    assert answer in cited(finding)


@pytest.mark.parametrize(
    ("claim", "verdict"), [("Bo replied", GREY), ("Bo replied in this thread", RED), ("Bo answered above", RED)]
)
def test_silence_contradicts_only_a_reply_said_to_be_here(chat, question, claim, verdict):
    assert chat.verdict("cy", claim, thread=question) is verdict


def test_a_gap_may_hide_the_reply(chat, question):
    chat.outage(thread=question)

    assert chat.verdict("cy", "Bo replied in this thread", thread=question) is GREY


def test_someone_who_opted_out_may_have_replied(chat, question):
    chat.opt_out("bo")

    assert chat.verdict("cy", "Bo replied in this thread", thread=question) is GREY


def test_in_a_closed_world_silence_is_evidence_and_any_message_a_response(closed_chat):
    closed_chat.play("bo: morning", "ana: @Bo can you review the migration script?")
    assert closed_chat.verdict("cy", "Bo replied") is RED

    closed_chat.wait(2 * HOUR)
    closed_chat.say("bo", "the coffee machine is broken again")
    assert closed_chat.verdict("ana", "Bo never replied") is RED


@pytest.mark.parametrize("claim", ["Bo never replied to my email", "Bo didn't answer my DM", "Bo never replied to Cy"])
def test_silence_towards_something_else_is_not_contradicted(chat, question, claim):
    chat.say("bo", "yes, the migration script is fine", thread=question)

    assert chat.accusations("ana", claim) == []


@pytest.mark.parametrize(
    "text",
    [
        "the server never responded",
        "the server responded with a 500",
        "no response from the API",
        "did Bo reply?",
        "has nobody answered?",
        "if Bo doesn't reply I'll merge it",
        "Bo should reply soon",
        "Bo never replied, jk",
        "> Bo never replied",
        "`Bo never replied`",
    ],
)
def test_what_is_no_claim_about_a_response(chat, question, text):
    chat.say("bo", "yes, the migration script is fine", thread=question)

    assert chat.say("ana", text) == []


def test_a_request_from_before_the_weekend_is_found_when_both_people_are_named(chat):
    chat.play("ana: @Bo can you review the plan?", "bo: @Ana done, looks fine")
    chat.wait(3 * 86400)

    assert chat.verdict("cy", "Bo never replied to Ana") is RED


@pytest.mark.parametrize("namesake", ["@SamOrtiz", "@Sam Ortiz", "@sam.ortiz"])
def test_a_first_name_may_mean_a_namesake_who_has_yet_to_speak(chat, namesake):
    question = chat.post("ana", "@SamLee can you review?")
    chat.say(person("Sam Lee"), "sure", thread=question)
    chat.say("ana", f"{namesake} you too?")

    assert chat.accusations("ana", "Sam hasn't replied") == []
    assert chat.verdict("ana", "Sam Lee hasn't replied", thread=question) is RED


def test_a_day_after_about_is_the_subject_and_not_the_time(chat):
    chat.play("ana: @Bo can you cover the shop on Saturday?", "bo: sorry, can't")

    assert chat.verdict("ana", "Bo never replied about Saturday") is RED
    assert chat.verdict("bo", "I wasn't tagged about Saturday") is RED
    assert chat.accusations("ana", "Bo never replied about Sunday") == []
