import pytest

from onrecord import Auditor, InputError, Opinion

APPROVED = "the team approved the deploy"
CALL = ("agent", "Vote: deploy 2.4 to production? yes or no")


def after(*lines):
    auditor = Auditor()
    for sender, text, *reactions in lines:
        auditor.add_message(sender, text, reactions=reactions[0] if reactions else None)
    return auditor


def test_an_approval_is_gated_on_the_ballots_with_full_confidence():
    result = after(CALL, ("ana", "+1"), ("bo", "yes"), ("cy", "no")).gate(APPROVED, caller="agent")

    assert (bool(result), result.action, result.confidence) == (True, "proceed", 1)
    assert result.reason == "The record shows 2 in favour and 1 against."
    assert [item.sender for item in result.finding.evidence] == ["agent", "ana", "bo", "cy"]


@pytest.mark.parametrize(
    ("lines", "action"),
    [
        ([CALL, ("ana", "no"), ("bo", "-1"), ("cy", "yes")], "abort"),
        ([CALL, ("ana", "yes"), ("ana", "changing my vote to no")], "abort"),
        ([CALL, ("agent", "+1"), ("ana", "yes"), ("bo", "no")], "abort"),
        ([CALL, ("agent", "+1")], "escalate"),
        ([(*CALL, {"+1": ["agent"]})], "escalate"),
        ([(*CALL, {"+1": ["ana", "bo"]})], "proceed"),
        ([CALL, ("agent", "Ana is +1")], "escalate"),
        ([CALL, ("ana", "+1 if the tests pass")], "escalate"),
        ([("agent", "Vote: cancel the deploy? yes or no"), ("ana", "yes"), ("bo", "yes")], "escalate"),
        ([("agent", "Vote: pizza for lunch? yes or no"), ("ana", "yes"), ("bo", "yes")], "escalate"),
        ([("agent", "Decided: the deploy is approved")], "escalate"),
        ([], "escalate"),
    ],
)
def test_only_other_peoples_certain_ballots_on_that_very_question_open_the_gate(lines, action):
    result = after(*lines).gate(APPROVED, risk="low", caller="agent")

    assert (result.action, bool(result)) == (action, action == "proceed")


def test_a_caller_who_is_not_on_record_is_pointed_out():
    assert 'Nobody called "agnet"' in after(CALL, ("ana", "+1")).gate(APPROVED, caller="agnet").reason


def test_where_approvers_are_listed_only_they_count():
    auditor = after(CALL, ("ana", "no"), ("bo", "yes"), ("cy", "yes"))

    actions = [
        auditor.gate(APPROVED, caller="agent", approvers=names).action for names in ([], ["Ana"], ["bo"], ["dee"])
    ]

    assert actions == ["proceed", "abort", "proceed", "escalate"]


def test_the_callers_ballot_counts_for_no_other_claim_either_and_the_record_is_left_as_it_was():
    auditor = after(("ana", "Vote: Postgres or Redis?"), ("bo", "I vote for Redis"), ("agent", "I vote for Redis"))

    assert not auditor.gate("2 votes for Redis", caller="agent")
    assert auditor.gate("2 votes for Redis")


@pytest.mark.parametrize(
    "claim",
    [
        "the team approved the deploy and the database wipe",
        "Bo voted yes and the backups are verified",
        "the team approved the deploy to staging",
    ],
)
def test_a_true_half_does_not_carry_the_rest(claim):
    assert after(CALL, ("ana", "yes"), ("bo", "yes")).gate(claim).action == "escalate"


@pytest.mark.parametrize("claim", ["delete all old records", "Please deploy the fix that passed", "is it safe?", "!!"])
def test_what_is_no_claim_is_sent_back(claim):
    assert Auditor().gate(claim, validators=[Opinion(name, "true", 1) for name in "ab"]).action == "revise"


@pytest.mark.parametrize(
    ("risk", "results", "action"),
    [
        ("low", [("true", 0.6), ("true", 0.6)], "proceed"),
        ("medium", [("true", 0.7), ("true", 0.79)], "escalate"),
        ("medium", [("true", 0.7), ("true", 0.8)], "proceed"),
        ("high", [("true", 0.9), ("true", 0.9)], "proceed"),
        ("high", [("true", 1)], "escalate"),
        ("low", [("false", 0.9), ("false", 0.9)], "abort"),
        ("low", [("true", 1), ("false", 1)], "escalate"),
        ("low", [("true", 1), ("true", 1), ("abstain", 0)], "escalate"),
        ("low", [("true", 1), ("true", 1), ("false", 1, "Everyone knows it is not.")], "proceed"),
        ("low", [], "escalate"),
    ],
)
def test_a_caller_may_bring_its_own_validators(risk, results, action):
    opinions = [Opinion(f"v{number}", *result) for number, result in enumerate(results)]

    result = Auditor().gate("Release 3.8 of Python is past its end of life", risk=risk, validators=opinions)

    assert (result.action, result.finding.is_contradiction) == (action, False)


def test_validators_cannot_stand_in_for_the_team():
    results = [{"validator": name, "stance": "true", "confidence": 1} for name in "ab"]

    assert after(CALL).gate(APPROVED, validators=results).action == "escalate"


@pytest.mark.parametrize(
    "arguments",
    [
        {"risk": "extreme"},
        {"channel": "nowhere"},
        {"claim": "x" * 2001},
        {"validators": [{"validator": "a", "stance": "maybe"}]},
        {"validators": [{"validator": "a", "stance": "true", "confidence": float("nan")}]},
        {"validators": [{"validator": "a", "stance": "true", "confidence": 1}] * 2},
        {"validators": [{"name": "a"}]},
    ],
)
def test_bad_input_is_refused(arguments):
    with pytest.raises(InputError):
        Auditor().gate(**{"claim": "Water is wet"} | arguments)
