from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.events import Message
from core.work.checks import Check, Repository
from core.work.claims import work_claims
from tests.fakes.chatter import person

COMMANDS = {"test": "pytest -q", "lint": "ruff check", "typecheck": "mypy", "build": "make", "e2e": "make e2e"}
SHOP = Repository(
    source="shop", branches=("main", "release/*"), checks=tuple(Check(name=n, run=run) for n, run in COMMANDS.items())
)
LINES = Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8").splitlines()
WORDINGS = [line.replace("\\n", "\n").split(" | ", 1) for line in LINES if not line.startswith("#")]


def said(text):
    return Message(id="1", at=0, sender=person("Atlas"), text=text)


def held_to(text, repository=SHOP, **context):
    """The claims that a failing check could contradict."""
    claims = [
        each for each in work_claims(said(text), repository, **context) if not (each.is_elsewhere or each.is_pipeline)
    ]
    return {"@".join(filter(None, (each.check, each.commit or each.branch))) for each in claims}


def test_no_look_alike_can_be_contradicted():
    assert [text for label, text in WORDINGS if label == "-" and held_to(text)] == []


def test_claims_are_read_with_their_check_and_place():
    claims = [(set(label.split()), text) for label, text in WORDINGS if label != "-"]

    assert [text for meant, text in claims if "?" not in meant and held_to(text) != meant] == []
    assert [text for meant, text in claims if not held_to(text) <= meant] == []


def test_a_check_is_known_by_the_operators_names_for_it_and_by_no_other():
    checks = Check(name="api-docs", run="ruff check && mypy", called=("the manual",)), Check(name="unit", run="true")
    own = Repository(source="shop", branches=("main",), checks=checks)

    assert held_to("api docs are clean", own) == held_to("the manual passes", own) == {"api-docs"}
    assert held_to("unit tests pass", own) == {"unit"}
    assert held_to("tests pass", own) == held_to("mypy is clean", own) == set()


@pytest.mark.parametrize(("text", "expected"), [("yes, tests pass", set()), ("tests pass on main", {"test@main"})])
def test_an_answer_about_a_pull_request_is_not_about_the_branch_unless_it_says_so(text, expected):
    assert held_to(text, after=["How is the pull request doing?"]) == expected


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(sorted({word for _, text in WORDINGS for word in text.split(" ")})), max_size=8))
def test_any_words_give_claims_within_the_text(words):
    text = " ".join([*words[:4], "tests pass", *words[4:]])

    assert all(0 <= claim.span[0] < claim.span[1] <= len(text) for claim in work_claims(said(text), SHOP))
