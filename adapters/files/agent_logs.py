"""Agents' logs as they are saved: Claude Code, Codex, OpenAI- and Anthropic-style messages, and LangChain's lists.

Each record becomes records of a conversation file, with a tool's call and its result joined into one.
"""

import json
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

Record: TypeAlias = dict[str, Any]

_NOTHING = {"content": None}
_TELLING_KEYS = frozenset({"type", "role", "lc"})
_ROLES = {"ai": "assistant", "human": "user", "system": "system", "tool": "tool", "function": "tool"}
_CLAUDE_CODE_KEYS = frozenset({"sessionId", "leafUuid", "snapshot"})
_CODEX_TYPES = ("response_item", "event_msg", "session_meta", "turn_context", "compacted")
_WHO_AND_WHERE = ("sender", "name", "role", "bot", "channel", "sessionId", "thread")
_ONLY_LOOKS = re.compile(r"(?i)read|grep|glob|search|list|fetch|todo|view|plan|^ask|skill|find|think|^ls$|(?:^|_)get")
_EDITS = re.compile(r"(?i)edit|write|patch|replace|create|insert|delete")
_DELEGATES = ("task", "agent")  # what another agent says of its work is no run
_PATCHED = re.compile(r"(?m)^\*\*\* (?:Update|Add|Delete) File: (.+)")
_REFUSED = re.compile(
    r"The user doesn't want|Permission (?:for|to) |<tool_use_error>|.{0,40}(?:rejected by|hook error)"
)
_STILL_RUNNING = re.compile(r"(?:Process running with session ID|background with ID:) (\w+)|<status>running")
_POLLED = ("session_id", "bash_id", "shell_id", "task_id")
_STATUS = re.compile(r"(?im)(?:^(?:process exited with code|exit[ _]?(?:code|status))[:= ]+|<exit_code>)(-?\d{1,3})\b")
_STATUS_KEYS = ("exit_code", "exit_status", "returncode", "return_code", "exitCode")
_CODEX_HEADER = re.compile(r"\A(?:Chunk ID|Exit code): .*\n(?:.*\n){0,4}?Output:\n")


class _Call(NamedTuple):
    caller: Record
    name: str
    arguments: Record
    printed: str = ""  # so far, by a command that is still running


class AgentLog:
    def __init__(self) -> None:
        self._calls: dict[str, _Call] = {}
        self._running: dict[str, _Call] = {}

    def records(self, record: Any) -> list[Any]:
        """At least one, so that a record keeps its place. One that is no agent's is returned as it is."""
        if type(record) is not dict or _TELLING_KEYS.isdisjoint(record) or "tool" in record:
            return [record]
        return list(self._translated(record)) or [_NOTHING]

    def _translated(self, record: Record) -> Iterator[Record]:
        kind, stamp = str(record.get("type")), {key: record[key] for key in ("timestamp", "sessionId") if key in record}
        if "sender" in record:
            yield record
        elif kind == "progress" and (nested := _object(_object(record.get("data")).get("message"))):
            # A delegated agent's runs count as the assistant's own, and its words are for the assistant alone.
            yield from (each for each in self._message(_object(nested.get("message")) | stamp) if "tool" in each)
        elif "message" in record and kind in ("user", "assistant") and _object(record["message"]):
            if not (record.get("isMeta") or record.get("isCompactSummary")):
                yield from self._message(record["message"] | stamp | {"id": record.get("uuid")}, is_exact=True)
        elif kind in _CODEX_TYPES:
            item = _object(record.get("payload"))
            is_set_up = item.get("role") != "assistant" and _text(item.get("content")).startswith(("<", "# AGENTS.md"))
            if kind == "response_item" and not is_set_up and item.get("role") != "developer":
                yield from self._message(item | stamp)
        elif inner := _object(record.get("kwargs") if "lc" in record else kind in _ROLES and record.get("data")):
            yield from self._translated({"type": kind, "content": None} | inner)
        elif kind in _ROLES and "content" in record and "role" not in record and "sessionId" not in record:
            yield from self._message({"role": _ROLES[kind]} | record)
        elif "role" in record or kind.endswith(("_call", "_call_output")):
            yield from self._message(record)
        elif "type" not in record or _CLAUDE_CODE_KEYS.isdisjoint(record):
            yield record

    def _message(self, message: Record, *, is_exact: bool = False) -> Iterator[Record]:
        """With `is_exact`, a result that is not marked as an error had the exit status 0."""
        kind, role, content = str(message.get("type")), message.get("role"), message.get("content")
        parts = [part for part in content if type(part) is dict] if type(content) is list else []
        caller = {key: message[key] for key in _WHO_AND_WHERE if key in message} if role else {"role": "assistant"}
        if kind.endswith("_call"):
            self._note(caller, message, message.get("call_id"))
        elif kind.endswith("_call_output") or role in ("tool", "function"):
            call_id = message.get("call_id") or message.get("tool_call_id")
            failed = message.get("status") == "error" or None
            yield from self._result(call_id, message.get("output", content), failed, message)
        elif role:
            for call in (*_objects(message.get("tool_calls")), *(p for p in parts if p.get("type") == "tool_use")):
                self._note(caller, _object(call.get("function")) or call, call.get("id"))
            for part in (each for each in parts if each.get("type") == "tool_result"):
                failed = part.get("is_error", False if is_exact else None)
                yield from self._result(part.get("tool_use_id"), part.get("content"), failed, message)
            if not parts or _text(parts):
                yield {"bot": True} | message if role == "assistant" else message

    def _note(self, caller: Record, call: Record, call_id: object) -> None:
        given = next((call[key] for key in ("arguments", "input", "args", "action") if key in call), None)
        arguments = _object(_parsed(given)) or {"input": given}
        self._calls[str(call_id)] = _Call(caller, str(call.get("name") or ""), arguments)

    def _result(self, call_id: object, content: object, failed: bool | None, message: Record) -> Iterator[Record]:
        unnamed = _Call({"role": "assistant"}, str(message.get("name") or ""), {})
        call = self._calls.pop(str(call_id or next(iter(self._calls), "")), unnamed)
        output, status = _outcome(content, failed)
        session = next((str(call.arguments[key]) for key in _POLLED if key in call.arguments), "")
        call = self._running.pop(session, call)
        if running := _STILL_RUNNING.search(output[:400]):
            self._running[running[1] or session] = call._replace(printed=call.printed + _CODEX_HEADER.sub("", output))
            output, status = running[0], None
        else:
            output = call.printed + _CODEX_HEADER.sub("", output)
        if not (_REFUSED.match(output) or (running and session)) and (tool := _tool(call, output, status)):
            stamp = {key: message[key] for key in ("timestamp", "sessionId", "channel") if key in message}
            yield call.caller | stamp | {"id": call_id and f"run-{call_id}", "bot": True, "content": None, "tool": tool}


def _tool(call: _Call, output: str, status: int | None) -> Record | None:
    name, arguments = call.name, call.arguments
    command = next((arguments[key] for key in ("command", "cmd", "commands") if arguments.get(key)), None)
    if type(command) is list:
        words = list(map(str, command))
        command = " && ".join(words) if "commands" in arguments else words[-1] if "-lc" in words else shlex.join(words)
    path = next((str(arguments[key]) for key in arguments if re.search("(?i)path|file", key)), None)
    patched = _PATCHED.findall("\n".join(map(str, (command, arguments.get("input"), arguments.get("patch")))))
    if patched or (path and _EDITS.search(name) and command != "view" and not _ONLY_LOOKS.search(name)):
        edits = patched or [path]
        return {"command": f"edit {edits[0]}", "exit_status": status, "edits": edits}
    if command and command != "view":
        return {"command": str(command), "output": output, "exit_status": status}
    if command or _ONLY_LOOKS.search(name):
        return None
    # Such a tool's own success says nothing of what it ran.
    return {"command": " ".join([name, *filter(None, [path])]), "output": "" if name.lower() in _DELEGATES else output}


def _outcome(content: object, failed: bool | None) -> tuple[str, int | None]:
    """The output and the exit status, from plain text or from the JSON in which many harnesses wrap them."""
    output = _text(content)
    fields = _object(content) or _object(_parsed(output))
    fields = _object(fields.get("metadata")) | fields
    if streams := [fields[key] for key in ("output", "stdout", "stderr") if type(fields.get(key)) is str]:
        output = "\n".join(streams)
    stated = _STATUS.search(output[:300]) or _STATUS.search(output[-60:])
    status = next((fields[key] for key in _STATUS_KEYS if type(fields.get(key)) is int), None)
    return output, status if status is not None else int(stated[1]) if stated else None if failed is None else int(
        failed
    )


def _text(content: object) -> str:
    return content if type(content) is str else "\n".join(str(p["text"]) for p in _objects(content) if "text" in p)


def _parsed(value: object) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(value) if type(value) is str and value.startswith("{") else value
    return value


def _object(value: object) -> Record:
    return value if type(value) is dict else {}


def _objects(value: object) -> list[Record]:
    return [each for each in value if type(each) is dict] if type(value) is list else []
