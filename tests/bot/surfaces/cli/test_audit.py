import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.surfaces.cli.main import app_for
from core.demo import DEMO_CONVERSATION
from core.record.tally import Vote
from onrecord import Auditor
from tests.fakes.process import COMMAND

DEMO = [{"sender": sender, "content": content} for sender, content in DEMO_CONVERSATION]


@pytest.fixture
def audit(tmp_path):
    (tmp_path / "demo.json").write_text(json.dumps(DEMO))

    def run(*arguments, given=None, python=()):
        command = [sys.executable, *python, "-c", "from bot.surfaces.cli.main import main; main()", "audit", *arguments]
        environment = os.environ | {"ONRECORD_HOME": str(tmp_path / "home")}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, input=given, capture_output=True, encoding="utf-8", check=False
        )

    return run


def test_the_demo_gives_two_contradictions_and_leaves_nothing_behind(audit, tmp_path):
    run = audit("demo.json")

    assert (run.returncode, run.stderr, run.stdout.count("CONTRADICTED")) == (0, "", 2)
    assert "@ATLAS are you there?" in run.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["demo.json"]


def test_standard_input_gives_the_same_findings_as_the_python_api(audit):
    run = audit("-", "--format", "json", given="".join(f"{name}: {text}\n" for name, text in DEMO_CONVERSATION))

    assert [item["id"] for item in json.loads(run.stdout)["findings"]] == [
        item.id for item in Auditor().audit_conversation(DEMO)
    ]


def test_the_outputs_name_chooses_the_format(audit, tmp_path):
    run = audit("demo.json", "--output", "report.HTML")

    assert (run.stdout, "Wrote report.HTML" in run.stderr) == ("", True)
    assert (tmp_path / "report.HTML").read_bytes().startswith(b"<!doctype html>")


@pytest.mark.parametrize(("severity", "status"), [("warning", 1), ("error", 1), ("critical", 0)])
def test_fail_on(audit, severity, status):
    miscount = json.dumps([*DEMO[:-1], {"sender": "GROK", "content": "5 votes for GROK"}])

    run = audit("-", "--fail-on", severity, given=miscount)

    assert (run.returncode, "CONTRADICTED (error)" in run.stdout) == (status, True)


def test_closed_world_makes_silence_evidence(audit):
    chat = "bo: morning\nana: @bo can you review the patch?\nana: Bo replied to my question\n"

    verdicts = [
        json.loads(audit("-", "-f", "json", *flag, given=chat).stdout)["findings"][0]["verdict"]
        for flag in ([], ["--closed-world"])
    ]

    assert verdicts == ["unverifiable", "contradicted"]


def test_filters_narrow_the_report_but_not_the_evidence(audit):
    days = [record | {"channel": "eng", "timestamp": f"2026-03-02T23:5{n}:00Z"} for n, record in enumerate(DEMO)]
    days[-1]["timestamp"] = "2026-03-03T00:10:00Z"
    given = json.dumps(days + [record | {"channel": "ops"} for record in days])

    run = audit("-", "-f", "json", "--channel", "#ENG", "--since", "2026-03-03", "--until", "2026-03-03", given=given)

    summary = json.loads(run.stdout)["summary"]
    assert (summary["messages"], summary["contradicted"]) == (1, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.json"], "missing.json: No such file"),
        (["--output", "report.pdf"], "no report format goes by that ending"),
        (["--output", "demo.json"], "is also the input"),
        (["--output", "nowhere/report.md"], "there is no folder nowhere"),
        (["--format", "yaml"], "'yaml' is not a report format"),
        (["--channel", "ops"], "the channels are: demo"),
        (["--since", "lately"], "--since: 'lately' is not a time"),
        (["--since", "2026-03-02"], "has no dates"),
        (["--timezone", "Mars"], "'Mars' is not a time zone"),
        (["--encoding", "zip"], "not a text encoding"),
    ],
)
def test_bad_input_gets_one_line(audit, arguments, cause):
    run = audit("demo.json", *arguments)

    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert cause in run.stderr


def test_nothing_heavy_is_imported(audit):
    imported = {
        line.rpartition("|")[2].strip() for line in audit("demo.json", python=["-X", "importtime"]).stderr.splitlines()
    }

    assert "typer" in imported
    assert not imported & {
        "aiohttp",
        "anthropic",
        "discord",
        "docx",
        "jinja2",
        "pydantic_settings",
        "sqlalchemy",
        "xlsxwriter",
    }


def test_a_fault_in_reading_votes_leaves_the_other_findings_and_says_what_is_missing(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise KeyError("what someone wrote")

    lines = [*DEMO[:-1], {"sender": "GROK", "content": "5 votes for GROK."}]
    lines.append({"sender": "OPUS", "content": "@ATLAS wasn't mentioned."})
    (tmp_path / "chat.json").write_text(json.dumps(lines))
    monkeypatch.setattr(Vote, "__init__", fail)

    run = CliRunner().invoke(app_for("audit"), ["audit", str(tmp_path / "chat.json"), "--format", "json"])

    found = {item["message_id"]: (item["status"], item["verdict"]) for item in json.loads(run.stdout)["findings"]}
    assert (run.exit_code, found["8"], found["9"]) == (0, ("not_checked", None), ("done", "contradicted"))
    assert "votes, meetings, mentions and decisions are not listed" in run.stdout
    assert "message '8'" in run.stderr
    assert "someone wrote" not in run.stderr


@pytest.mark.parametrize("arguments", [(), ("demo.json", "--bogus"), ("demo.json", "--fail-on", "bad")])
def test_a_wrong_option_gets_one_line(audit, arguments):
    run = audit(*arguments)

    [line] = run.stderr.splitlines()
    assert run.returncode == 2
    assert line.endswith("(see `onrecord audit --help`)")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_gets_one_line():
    with Path("/dev/full").open("wb") as full:
        run = subprocess.run(
            [COMMAND, "audit", "-"], input=b"a: hi\nb: ho", stdout=full, stderr=subprocess.PIPE, check=False
        )

    assert (run.returncode, run.stderr) == (2, b"onrecord: cannot write to standard output: No space left on device\n")
