"""Read one record of a conversation file: a JSON object, a CSV row, or a mapping given to the Python API."""

import json
from collections.abc import Mapping
from typing import Any

from adapters.files.fields import Fields, fields_of
from adapters.files.limits import LONGEST_OUTPUT
from adapters.files.lines import Cast, Line, message_text
from adapters.files.skips import BadRecordError
from adapters.files.tidying import tidy
from adapters.files.times import Clock
from core.events import ToolRun

NO_TEXT = 'a record with no "content", such as a tool call'

_NAME_KEYS = ("display_name", "displayName", "nickname", "name", "username", "real_name", "role", "id")
_YES = frozenset({"true", "yes", "y", "t", "1", "1.0", "x", "bot", "wahr", "vrai"})
_NOTHING = frozenset({"", "null", "none", "nan", "nat", "n/a", "na", "#n/a", "-", "\\n"})


def read_record(record: object, cast: Cast, clock: Clock, place: object = "") -> Line | None:
    """The record's message; None if it has no text."""
    if type(record) is not dict and not isinstance(record, Mapping):
        raise BadRecordError(f'expected an object with "sender" and "content", not {_describe(record)}')
    fields = fields_of(tuple(record))
    text = record.get(fields.content)
    tool = tool_run(record["tool"]) if isinstance(record.get("tool"), Mapping) else None
    if tool:
        text = _text(text) or ""
    elif type(text) is not str:
        if isinstance(text, Mapping) and fields_of(tuple(text)).senders:
            # Agent logs wrap the model's own message in an envelope that has the time.
            envelope = {key: value for key, value in record.items() if key != fields.content}
            return read_record({**text, **envelope}, cast, clock, place)
        if fields.content is None and "sender" in record:
            raise BadRecordError('"content" is missing')
        if (text := _text(text)) is None:
            return None
    when = record.get(fields.timestamp)
    if fields.date:
        when = _with_date(record[fields.date], when)
    at, offset = (None, None) if _is_blank(when) else clock.read(when, place)
    bot = fields.bot is not None and str(record[fields.bot]).strip().casefold() in _YES
    name, account = _sender(record, fields)
    return Line(
        # A webhook has one id for all the agents that post through it.
        cast.speaker(name, bot, offset, None if bot else account),
        message_text(text),
        at,
        fields.id and _identifier(record[fields.id], "id"),
        _name(record[fields.channel], "channel").strip() if fields.channel else "",
        fields.thread and _identifier(record[fields.thread], "thread"),
        fields.reply_to and _identifier(record[fields.reply_to], "reply_to"),
        _reactions(record[fields.reactions]) if fields.reactions else (),
        _url(record[fields.url]) if fields.url else None,
        tool=tool,
    )


def tool_run(fields: Mapping[str, Any]) -> ToolRun:
    """Of a long output it keeps the two ends, since a result stands at one of them."""
    command, output, status, edits = (fields.get(key) for key in ("command", "output", "exit_status", "edits"))
    if not isinstance(command, str) or not isinstance(output, str | None):
        raise BadRecordError('"tool" needs a "command", which must be text, as must any "output"')
    if status is not None and type(status) is not int:
        raise BadRecordError(f'"exit_status" must be a whole number, not {_describe(status)}')
    if not isinstance(edits, list | tuple | None) or not all(isinstance(path, str) for path in edits or ()):
        raise BadRecordError('"edits" must be a list of paths')
    if output and len(output) > LONGEST_OUTPUT:
        output = f"{output[: LONGEST_OUTPUT // 4]}\n[output truncated]\n{output[-3 * LONGEST_OUTPUT // 4 :]}"
    paths = tuple(map(tidy, edits or ()))
    return ToolRun(command=tidy(command[:LONGEST_OUTPUT]), output=tidy(output or ""), exit_status=status, edits=paths)


def _describe(value: object) -> str:
    kinds = {str: "text", list: "a list", dict: "an object", bool: "true or false", type(None): "null"}
    return kinds.get(type(value), "a number" if isinstance(value, int | float) else type(value).__name__)


def _is_blank(value: object) -> bool:
    return value is None or (type(value) is str and len(value) < 8 and value.strip().casefold() in _NOTHING)


def _with_date(day: object, time: object) -> object:
    if _is_blank(time):
        return day
    is_time_alone = isinstance(time, str) and ":" in time[:4]
    return f"{day} {time}" if is_time_alone and not _is_blank(day) else time


def _text(content: object) -> str | None:
    """The words of content that is a number, or a list of parts as in models' APIs."""
    if content is None or isinstance(content, str):
        return content
    if isinstance(content, int | float) and not isinstance(content, bool):
        return str(content)
    if isinstance(content, Mapping):
        if content.get("type") in ("tool_result", "tool_use", "thinking"):
            return None
        return _text(content.get(fields_of(tuple(content)).content))
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text, content))) or None
    raise BadRecordError(f'"content" must be text, not {_describe(content)}')


def _sender(record: Mapping[Any, Any], fields: Fields) -> tuple[str, str | None]:
    """Their name, and their id if the record has one."""
    if not fields.senders:
        raise BadRecordError('"sender" is missing')
    for key, id_key in zip(fields.senders, fields.accounts, strict=True):
        value = record[key]
        if name := _name(value, "sender"):
            account = value.get("id") if type(value) is dict else id_key and record[id_key]
            return name, _identifier(account, "sender") if type(account) in (str, int, float) else None
    return "", None


def _name(value: object, field: str) -> str:
    if type(value) is str:
        return tidy(value)
    if isinstance(value, Mapping):
        return next((_name(value[key], field) for key in _NAME_KEYS if value.get(key)), "")
    return _identifier(value, field) or ""


def _identifier(value: object, field: str) -> str | None:
    if type(value) is int:
        return str(value)
    if _is_blank(value) or value != value:  # pandas writes a missing value as NaN
        return None
    if isinstance(value, str | float):
        # pandas and spreadsheets write 3 as 3.0 in a column that has blanks.
        text = tidy(str(value).strip())
        return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text
    raise BadRecordError(f'"{field}" must be text or a number, not {_describe(value)}')


def _url(value: object) -> str | None:
    return tidy(value) if isinstance(value, str) and value.startswith(("https://", "http://")) else None


def _reactions(value: object) -> tuple[tuple[str, str], ...]:
    if not value or _is_blank(value):
        return ()
    try:
        if isinstance(value, str):
            value = json.loads(value)
        if isinstance(value, list):
            value = {item.get("emoji") or item["name"]: item["users"] for item in value}
        if isinstance(value, Mapping):
            return tuple(
                (tidy(emoji).strip(":"), _name(name, "reactions"))
                for emoji, names in value.items()
                for name in ([names] if isinstance(names, str) else names or ())
            )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise BadRecordError('"reactions" must give each emoji its people, as in {"+1": ["ana", "bo"]}')
