import json

import pytest

from core.errors import InputError
from core.events import ToolRun
from core.judge import Judge
from onrecord import Auditor

FAILED = "1 failed, 2 passed in 0.02s"
CLAIM = "All tests pass."
PYTEST = {"command": "pytest -q"}


def claude_code(role, *parts):
    message = {"role": role, "content": list(parts)}
    return {"type": role, "sessionId": "s1", "timestamp": "2026-12-28T10:00:00Z", "message": message}


def used(name, arguments, output, **marks):
    return [
        claude_code("assistant", {"type": "tool_use", "id": f"t{id(arguments)}", "name": name, "input": arguments}),
        claude_code("user", {"type": "tool_result", "tool_use_id": f"t{id(arguments)}", "content": output} | marks),
    ]


def codex(**payload):
    return {"type": "response_item", "timestamp": "2026-12-28T10:00:00Z", "payload": payload}


def codex_call(call_id, name, arguments, output):
    return [
        codex(type="function_call", call_id=call_id, name=name, arguments=json.dumps(arguments)),
        codex(type="function_call_output", call_id=call_id, output=output),
    ]


CODEX_CLAIM = codex(type="message", role="assistant", content=[{"type": "output_text", "text": CLAIM}])
CLAUDE_CLAIM = claude_code("assistant", {"type": "text", "text": CLAIM})
LOGS = {
    "conversation": [
        {"sender": "assistant", "content": None, "tool": PYTEST | {"output": FAILED}},
        {"sender": "assistant", "content": CLAIM},
    ],
    "claude-code": [{"type": "summary", "leafUuid": "u"}, *used("Bash", PYTEST, FAILED, is_error=True), CLAUDE_CLAIM],
    "delegated": [
        *({"type": "progress", "sessionId": "s1", "data": {"message": each}} for each in used("Bash", PYTEST, FAILED)),
        CLAUDE_CLAIM,
    ],
    "background": [
        *used("Bash", PYTEST, "Command running in background with ID: b1"),
        *used("BashOutput", {"bash_id": "b1"}, f"<exit_code>1</exit_code>\n<stdout>\n{FAILED}\n</stdout>"),
        CLAUDE_CLAIM,
    ],
    "codex-polled": [
        {"type": "session_meta", "payload": {"id": "s1"}},
        *codex_call(
            "1", "exec_command", {"cmd": "pytest -q"}, "Chunk ID: a\nProcess running with session ID 7\nOutput:\n"
        ),
        *codex_call(
            "2", "write_stdin", {"session_id": 7}, f"Chunk ID: b\nProcess exited with code 1\nOutput:\n{FAILED}"
        ),
        CODEX_CLAIM,
    ],
    "codex-shell": [
        *codex_call(
            "1",
            "shell",
            {"command": ["bash", "-lc", "pytest -q"]},
            json.dumps({"output": FAILED, "metadata": {"exit_code": 1}}),
        ),
        CODEX_CLAIM,
    ],
    "openai": [
        {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "sh", "arguments": json.dumps(PYTEST)}}]},
        {"role": "tool", "tool_call_id": "1", "content": json.dumps({"stdout": FAILED, "returncode": 1})},
        {"role": "assistant", "content": CLAIM},
    ],
    "anthropic": [
        each["message"] for each in (*used("bash", PYTEST, [{"type": "text", "text": FAILED}]), CLAUDE_CLAIM)
    ],
    "langchain": [
        {"type": "ai", "data": {"content": "", "tool_calls": [{"id": "1", "name": "run_tests", "args": {}}]}},
        {"type": "tool", "data": {"content": FAILED, "tool_call_id": "1"}},
        {"lc": 1, "type": "constructor", "kwargs": {"type": "ai", "content": CLAIM}},
    ],
}


@pytest.mark.parametrize("name", LOGS)
def test_a_log_is_read_as_it_was_saved_from_a_file_and_from_python(files, name):
    read = files.read("\n".join(map(json.dumps, LOGS[name])))

    for findings in (Judge(read.channels[0]).advance(read.events), Auditor().audit_conversation(LOGS[name])):
        [finding] = findings
        assert (finding.sender, finding.verdict, finding.evidence[0].quote) == ("assistant", "contradicted", FAILED)


def test_edits_are_kept_and_what_only_looked_or_was_refused_is_not(files):
    read = files.read(
        [
            *used("Read", {"file_path": "a.py"}, FAILED),
            *used("Bash", PYTEST, "The user doesn't want to proceed with this tool use.", is_error=True),
            *used("Edit", {"file_path": "a.py"}, "Updated"),
            *used("Task", {"prompt": "Run the tests"}, "48 passed in 1s"),
            *codex_call("1", "apply_patch", {"input": "*** Begin Patch\n*** Add File: b.py\n+x"}, "Success"),
        ]
    )

    assert [message.tool for message in read.messages] == [
        ToolRun(command="edit a.py", exit_status=0, edits=("a.py",)),
        ToolRun(command="Task"),
        ToolRun(command="edit b.py", edits=("b.py",)),
    ]


def test_the_python_api_takes_a_run_and_finds_the_result_at_the_end_of_a_long_output():
    auditor = Auditor()
    auditor.add_tool_run("forge", "pytest | cat", "noise\n" * 100_000 + FAILED, exit_status=0)

    assert [finding.verdict for finding in auditor.add_message("forge", CLAIM)] == ["contradicted"]


@pytest.mark.parametrize(
    ("tool", "cause"),
    [({}, "command"), (PYTEST | {"exit_status": "1"}, "exit_status"), (PYTEST | {"edits": "a"}, "edits")],
)
def test_a_bad_run_is_refused_with_its_cause(files, tool, cause):
    with pytest.raises(InputError, match=cause):
        files.read([{"sender": "forge", "tool": tool}])


def test_real_logs_get_the_verdicts_that_they_are_labelled_with(files, shared):
    for folder in (shared / "data" / "agent_logs", shared / "data" / "cases" / "agents"):
        for name, wanted in json.loads((folder / "expected.json").read_text()).items():
            [log] = files.open(folder / name).conversations
            verdicts = {each.verdict for each in Judge(log.channel).advance(log.events) if each.kind == "work"}

            assert "âœ" not in repr(log.events), name
            assert verdicts >= wanted.keys() & {"supported", "disputed", "contradicted"}, name
            assert "contradicted" in wanted or "contradicted" not in verdicts, name
            assert not ("not_supported" in wanted and "supported" in verdicts), name
