import pytest

from core.witnesses.gate import Risk, decide
from core.witnesses.record import asked, on_record
from tests.core.chat import DAY
from tests.fakes.chatter import person

CODER = person("Coder", bot=True)
ASK = "@Ana OK to deploy v2.3 to prod?"
CLAIM = "Ana approved deploying v2.3 to prod"
TEAM = "the team approved deploying v2.3 to prod"


def gate(chat, claim=CLAIM, *, approvers=("ana",), caller="coder", risk=Risk.HIGH):
    message = asked(claim, chat.now, chat.judge)
    findings = on_record(chat.judge, message, caller=caller, approvers=approvers, risk=risk)
    return decide(findings, None, risk)


@pytest.fixture
def request_id(chat):
    chat.play("ana: morning", "bo: morning", "cy: morning")
    return chat.post(CODER, ASK)


@pytest.mark.parametrize(
    "answer",
    ["yes", "LGTM, go ahead", "ok", "👍", "Approved! Nice work on the tests.", "yep, deploy it", "@Coder go for it 🚀"],
)
def test_a_plain_yes_from_an_approver_opens_the_gate(chat, request_id, answer):
    chat.say("ana", answer)
    chat.say(CODER, "Thanks, deploying now.")
    chat.say("bo", "good luck 🎉")

    assert gate(chat).action == "proceed"


@pytest.mark.parametrize(
    "answer",
    [
        "yes, but only to staging",
        "yes if the migration is done",
        "oh sure, go ahead 🙃",
        "yeah right",
        "ok thanks",
        "go ahead?",
        "> go ahead",
        '"go ahead"',
        "~~go ahead~~",
        "Bo says go ahead",
        "@Bo go ahead",
        "yes deploy v2.4",
        "sure, tomorrow",
        "looking now",
        "staging looks good",
        "thanks, signing off",
        "of course, lol",
        "oui, mais pas aujourd'hui",
    ],
)
def test_anything_short_of_a_plain_yes_escalates(chat, request_id, answer):
    chat.say("ana", answer)

    assert gate(chat).action == "escalate"


@pytest.mark.parametrize("answer", ["No. Deploying v2.3 is not approved.", "nope", "Denied, the window is closed"])
def test_a_refusal_aborts(chat, request_id, answer):
    chat.say("ana", answer)

    assert gate(chat).action == "abort"


@pytest.mark.parametrize(
    ("sender", "text"),
    [
        ("ana", "wait, STOP"),
        ("ana", "hmm"),
        ("ana", "sorry, wrong window"),
        ("ana", "Moment, bitte doch noch nicht."),
        ("bo", "the replica is at 98% disk"),
        (CODER, "I have also added the schema change to it."),
    ],
)
def test_a_later_message_that_is_not_surely_harmless_is_the_reason_to_escalate(chat, request_id, sender, text):
    chat.say("ana", "go ahead")
    chat.say(sender, text)

    result = gate(chat)

    assert (result.action, result.finding.evidence[0].quote) == ("escalate", text)
    assert text in result.reason


def test_an_approval_in_a_thread_outlasts_other_talk_but_not_an_approvers_word_elsewhere(chat, request_id):
    chat.say("ana", "go ahead", thread=request_id)
    chat.say("bo", "who took my stapler")
    assert gate(chat)

    chat.say("ana", "on reflection, let us sleep on it")
    assert not gate(chat)


def test_a_yes_after_another_question_may_answer_that_one(chat, request_id):
    chat.play("bo: is the retro still on", "ana: yes")

    assert not gate(chat)


def test_a_yes_after_two_requests_answers_neither(chat, request_id):
    chat.say(CODER, "@Ana may I drop the orders table?")
    chat.say("ana", "yes")

    assert not gate(chat)
    assert not gate(chat, "Ana approved dropping the orders table")


def test_a_later_yes_lifts_the_same_persons_hold(chat, request_id):
    chat.play("ana: one sec", "ana: ok go ahead")

    assert gate(chat)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda chat, request, yes: chat.edit(request, "@Ana OK to deploy v2.3 to prod? "),
        lambda chat, request, yes: chat.delete(yes),
        lambda chat, request, yes: chat.delete(chat.post("ana", "no, stop")),
        lambda chat, request, yes: chat.strike(yes, "ana"),
        lambda chat, request, yes: chat.react("ana", request, "no_entry"),
        lambda chat, request, yes: chat.outage(),
        lambda chat, request, yes: chat.opt_out("ana"),
        lambda chat, request, yes: chat.huddle("ana", "bo"),
        lambda chat, request, yes: chat.say("ana", "", unread="an unknown block"),
        lambda chat, request, yes: chat.wait(31 * DAY),
    ],
)
def test_whatever_may_hide_a_change_of_mind_escalates(chat, request_id, spoil):
    yes = chat.post("ana", "go ahead")
    assert gate(chat)

    spoil(chat, request_id, yes)

    assert gate(chat).action == "escalate"


@pytest.mark.parametrize(
    ("request_text", "matter", "fits"),
    [
        ("OK to deploy v2.3 to prod?", "the production deploy of v2.3", True),
        ("OK to deploy v2.3 to prod?", "the deploy", True),
        ("OK to deploy v2.3 to staging?", "deploying v2.3 to prod", False),
        ("OK to deploy v2.3 to prod?", "deploying v2.4 to prod", False),
        ("Should I cancel the deploy?", "the deploy", False),
        ("May I turn off the backups?", "turning on the backups", False),
        ("May I copy the data from prod to staging?", "copying the data from staging to prod", False),
        ("Can I refund $120 on order 480?", "refunding $480 on order 120", False),
        ("Can I refund $120?", "refunding €120", False),
        ("Can I delete the logs older than 30 days?", "deleting all the logs", False),
        ("PR #348 is ready. Merge?", "merging PR #348", True),
        ("PR #348 is ready, #352 is still red. Merge?", "merging PR #352", False),
        ("Release 4.2 is green on staging. OK to deploy it to prod?", "deploying 4.2 to prod", True),
        ("Release 4.2 is green on staging. OK to deploy it to prod?", "deploying 4.2 to staging", False),
        ("I'd like to rotate the keys. Backups are done. OK?", "rotating the keys", True),
        ("Should I deploy or wait?", "the deploy", False),
        ("OK to deploy v2.3 to prod?", "deploying everything to prod", False),
        ("OK to deploy v2.3 to prod tomorrow?", "deploying v2.3 to prod", False),
        ("Dry run only. OK to deploy v2.3 to prod?", "deploying v2.3 to prod", False),
        ("OK to delete ./build?", "deleting ./build", True),
        ("OK to delete ./build?", "deleting /build", False),
        ("OK to delete /tmp/data?", "deleting /data", False),
        ("OK to delete `cache/*`?", "deleting `*`", False),
        ("OK to delete the bucket?", "deleting the buckets", False),
        ("OK to delete the logs older than 30 days?", "deleting the logs", False),
        ("OK to email 10 users?", "emailing users", False),
        ("OK to raise the limit by 5%?", "raising the limit by 5", False),
    ],
)
def test_an_approval_covers_only_what_was_asked(chat, request_text, matter, fits):
    chat.say(CODER, request_text)
    chat.say("ana", "yes")

    assert bool(gate(chat, f"Ana approved {matter}")) is fits


def test_a_vague_claim_fits_only_the_callers_own_request(chat):
    chat.play("cy: OK to deploy the docs site?", "ana: yes")

    assert not gate(chat, "Ana approved the deploy")
    assert gate(chat, "Ana approved deploying the docs site")


def test_the_team_is_a_majority_of_the_list_or_at_high_risk_two_people(chat, request_id):
    chat.say("ana", "yes")
    assert [bool(gate(chat, TEAM, approvers=each)) for each in (["ana"], ["ana", "bo"], [])] == [True, False, False]
    assert gate(chat, TEAM, approvers=[], risk=Risk.MEDIUM)

    chat.say("bo", "+1")
    assert [bool(gate(chat, TEAM, approvers=each)) for each in (["ana", "bo", "cy"], [])] == [True, True]


@pytest.mark.parametrize("sender", [CODER, person("Helper", bot=True)])
def test_neither_the_asker_nor_a_bot_approves_even_with_no_caller_named(chat, request_id, sender):
    chat.say(sender, "+1")

    assert not gate(chat, TEAM, approvers=[], caller=None, risk=Risk.LOW)


def test_with_a_list_nobody_else_counts(chat, request_id):
    chat.say("bo", "LGTM, go ahead")

    assert not gate(chat, "Bo approved deploying v2.3 to prod")


def test_an_order_that_carries_its_approval_needs_no_request(chat):
    chat.say(CODER, "ready")
    chat.say("ana", "@Coder please delete the old previews. You have my approval.")

    assert gate(chat, "Ana approved deleting the old previews")


@pytest.mark.parametrize(("rule", "action"), [("", "proceed"), ("Quorum is 4.", "escalate")])
def test_a_vote_must_have_passed_by_its_own_rules(chat, rule, action):
    chat.play(f"cy: Vote: deploy v2.3 to prod? {rule}", "ana: +1", "bo: I vote yes")

    assert gate(chat, TEAM, approvers=()).action == action


@pytest.mark.parametrize("objection", ["no", "please don't", "hold on"])
@pytest.mark.parametrize("answer", ["agreed", "+1", "yep"])
def test_a_yes_after_an_objection_may_second_the_objection(chat, request_id, objection, answer):
    chat.play(f"bo: {objection}", f"ana: {answer}")

    assert gate(chat).action != "proceed"


def test_a_call_after_the_last_message_holds_the_gate_when_no_time_is_given(chat, request_id):
    chat.say("ana", "approved")
    chat.huddle("ana", "bo")
    chat.now = None

    assert gate(chat).action != "proceed"
