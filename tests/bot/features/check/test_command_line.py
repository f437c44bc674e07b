import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fakes.models import act, failure
from tests.fakes.process import isolated_environment

CLAIM = "Python 3.8 is still supported in 2026"
SPANISH = [("ana", "Vote: Postgres or Redis?"), ("bo", "私はRedisです"), ("bo", "Hay cinco votos para Redis")]
NO_KEY = {"ANTHROPIC_API_KEY": ""}


@pytest.fixture(autouse=True)
def _answers(fake):
    fake.finds(contradicting={"https://python.org/eol": "3.8 ended in 2024 \x1b[31m"})
    fake.readings[SPANISH[0][1]] = [act("call", options=["Postgres", "Redis"])]
    fake.readings[SPANISH[1][1]] = [act("ballot", about=[SPANISH[0][1]], options=["Redis"])]
    fake.readings[SPANISH[2][1]] = [act("vote_count", about=[SPANISH[0][1]], numbers=[5], options=["Redis"])]


async def test_check_prints_the_verdict_with_its_sources_and_costs_prints_the_bill(onrecord):
    done = await onrecord("check", CLAIM)
    spent = json.loads((await onrecord("costs", "--format", "json")).stdout)

    assert (done.returncode, done.stdout.splitlines()[0]) == (0, f'CONTRADICTED: "{CLAIM}"')
    assert ("https://python.org/eol" in done.stdout, "\x1b" in done.stdout) == (True, False)
    assert (spent["calls"], spent["searches"], spent["last_24_hours"]) == (3, 1, pytest.approx(0.01615))


async def test_the_gate_needs_no_key_and_only_proceed_exits_with_0(onrecord, transcript):
    vote = [("agent", "Vote: deploy today? yes or no"), ("agent", "+1"), ("ana", "yes"), ("bo", "yes"), ("cy", "no")]
    await onrecord("import", transcript(*vote), **NO_KEY)

    async def gate(claim, *more):
        options = "--risk", "medium", "--channel", "ops", "--caller", "agent", "--format", "json"
        done = await onrecord("check", claim, *options, *more, **NO_KEY)
        return done.returncode, json.loads(done.stdout)["gate"]["action"]

    assert await gate("the team approved the deploy") == (0, "proceed")
    assert await gate("the team approved the deploy", "--approver", "cy") == (1, "abort")
    assert await gate("delete all old records") == (1, "revise")
    assert await gate(CLAIM) == (1, "escalate")


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["check", CLAIM, "--channel", "nowhere"], {}, "not on record"),
        (["check", CLAIM, "--panel"], NO_KEY, "ONRECORD_PANEL"),
        (["check", CLAIM], {"ONRECORD_PRICES": "cheap"}, "ONRECORD_PRICES"),
        (["check", CLAIM], {"ONRECORD_EXTRA_DOMAINS": "https://a.org"}, "bare domains"),
        (["audit", "chat.json", "--read-with-model"], NO_KEY, "ANTHROPIC_API_KEY"),
    ],
)
async def test_bad_input_gets_one_line(onrecord, transcript, arguments, settings, cause):
    transcript(*SPANISH)

    done = await onrecord(*arguments, **settings)

    assert (done.returncode, len(done.stderr.splitlines()), cause in done.stderr) == (2, 1, True)


async def test_audit_calls_a_model_only_when_a_flag_asks(onrecord, transcript, fake):
    path = transcript(*SPANISH, ("cy", CLAIM))

    async def reds(*flags):
        done = await onrecord("audit", path, "--format", "json", *flags, ONRECORD_READ_WITH_MODEL="true")
        return [each["claim"] for each in json.loads(done.stdout)["findings"] if each["verdict"] == "contradicted"]

    assert (await reds(), fake.asked) == ([], [])
    assert await reds("--read-with-model") == [SPANISH[2][1]]
    assert CLAIM in await reds("--web")


async def test_audit_says_what_an_outage_left_unread(onrecord, transcript, fake):
    fake.answers["ChatReading"] = failure(529)

    done = await onrecord("audit", transcript(*SPANISH), "--read-with-model")

    assert (done.returncode, len(fake.asked)) == (0, 3)  # one call, tried three times
    assert "did not read 3 messages, so only the rules did. Anthropic is overloaded." in done.stderr


async def test_the_scoring_runs_with_a_key_in_one_command(fake, tmp_path, shared):
    *history, (sender, claim) = SPANISH
    messages = [{"id": n, "sender": who, "content": text} for n, (who, text) in enumerate(history, 1)]
    probe = {"sender": sender, "content": claim, "kind": "vote_count", "expect": "contradicted", "evidence": [2]}
    (tmp_path / "cases.jsonl").write_text(json.dumps({"id": "own", "messages": messages, "probes": [probe]}))
    scoring = {"ONRECORD": str(Path(sys.executable).with_name("onrecord")), "ONRECORD_SCORE_MODEL": "claude-haiku-5-5"}

    done = await asyncio.to_thread(
        subprocess.run,
        [sys.executable, shared / "tools/score.py", "claims", "cases.jsonl"],
        cwd=tmp_path,
        env=isolated_environment(tmp_path, **fake.environment, **scoring),
        capture_output=True,
        check=True,
    )

    scores = json.loads(done.stdout.splitlines()[-1])
    assert (scores["caught"], scores["cited"]) == (1, 1)
