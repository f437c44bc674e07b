import json
import re

import httpx
import pytest

from tests.fakes.process import RunningBot, run_command
from tests.fakes.waiting import until


async def test_with_no_tokens_it_serves_until_it_is_stopped(tmp_path):
    async with RunningBot(tmp_path) as bot:
        await until(lambda: "listening on " in bot.log)
        address = re.search(r"listening on (http://127\.0\.0\.1:\d+)", bot.log)[1]
        token = bot.home / "operator.token"

        async with httpx.AsyncClient(base_url=address, trust_env=False) as client:
            assert (await client.get("/healthz")).json() == {"status": "ok"}
            assert (await client.get("/metrics")).status_code == 401
            client.headers["Authorization"] = f"Bearer {token.read_text().strip()}"
            assert (await client.get("/metrics")).status_code == 200
            assert await bot.stop() == 0

    assert token.stat().st_mode & 0o777 == 0o600
    assert " error " not in bot.log


@pytest.mark.parametrize(("given", "missing"), [("BOT", "APP"), ("APP", "BOT")])
def test_half_of_slacks_tokens_is_not_enough(tmp_path, given, missing):
    result = run_command(tmp_path, "run", **{f"SLACK_{given}_TOKEN": "x"})

    assert result.returncode == 2
    assert f"also needs SLACK_{missing}_TOKEN" in result.stderr


def test_the_demo_shows_the_reply_whatever_the_settings_and_leaves_nothing_behind(tmp_path):
    result = run_command(tmp_path, "demo", TMPDIR=str(tmp_path), ONRECORD_MODE="off")

    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.index("5 votes for GROK") < result.stdout.index("The record shows 6 votes for GROK, not 5.")
    assert "GEMINI mentioned @ATLAS." in result.stdout
    assert list(tmp_path.iterdir()) == []


def test_the_demo_as_json(tmp_path):
    report = json.loads(run_command(tmp_path, "demo", "--format", "json").stdout)

    assert [report["summary"][count] for count in ("messages", "people", "claims", "contradicted")] == [8, 7, 2, 2]
    assert [finding["kind"] for finding in report["findings"]] == ["vote_count", "mention"]


def test_the_version(tmp_path):
    assert run_command(tmp_path, "--version").stdout.startswith("onrecord 0.")
