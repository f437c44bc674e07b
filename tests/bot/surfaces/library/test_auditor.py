import json
import re
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from core.demo import DEMO_CONVERSATION
from onrecord import Auditor, InputError, Ruling, Severity, Verdict, cite
from tests.manual import manual

DEMO = [{"sender": sender, "content": content} for sender, content in DEMO_CONVERSATION]


@pytest.fixture
def auditor():
    return Auditor()


def test_each_message_returns_its_own_findings(auditor):
    *quiet, last = (auditor.add_message(sender, content) for sender, content in DEMO_CONVERSATION)

    assert not any(quiet)
    assert [(finding.kind, finding.verdict) for finding in last] == [
        ("vote_count", "contradicted"),
        ("mention", "contradicted"),
    ]
    assert (last[0].claimed, last[0].actual, last[0].message_id) == (5, 6, "8")
    assert auditor.get_contradictions() == last
    assert auditor.get_critical_contradictions() == last[1:]


def test_statistics_and_reset(auditor):
    assert len(auditor.audit_conversation(DEMO)) == 2
    [true] = auditor.audit_conversation([{"sender": "LOGAN", "content": "6 votes for GROK"}])

    assert auditor.get_verified_claims() == [true]
    assert (
        auditor.get_statistics().items()
        >= {"messages": 9, "people": 7, "claims": 3, "contradiction_rate": 2 / 3}.items()
    )
    auditor.reset()
    assert not any(auditor.get_statistics().values())


def test_the_optional_fields_are_keywords(auditor):
    when = datetime(2026, 3, 2, 9, 14, tzinfo=UTC)
    auditor.add_message(
        "ana", "Vote: ship it? React with :+1:", id=40, channel="eng", timestamp=when, reactions={"+1": ["bo", "cy"]}
    )

    [here] = auditor.add_message("dee", "7 votes in favour", channel="eng", thread=40, bot=True)
    [elsewhere] = auditor.add_message("dee", "7 votes in favour", channel="ops")

    assert (here.verdict, here.thread, here.at, here.sender_is_bot) == (
        Verdict.CONTRADICTED,
        "40",
        when.timestamp(),
        True,
    )
    assert elsewhere.verdict is Verdict.UNVERIFIABLE


def test_a_message_given_twice_counts_once(auditor):
    auditor.add_message("ana", "hello", id="a")

    assert auditor.add_message("ana", "hello", id="a") == []
    assert auditor.get_statistics()["messages"] == 1


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"content": "hi"}, '"sender" is missing'),
        ({"sender": "bo", "content": "hi", "timestamp": "03/04/2026"}, "day or the month"),
    ],
)
def test_one_bad_record_adds_none(auditor, bad, cause):
    with pytest.raises(InputError, match=f"message 2: .*{cause}"):
        auditor.audit_conversation([DEMO[0], bad])

    assert auditor.get_statistics()["messages"] == 0


def test_reports_are_returned_and_written(auditor, tmp_path):
    auditor.audit_conversation(DEMO)

    assert json.loads(auditor.export_json(tmp_path / "r.txt")) == json.loads((tmp_path / "r.txt").read_bytes())
    assert auditor.generate_report(str(tmp_path / "r.html")).startswith("<!doctype html>")
    assert auditor.generate_report(tmp_path / "r.docx") == auditor.generate_report()
    assert (tmp_path / "r.docx").read_bytes().startswith(b"PK")
    with pytest.raises(InputError, match="give its path"):
        auditor.generate_report(format="xlsx")


def first_to_speak(match, message, earlier):
    if not earlier:
        return None
    if earlier[0].sender == message.sender:
        return Ruling.supported("They spoke first.", [cite(earlier[0])])
    return Ruling.contradicted("Someone else did.", [cite(earlier[0])], severity=Severity.ERROR)


def test_a_custom_kind_of_claim(auditor):
    assert auditor.add_message("ana", "I spoke first") == []
    auditor.register_claim_kind("first", r"I spoke first", first_to_speak)

    [finding] = auditor.add_message("bo", "No, i spoke FIRST.")

    assert (finding.kind, finding.claim, finding.severity) == ("first", "i spoke FIRST", Severity.ERROR)
    assert (finding.evidence[0].message_id, finding.evidence[0].sender) == ("1", "ana")
    auditor.reset()
    assert auditor.add_message("cy", "I spoke first") == []
    assert auditor.add_message("cy", "I spoke first")[0].verdict is Verdict.SUPPORTED


@pytest.mark.parametrize(
    ("name", "pattern", "cause"), [("mention", "x", "name of its own"), ("mine", "(", "not a regular")]
)
def test_a_bad_custom_kind_is_refused(auditor, name, pattern, cause):
    with pytest.raises(InputError, match=cause):
        auditor.register_claim_kind(name, pattern, first_to_speak)


def test_the_manuals_examples_print_what_it_says(tmp_path):
    page = manual("api.md", "Python")
    code, printed = ("".join(re.findall(rf"```{kind}\n(.*?)```", page, re.DOTALL)) for kind in ("python", "text"))

    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=False)

    assert (run.stderr, run.stdout) == ("", printed)
    assert printed
