"""JSON files: an array, JSON Lines, or either wrapped in {"messages": [...]}. The first record tells whose they are."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Any, Protocol

from adapters.files.agent_logs import AgentLog
from adapters.files.conversation import Conversation
from adapters.files.fields import fields_of, plain_name
from adapters.files.json_stream import JsonStream
from adapters.files.skips import BadRecordError
from adapters.files.transcript import Transcript
from core.errors import InputError

_OPENING = re.compile(r'\s*(?:\{|\[\s*(?:[{\["\]]|null\b|$))')
_WRAPPERS = frozenset(
    {"messages", "conversation", "conversations", "chat", "chathistory", "chatmessages", "history", "transcript"}
    | {"turns", "log", "data", "items", "records", "results", "segments", "utterances"}
)


def is_json(head: str) -> bool:
    return bool(_OPENING.match(head))


def read_json(transcript: Transcript) -> list[Conversation]:
    with transcript.source.text(transcript.options.encoding) as text:
        return _JsonFile(transcript, JsonStream(text, transcript.source.name)).read()


class Export(Protocol):
    """The reader of a platform's own records."""

    def add(self, record: object, place: str) -> None: ...

    def conversations(self, header: dict[str, Any]) -> list[Conversation]: ...


class _JsonFile:
    def __init__(self, transcript: Transcript, stream: JsonStream) -> None:
        self._transcript = transcript
        self._stream = stream
        self._header: dict[str, Any] = {}
        self._export: Export | None = None
        self._agent_log = AgentLog()
        self._started = False
        self._wrapped = 0
        self._inside_list = False

    def read(self) -> list[Conversation]:
        stream = self._stream
        first = True
        while mark := stream.peek():
            line = stream.line
            if mark == "`":  # the fence around JSON that was copied from a chat
                stream.skip_line()
                continue
            try:
                if mark == "[":
                    self._take_all(stream.items())
                elif mark == "{" and first:
                    self._take_first_object()
                else:
                    self._take(stream.value())
            except BadRecordError as error:
                if self._inside_list:
                    raise InputError(f"{self._transcript.source.name}, line {stream.line}: {error}") from None
                self._transcript.damaged(f"line {line}", error)
                if stream.line == line:
                    stream.skip_line()
            first = False
        if self._export:
            return self._export.conversations(self._header)
        return self._transcript.conversations(_title(self._header))

    def _take_first_object(self) -> None:
        """It may wrap the whole file, and so is read a key at a time."""
        stream = self._stream
        for key in stream.keys():  # noqa: SIM118
            is_list = plain_name(key) in _WRAPPERS and stream.peek() == "["
            if is_list and (self._wrapped or not _is_message(self._header)):
                self._wrapped = 1
                self._take_all(stream.items())
            else:
                self._header[key] = stream.value()
        if not self._wrapped:
            record, self._header = self._header, {}
            self._take(record)

    def _take_all(self, records: Iterable[Any]) -> None:
        self._inside_list = True
        for record in records:
            self._take(record)
        self._inside_list = False

    def _take(self, record: Any) -> None:
        if not self._started:
            self._started = True
            self._export = self._export_for(record)
        if self._export:
            self._export.add(record, f"line {self._stream.line}")
        elif type(record) is dict and not _is_message(record) and (inner := _wrapped_in(record)):
            self._wrapped += 1
            name = _title(record) or f"conversation {self._wrapped}"
            for message in chain.from_iterable(map(AgentLog().records, inner)):
                self._transcript.add_record(message, self._stream.line, name)
        else:
            for message in self._agent_log.records(record):
                self._transcript.add_record(message, self._stream.line)

    def _export_for(self, record: Any) -> Export | None:
        if not isinstance(record, dict):
            return None
        if isinstance(record.get("author"), dict) and ("guild" in self._header or "timestampEdited" in record):
            from adapters.files.formats.discord_export import DiscordExport

            return DiscordExport(self._transcript)
        if record.get("type") == "message" and isinstance(record.get("ts"), str) and "sender" not in record:
            from adapters.files.formats.slack_export import SlackHistory

            return SlackHistory(self._transcript.skips, self._transcript.source.path.stem)
        return None


def _is_message(record: dict[str, Any]) -> bool:
    fields = fields_of(tuple(record))
    return bool(fields.senders and fields.content)


def _wrapped_in(record: dict[str, Any]) -> list[Any] | None:
    return next((inner for key, inner in record.items() if type(inner) is list and plain_name(key) in _WRAPPERS), None)


def _title(wrapper: dict[str, Any]) -> str:
    names = (wrapper.get(key) for key in ("channel", "title", "name"))
    return next((name for name in names if isinstance(name, str) and name.isprintable()), "")
