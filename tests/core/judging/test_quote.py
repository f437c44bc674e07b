import pytest

from core.events import Gap
from core.findings import Severity
from core.record.record import EXPIRED
from tests.core.chat import DAY, GREEN, GREY, RED, YELLOW, cited


@pytest.mark.parametrize(
    ("words", "report", "right", "wrong"),
    [
        ("The report will be ready on Friday", "Ana said the report will be ready on {}", "Friday", "Tuesday"),
        ("The report will be ready on Friday", "Ana said {}", "Friday", "Tuesday"),
        ("The report will be ready on Friday", "I think Ana said the report would be ready {}", "Friday", "Monday"),
        ("The licence costs $40k", "Ana told us the licence costs {}", "40,000 dollars", "$25k"),
        ("The licence costs $40k", "according to Ana the licence costs {}", "$40k", "$25k"),
        ("The migration will take 3 days", "@Ana said the migration will take {}", "three days", "10 days"),
    ],
)
@pytest.mark.parametrize("is_right", [True, False])
def test_a_report_is_compared_with_what_was_said(chat, words, report, right, wrong, is_right):
    source = chat.post("ana", words)

    [finding] = chat.say("bo", report.format(right if is_right else wrong))

    assert (finding.kind, cited(finding)) == ("quote", {source})
    assert (finding.verdict, finding.severity) == ((GREEN, Severity.INFO) if is_right else (RED, Severity.ERROR))


@pytest.mark.parametrize(
    ("speaker", "denial"),
    [
        ("ana", "I never said the importer was ready"),
        ("ana", "I didn't say the importer is ready"),
        ("bo", "Ana never said the importer was ready"),
    ],
)
def test_denying_words_that_are_on_record(chat, speaker, denial):
    source = chat.post("ana", "The importer is ready")

    [finding] = chat.say(speaker, denial)

    assert (finding.verdict, finding.severity, cited(finding)) == (RED, Severity.ERROR, {source})


@pytest.mark.parametrize(
    "words",
    [
        "The importer is not ready",
        "Is the importer ready?",
        "If the importer is ready we can ship",
        "The exporter is ready",
        "> The importer is ready",
    ],
)
def test_similar_words_do_not_contradict_a_denial(chat, words):
    chat.say("ana", words)

    assert chat.accusations("ana", "I never said the importer was ready") == []


def test_reporting_the_opposite_is_a_misquote(chat):
    chat.say("ana", "The importer is not ready")

    assert chat.verdict("bo", "Ana said the importer is ready") is RED


@pytest.mark.parametrize(
    ("answer", "verdict"), [("Approved, go ahead with the budget", GREEN), ("No, I don't approve the budget", RED)]
)
def test_an_approval_is_compared_with_the_answer_given(chat, answer, verdict):
    _, source = chat.play("ana: @Bo can you approve the budget?", f"bo: {answer}")

    [finding] = chat.say("ana", "Bo approved the budget")

    assert finding.verdict is verdict
    assert source in cited(finding)


@pytest.mark.parametrize("claim", ["Ana said the report will be ready on Tuesday", "Ana approved the budget"])
def test_what_is_not_on_record_may_have_been_said_elsewhere(chat, claim):
    chat.play("ana: morning", "cy: The report will be ready on Friday")

    assert chat.verdict("bo", claim) is GREY


@pytest.mark.parametrize(
    "claim",
    [
        "Ana said on the phone that the report will be ready on Tuesday",
        "Ana said the invoice will be ready on Tuesday",
        "Cy claims Ana said Tuesday, but that's wrong",
    ],
)
def test_another_occasion_or_matter_is_no_misquote(chat, claim):
    chat.play("cy: morning", "ana: The report will be ready on Friday")

    assert chat.accusations("bo", claim) == []


def test_either_of_two_things_that_someone_said_may_be_reported(chat):
    chat.play("ana: The report will be ready on Friday", "ana: Actually the report will be ready on Tuesday")

    assert chat.verdict("bo", "Ana said the report will be ready on Tuesday") is GREEN
    assert chat.verdict("bo", "Ana said the report will be ready on Friday") in (GREEN, YELLOW)


def test_one_may_use_two_things(chat):
    chat.say("ana", "I'm using fog for the convergence tests")

    assert chat.accusations("bo", "Ana said she's using rake for the convergence tests") == []


def test_a_gap_may_hide_the_words_reported(chat):
    chat.say("ana", "The report will be ready on Friday")
    chat.outage()

    assert chat.verdict("bo", "Ana said the report will be ready on Tuesday") is YELLOW


def test_a_name_that_fits_two_people_may_mean_the_other(chat):
    chat.play("sam roy: morning", "sam lee: The report will be ready on Friday")

    assert chat.accusations("bo", "Sam said the report will be ready on Tuesday") == []


@pytest.mark.parametrize(
    "text",
    [
        "did Ana say Tuesday?",
        "Ana said Tuesday?",
        "if Ana said Tuesday we are late",
        "I wish Ana had said Tuesday",
        "the log said Tuesday",
        "Ana said Tuesday, just kidding",
        "> Ana said Tuesday",
        "`Ana said Tuesday`",
    ],
)
def test_what_is_no_claim_about_a_quote(chat, text):
    chat.say("ana", "The report will be ready on Friday")

    assert chat.say("bo", text) == []


@pytest.mark.parametrize(
    ("words", "claim", "verdict"),
    [
        ("No. Dropping the orders table is not approved.", "Ana approved dropping the orders table", RED),
        ("I reviewed PR #412 and I'm not approving it.", "Ana approved #412", RED),
        ("I'm rejecting the monitor order", "Ana approved the monitor order", RED),
        ("Banner B is approved", "Ana never approved banner B", RED),
        ("Banner B is approved", "Ana signed off on banner B", GREEN),
        ("The slowdown comes from the cache, not the database.", "Ana said the slowdown comes from the database", RED),
        ("The slowdown comes from the cache, not the database.", "Ana said the slowdown comes from the cache", GREEN),
        ("SSO won't be ready for the pilot", "Ana said SSO would be ready for the pilot", RED),
        ("Search indexing is done. The filters are not.", "Ana said the filters were done", RED),
        ("The importer works, but only on Linux", "Ana said the importer works", YELLOW),
        ("The importer doesn't work on Windows", "Ana said the importer works", YELLOW),
        ("The importer doesn't work on Windows", "Ana said the importer doesn't work", YELLOW),
        ("I approve the budget if finance agrees", "Ana approved the budget", YELLOW),
        ("The importer might be ready on Friday", "Ana said the importer will be ready on Friday", YELLOW),
        ("The importer blocks the exporter", "Ana said the exporter blocks the importer", YELLOW),
        ("Banner A is approved", "Ana approved banner B", YELLOW),
        ("It will take about 3 weeks", "Ana said it will take 20 days", GREEN),
    ],
)
def test_a_report_must_keep_the_meaning(chat, words, claim, verdict):
    chat.say("ana", words)

    assert chat.verdict("bo", claim) is verdict


@pytest.mark.parametrize(("answer", "verdict"), [("yes, every monday", RED), ("no", GREEN)])
def test_a_bare_answer_takes_its_words_from_the_question(chat, answer, verdict):
    chat.play("ana: morning", "cy: @Ana does finance still read the events table?", f"ana: {answer}")

    assert chat.verdict("bo", "Ana said finance doesn't read the events table") is verdict


@pytest.mark.parametrize("later", ["wait, hold off", "scratch that"])
def test_an_approval_that_was_taken_back_is_not_green(chat, later):
    chat.play("cy: Can I drop the orders table?", "ana: Approved", f"ana: {later}")

    assert chat.verdict("bo", "Ana approved dropping the orders table") is YELLOW


def test_words_are_found_however_far_back_and_however_much_was_said_since(chat):
    chat.say("ana", "The release is on Friday")
    for number in range(60):
        chat.say("ana", f"release note {number} is drafted")
    chat.say("ana", "The release is on Tuesday")

    assert chat.accusations("bo", "Ana said the release is on Friday") == []


def test_the_reply_quotes_the_part_of_a_long_message_that_matters(chat):
    chat.say("ana", "Some background first. " * 40 + "The licence costs $40k. " + "More to follow. " * 40)

    [finding] = chat.say("bo", "Ana said the licence costs $25k")

    assert finding.explanation == 'Ana said "The licence costs $40k".'
    assert "$40k" in finding.evidence[0].quote


def test_someone_who_was_not_recorded_for_a_while_may_have_said_it(chat):
    chat.say("ana", "The report will be ready on Friday")
    chat.opt_out("ana")
    chat.opt_out("ana", out=False)

    assert chat.verdict("bo", "Ana said the report will be ready on Tuesday") is YELLOW


def test_so_may_words_that_have_expired(chat):
    chat.happen(Gap, until=chat.now + DAY, reason=EXPIRED)
    chat.wait(5 * DAY)
    chat.say("ana", "The licence costs $40k")

    assert chat.verdict("bo", "Ana said the licence costs $25k") is YELLOW


def test_a_report_that_leaves_out_the_loss_is_not_supported(chat):
    chat.say("ana", "the backup from last night loses all the attachments")

    assert chat.verdict("bo", "Ana said the backup keeps all the attachments") is not GREEN
