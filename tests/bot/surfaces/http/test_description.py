"""The API against what is said of it: its OpenAPI description, and its page."""

import asyncio
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fakes.process import isolated_environment
from tests.fakes.served import WRONG_COUNT
from tests.manual import manual

PAGE = manual("api.md", "HTTP")
TOOLS = Path(sys.executable).parent
# Ids that exist, for most cases, so that they get past the 404s.
SCHEMATHESIS = """
[dictionaries.channels]
values = ["eng"]
[dictionaries.ids]
values = ["ana", "bo", "claim"]
[dictionaries.senders]
values = ["ana", "grok"]
[parameters]
"path.channel" = { dictionary = "channels", probability = 0.8 }
"path.id" = { dictionary = "ids", probability = 0.8 }
"query.sender" = { dictionary = "senders", probability = 0.5 }
"body.channel" = { dictionary = "channels", probability = 0.8 }
"body.sender" = { dictionary = "senders", probability = 0.5 }
wait = 0
"""


async def run(command, folder, **settings):
    environment = isolated_environment(folder, **settings)
    environment["PATH"] = f"{TOOLS}:{environment['PATH']}"
    options = {"cwd": folder, "env": environment, "capture_output": True, "text": True, "check": False}
    return await asyncio.to_thread(subprocess.run, command, **options)


@pytest.mark.timeout(600)
async def test_schemathesis_finds_no_server_error_and_no_answer_that_is_not_described(served, tmp_path):
    await served.start(api_requests_per_minute=1_000_000)
    await served.hold_vote()
    await served.say("grok", WRONG_COUNT, id="claim", bot=True)
    (tmp_path / "schemathesis.toml").write_text(SCHEMATHESIS)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = ["schemathesis", "run", f"{served.address}/api/v1/openapi.json", "--checks", checks]
    command += ["--header", f"Authorization: {served.operator.headers['authorization']}"]
    command += ["--phases", "examples,fuzzing", "--max-examples", "12", "--seed", "8", "--suppress-health-check", "all"]
    command += ["--exclude-path", "/api/v1/events"]  # it never ends

    result = await run(command, tmp_path)

    assert result.returncode == 0, result.stdout + result.stderr
    assert int(re.search(r"(\d+) generated", result.stdout)[1]) > 150


def holds(whole, part):
    if isinstance(part, dict):
        return all(name in whole and holds(whole[name], value) for name, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
async def test_the_pages_examples_work_as_typed(served, tmp_path):
    script = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.S)).replace("http://127.0.0.1:8760", served.address)

    result = await run(
        ["bash", "-ec", script.replace("curl -s", "curl -sf -w '\\n'")], tmp_path, ONRECORD_HOME=str(served.home)
    )

    assert result.returncode == 0, result.stderr
    _, _, posted, draft, gate, findings, search, scores = map(json.loads, result.stdout.splitlines())
    assert holds(posted, json.loads(re.search(r"```json\n(.*?)```", PAGE, re.S)[1])), posted
    assert (draft["contradicted"], gate["gate"]["action"]) == (True, "escalate")
    assert (len(findings["findings"]), len(search["messages"]), scores["agents"][0]["held"]) == (1, 3, 0)


async def test_the_page_names_every_route(served):
    paths = (await served.operator.get("/openapi.json")).json()["paths"]
    page = PAGE + manual("running.md", "Monitoring")

    for path in paths:
        assert path.removeprefix("/api/v1").removeprefix("/channels/{channel}") + "`" in page
