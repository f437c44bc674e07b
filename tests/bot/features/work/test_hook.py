"""The hook as Claude Code runs it: the command from the manual, with JSON on standard input."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.adapters.files.test_agent_logs import CLAUDE_CLAIM, FAILED, PYTEST, used
from tests.manual import manual

PAGE = manual("agents.md")
FAILING = used("Bash", PYTEST, f"Exit code 1\n{FAILED}", is_error=True)
PASSING = used("Bash", {"command": "pytest"}, "3 passed in 0.02s")


@pytest.fixture
def stop(tmp_path):
    [[hook]] = (
        each["hooks"] for each in json.loads(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])["hooks"]["Stop"]
    )
    env = os.environ | {"PATH": str(Path(sys.executable).parent), "HOME": str(tmp_path)}

    def stop(records, closing="All tests pass.", *, raw=None, **fields):
        log = tmp_path / "session.jsonl"
        log.write_text("".join(json.dumps(record) + "\n" for record in records) + '{"type": "assis')
        given = {"hook_event_name": "Stop", "transcript_path": str(log), "last_assistant_message": closing} | fields
        done = subprocess.run(
            hook["command"].split(),
            input=raw or json.dumps(given),
            text=True,
            capture_output=True,
            env=env,
            cwd=tmp_path,
        )
        assert (done.returncode, list(tmp_path.iterdir())) == (0, [log])
        return json.loads(done.stdout) if done.stdout else done.stderr

    return stop


def test_the_agent_is_sent_back_once_with_the_failing_line(stop):
    answer = stop(FAILING)

    assert answer["decision"] == "block"
    assert answer["reason"].startswith(f'You wrote "All tests pass". The last run of `pytest -q` failed.\n{FAILED}\n')
    assert stop([*FAILING, CLAUDE_CLAIM], None) == answer
    assert stop(FAILING, stop_hook_active=True) == ""


def test_so_it_is_for_a_stale_or_overstated_claim(stop):
    assert "`src/a.py` changed" in stop([*PASSING, *used("Edit", {"file_path": "src/a.py"}, "Updated")])["reason"]
    assert "only a part" in stop(used("Bash", {"command": "pytest -k total"}, "1 passed in 0.02s"))["reason"]


def test_a_true_claim_an_honest_report_and_a_claim_with_no_run_pass(stop):
    assert [stop([*FAILING, *PASSING]), stop(FAILING, "2 tests pass and 1 fails."), stop([])] == ["", "", ""]


def test_its_own_failure_never_blocks(stop):
    assert "nothing was checked" in stop(FAILING, raw="not JSON")
    assert "nothing was checked" in stop(FAILING, transcript_path="missing.jsonl")
