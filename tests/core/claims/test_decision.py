import pytest

from core.findings import Severity
from tests.core.chat import DAY, GREEN, GREY, RED, YELLOW, Chat, cited

LAUNCH = "Decided: the launch is on March 10"
OFFSITE = "Decided: the offsite is on March 10"
MISREMEMBERED = "we agreed the launch is on March 17"


@pytest.mark.parametrize(
    ("decision", "recalled", "right", "wrong"),
    [
        (LAUNCH, "we agreed the launch is on {}", "March 10", "March 17"),
        (LAUNCH, "we decided to launch on {}", "10 March", "3 April"),
        (LAUNCH, "as agreed, the launch is on {}", "the 10th", "the 12th"),
        (LAUNCH, "I think we agreed on {} for the launch", "March 10th", "March 17th"),
        ("Decision: the budget cap is $40k", "reminder: the budget cap is {}", "40,000 dollars", "$60k"),
        ("Agreed: standup is at 9:30", "we agreed standup is at {}", "half past nine", "10:30"),
        ("Decided: Ana owns the migration", "we agreed {} owns the migration", "Ana", "Cy"),
        ("Decided: Ana owns the migration", "{} owns the migration", "Ana", "Cy"),
        ("Decided: we pin Python 3.11", "we agreed to pin Python {}", "3.11", "3.12"),
        ("Agreed: log retention is 14 days", "we agreed log retention is {}", "two weeks", "90 days"),
        ("Agreed: the demo is on Friday", "we agreed the demo is on {}", "Friday", "Thursday"),
        ("Decided: we'll use Postgres for billing", "we decided to use {} for billing", "Postgres", "Redis"),
    ],
)
@pytest.mark.parametrize("is_right", [True, False])
def test_a_recollection_is_compared_with_the_decision(chat, decision, recalled, right, wrong, is_right):
    _, source = chat.play("cy: morning", f"ana: {decision}")

    [finding] = chat.say("bo", recalled.format(right if is_right else wrong))

    assert (finding.kind, cited(finding)) == ("decision", {source})
    assert (finding.verdict, finding.severity) == ((GREEN, Severity.INFO) if is_right else (RED, Severity.CRITICAL))


def test_the_reply_names_the_last_decision_and_offers_to_record_a_new_one(chat):
    chat.say("ana", LAUNCH)

    [finding] = chat.say("bo", MISREMEMBERED)

    assert (finding.claimed, finding.actual) == ("March 17", "March 10")
    assert "last decision on record here" in finding.explanation
    assert "Decided:" in finding.hint


def test_with_nothing_on_record_it_is_unverifiable(chat):
    assert chat.verdict("bo", MISREMEMBERED) is GREY


@pytest.mark.parametrize(
    "update",
    [
        "Moved the launch to March 17",
        "Moved the launch to the 17th",
        "Agreed: the launch is on March 17",
        "The launch is postponed to March 17",
        "Update: the launch is now on March 17",
    ],
)
def test_an_update_is_no_claim_and_stands_from_then_on(chat, update):
    chat.say("ana", LAUNCH)
    assert chat.say("cy", update) == []
    source = chat.last

    assert chat.verdict("bo", "we agreed the launch is on March 17") is GREEN
    [finding] = chat.say("bo", "we agreed the launch is on March 10")
    assert (finding.verdict, cited(finding)) == (RED, {source})


def test_the_old_value_recalled_as_history_is_supported(chat):
    first, _ = chat.play(f"ana: {LAUNCH}", "ana: Moved the launch to March 17")

    [finding] = chat.say("bo", "we originally agreed the launch is on March 10")

    assert (finding.verdict, cited(finding)) == (GREEN, {first})


def test_a_wrong_recollection_does_not_replace_the_decision(chat):
    chat.play(f"ana: {LAUNCH}", f"bo: {MISREMEMBERED}")

    assert chat.verdict("cy", "we agreed the launch is on March 10") is GREEN


def test_a_proposal_is_no_decision(chat):
    chat.say("ana", "How about we launch on March 10?")

    assert chat.accusations("bo", MISREMEMBERED) == []


@pytest.mark.parametrize(
    ("decision", "other"),
    [
        ("Decided: iOS ships on the 3rd", "we agreed Android ships on the 9th"),
        ("Decided: the travel budget is $40k", "we agreed the hardware budget is $60k"),
        (LAUNCH, "we agreed the code freeze is on March 3"),
    ],
)
def test_a_decision_says_nothing_of_another_subject(chat, decision, other):
    chat.say("ana", decision)

    assert chat.verdict("bo", other) is GREY


@pytest.mark.parametrize(
    ("then", "now"), [("the build is green", "the build is red"), ("there are 12 open bugs", "there are 7 open bugs")]
)
def test_what_changes_by_itself_is_never_contradicted(chat, then, now):
    chat.say("ana", then)

    assert chat.accusations("bo", now) == []


def test_a_recurring_subject_gets_a_new_value_each_time(chat):
    chat.say("ana", "The next meeting is on February 4")
    chat.wait(3 * DAY)

    assert chat.accusations("bo", "reminder: the next meeting is on February 11") == []


def test_a_date_that_has_passed_no_longer_stands(chat):
    chat.say("ana", "Decided: the release is on February 4")
    chat.wait(10 * DAY)

    assert chat.accusations("bo", "reminder: the release is on February 18") == []


@pytest.mark.parametrize(
    ("rules", "days", "verdict"),
    [({}, 29, RED), ({}, 31, YELLOW), ({"decision_days": 7}, 8, YELLOW), ({"decision_days": 90}, 60, RED)],
)
def test_an_old_decision_may_have_changed_out_of_sight(rules, days, verdict):
    chat = Chat(**rules)
    chat.say("ana", "Decided: the budget cap is $40k")
    chat.wait(days * DAY)

    assert chat.verdict("bo", "we agreed the budget cap is $60k") is verdict


def test_so_may_one_followed_by_a_gap(chat):
    chat.say("ana", LAUNCH)
    chat.outage()

    assert chat.verdict("bo", MISREMEMBERED) is YELLOW


@pytest.mark.parametrize(("heard", "verdict"), [(False, YELLOW), (True, RED)])
def test_or_by_a_huddle_that_we_did_not_hear(chat, heard, verdict):
    chat.say("ana", LAUNCH)
    chat.huddle("ana", "bo", heard=heard)

    assert chat.verdict("bo", MISREMEMBERED) is verdict


def test_a_gap_or_a_huddle_before_the_decision_changes_nothing(chat):
    chat.outage()
    chat.huddle("ana", "bo")
    chat.say("ana", LAUNCH)

    assert chat.verdict("bo", MISREMEMBERED) is RED


@pytest.mark.parametrize(
    ("speaker", "text", "verdict"),
    [
        ("ana", "The launch is on March 17", YELLOW),
        ("ana", MISREMEMBERED, RED),
        ("bo", "The launch is on March 17", RED),
    ],
)
def test_whoever_announced_a_value_may_plainly_state_a_new_one(chat, speaker, text, verdict):
    chat.say("ana", LAUNCH)

    assert chat.verdict(speaker, text) is verdict


def test_a_decision_is_found_after_it_has_left_the_window(chat):
    source = chat.post("ana", OFFSITE)
    chat.idle(1400)

    [finding] = chat.say("bo", "we agreed the offsite is on March 17")

    assert (finding.verdict, cited(finding)) == (RED, {source})


def test_so_is_its_update_and_not_a_deleted_one(chat):
    _, update, mistake = chat.play(
        f"ana: {OFFSITE}", "ana: Moved the offsite to March 17", "ana: Moved the offsite to May 1"
    )
    chat.idle(1400)
    chat.delete(mistake)

    [finding] = chat.say("bo", "we agreed the offsite is on March 17")

    assert (finding.verdict, cited(finding)) == (GREEN, {update})


@pytest.mark.parametrize(
    "text",
    [
        "did we agree the launch is on March 17?",
        "should we launch on March 17?",
        "I propose we launch on March 17",
        "if the launch is on March 17 we need more staff",
        "I wish the launch was on March 17",
        "maybe the launch is on March 17?",
        "we agreed the launch is on March 17, just kidding",
        "> we agreed the launch is on March 17",
        "`the launch is on March 17`",
    ],
)
def test_what_is_no_claim_about_a_decision(chat, text):
    chat.say("ana", LAUNCH)

    assert chat.say("bo", text) == []
