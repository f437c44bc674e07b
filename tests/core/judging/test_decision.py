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


def test_with_nothing_on_record_a_recollection_is_unverifiable(chat):
    assert chat.verdict("bo", "as agreed, the launch is on March 17") is GREY


def test_the_first_we_decided_on_a_subject_is_the_decision(chat):
    assert chat.say("ana", "We decided to launch on March 10.") == []

    assert chat.verdict("bo", MISREMEMBERED) is RED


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
        (LAUNCH, "we agreed the launch party is on March 12"),
        ("Decided: the webinar dry run is on March 3", "we agreed the webinar is on March 5"),
        ("Decided: the sale starts on March 3", "we agreed the sale ends on March 9"),
        ("Decided: the v2 rate limit is 600 requests", "we agreed the v1 rate limit is 300 requests"),
        ("Decided: first prize is $1,000", "we agreed second prize is $500"),
        ("Decided: the hotel cap is $200 a night", "we agreed the hotel cap is $1,000 a week"),
        ("Decided: the call is at 4pm UTC", "we agreed the call is at 8am Pacific"),
    ],
)
def test_a_decision_says_nothing_of_another_subject(chat, decision, other):
    chat.say("ana", decision)

    assert chat.verdict("bo", f"as {other}") in (GREY, YELLOW)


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


def test_so_does_one_whose_day_has_come(chat):
    chat.say("ana", "Decided: the next sync is February 4")
    chat.wait(2 * DAY)

    assert chat.accusations("bo", "The next sync will be on February 18") == []


def test_pasted_logs_state_nothing(chat):
    chat.say("ana", "08:59:12 ERROR worker 3: timeout is 30 s on /sync")

    assert chat.say("bo", "10:58:40 ERROR worker 3: timeout is 45 s on /sync") == []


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


def test_a_decision_is_found_however_far_back(chat):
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


@pytest.mark.parametrize(
    ("talk", "right", "wrong"),
    [
        (["ana: kafka or sqs for the event bus?", "cy: ok fine, sqs it is"], "we went with sqs", "we went with kafka"),
        (
            ["ana: How about we launch on March 10?", "cy: Agreed"],
            "we agreed to launch on March 10",
            "we agreed to launch on March 17",
        ),
        (
            ["ana: how many retries before we give up?", "cy: Decided: 5 retries", "cy: ugh, make it 8 retries then"],
            "we agreed on 8 retries",
            "we agreed on 5 retries",
        ),
        (
            [f"ana: {LAUNCH}", "cy: Let's move it to March 17", "ana: Agreed"],
            "we agreed to launch on March 17",
            "we agreed to launch on March 10",
        ),
        (
            ["ana: Decided: billing ships on March 3", "ana: heads up, billing is slipping. new date is March 9"],
            "reminder: billing ships March 9",
            "reminder: billing ships March 3",
        ),
        (
            ["ana: Decided: the offsite is in Lisbon", "ana: We're switching the offsite to Porto"],
            "The offsite is in Porto",
            "The offsite is in Lisbon",
        ),
        (
            ["ana: Should we go with the jazz trio rather than the DJ?", "cy: Agreed, book them."],
            "On Monday we agreed to book the jazz trio",
            "On Monday we agreed to book the DJ",
        ),
        (["ana: Decided: no Friday deploys"], "we agreed no Friday deploys", "we agreed on Friday deploys"),
        (
            ["ana: Motion: raise the dues to $50", "bo: aye", "cy: aye", "dee: aye", "ana: The motion carries."],
            "we agreed the dues are $50",
            "we agreed the dues are $60",
        ),
        (
            ["ana: Tickets are $85 each, and the doors open at 7pm."],
            "tickets are 85 dollars if anyone asks",
            "tickets are $95 if anyone asks",
        ),
    ],
)
@pytest.mark.parametrize("is_right", [True, False])
def test_a_decision_holds_however_it_was_reached(chat, talk, right, wrong, is_right):
    chat.play(*talk)

    assert chat.verdict("eli", right if is_right else wrong) is (GREEN if is_right else RED)


@pytest.mark.parametrize(
    "later",
    [
        "cy: Could we launch on March 17 instead?",
        "ana: scratch that",
        "ana: the launch is on hold",
        "ana: The launch is on March 17",
        "cy: we had to push the launch, details soon",
    ],
)
def test_a_later_message_that_may_have_changed_it_leaves_no_red(chat, later):
    chat.play(f"ana: {LAUNCH}", later)

    assert chat.verdict("bo", MISREMEMBERED) is YELLOW


@pytest.mark.parametrize("later", ["ana: scratch that", "ana: the launch is on hold", "cy: we had to push the launch"])
def test_nor_a_green(chat, later):
    chat.play(f"ana: {LAUNCH}", later)
    chat.idle(300)

    assert chat.verdict("bo", "we agreed the launch is on March 10") is YELLOW


def test_nor_does_an_agreed_change_whose_result_is_not_said(chat):
    chat.play(f"ana: {LAUNCH}", "cy: Let's push it a week", "ana: Agreed")

    assert chat.verdict("bo", MISREMEMBERED) is YELLOW


def test_someone_who_is_not_recorded_may_have_changed_it(chat):
    chat.say("ana", LAUNCH)
    chat.opt_out("cy")

    assert chat.verdict("bo", MISREMEMBERED) is YELLOW


def test_so_may_words_that_could_not_be_read(chat):
    chat.say("ana", LAUNCH)
    chat.say("ana", "", unread="an unknown block")

    assert chat.verdict("bo", MISREMEMBERED) is YELLOW


def test_a_decision_that_may_have_been_misheard_accuses_nobody(chat):
    chat.say("ana", LAUNCH, spoken=True, unsure=True)

    assert chat.verdict("bo", MISREMEMBERED) is YELLOW


@pytest.mark.parametrize(
    ("decision", "claim"),
    [
        ("Decided: we launch on March 10 if legal signs off", "we agreed to launch on March 10"),
        ("Decided: we use Postgres, not Redis", "we agreed to use Redis"),
        ("Decided: the shortlist is Atlas, Beacon or Compass", "we picked Atlas"),
        ("Decided: the candidates are Atlas, Beacon and Compass", "we picked Atlas"),
        ("Decided: we will not launch on March 10", "we agreed to launch on March 10"),
        ("Decided: we're dropping the take-home test", "we agreed to keep the take-home test"),
        ("Decided: the cap is at most $40k", "we agreed the cap is at least $40k"),
    ],
)
def test_shared_words_are_no_support(chat, decision, claim):
    chat.say("ana", decision)

    assert chat.verdict("bo", claim) is not GREEN


def test_a_change_to_one_part_says_nothing_against_the_other(chat):
    chat.play("ana: Decided: the offsite is in Lisbon on March 10", "ana: We're switching the offsite to Porto")

    assert chat.accusations("bo", "we agreed the offsite is on March 10") == []


@pytest.mark.parametrize(
    ("speaker", "claim", "verdict"),
    [
        ("bo", "the runbook is due Thursday", GREEN),
        ("bo", "the runbook is due Friday", RED),
        ("bo", "Cy is writing the runbook", GREEN),
        ("bo", "Dee is writing the runbook", RED),
        ("bo", "we agreed Dee would write the runbook", RED),
        ("cy", "the runbook is due Friday", YELLOW),
        ("bo", "Dee is reviewing the runbook", None),
    ],
)
def test_a_wrong_owner_or_day_is_a_claim_like_any_other(chat, speaker, claim, verdict):
    chat.play("cy: morning", "dee: morning", "ana: Action: @Cy to write the migration runbook by Thursday")

    assert chat.verdict(speaker, claim) is verdict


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
