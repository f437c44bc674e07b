"""The Python API's one class."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, cast

from adapters.files.agent_logs import AgentLog
from adapters.files.builder import ChannelBuilder, Dial
from adapters.files.lines import Cast, Line
from adapters.files.options import ReadOptions
from adapters.files.records import read_record
from adapters.files.times import Clock
from adapters.reports.rendering import Format, format_for, format_named, render, save
from bot.features.answers.asking import Answer, ask
from bot.features.record_access import RecordAccess
from bot.surfaces.library.custom_kind import Check, custom_kind
from bot.surfaces.library.running import gate_on, run_feature
from core.errors import InputError
from core.events import Message
from core.findings import Finding, Severity, Status, Verdict
from core.judge import ExtraCheck, Judge
from core.judging.checks import CHECKS
from core.report import Report, is_called, report_on
from core.rules import Rules
from core.witnesses.gate import GateResult
from core.witnesses.panel import Opinion
from core.witnesses.record import NO_CHANNEL

if TYPE_CHECKING:
    from bot.features.model_reader import ModelReader

_DEFAULT_CHANNEL = "conversation"


class Statistics(TypedDict):
    messages: int
    people: int
    claims: int
    supported: int
    contradicted: int
    disputed: int
    unverifiable: int
    contradiction_rate: float  # contradicted claims over all claims; 0 where there are none


class Auditor:
    """Checks each message's claims against the messages before it. It keeps the conversation in memory.

    With `closed_world`, nothing happens outside the conversation, so silence in it is evidence. With `model`,
    that model is sent the messages to read; without it, no service is called.
    """

    def __init__(self, *, closed_world: bool = False, model: str | None = None) -> None:
        self._model = model
        self._rules = Rules(closed_world=closed_world)
        self._kinds = {claim.kind for claim in CHECKS}
        self._checks: list[ExtraCheck] = []  # every judge shares this list
        self.reset()

    def reset(self) -> None:
        """Forget every message and finding. Custom kinds of claim stay."""
        self._cast = Cast()
        self._agent_log = AgentLog()
        self._channels: dict[str, tuple[ChannelBuilder, Judge]] = {}
        self._position = 0
        self._unread: dict[Judge, list[str]] = {}  # the ids of the messages that the model has yet to read

    def add_message(
        self,
        sender: str,
        content: str,
        *,
        id: str | int | None = None,  # noqa: A002
        channel: str | None = None,
        thread: str | int | None = None,
        reply_to: str | int | None = None,
        timestamp: datetime | str | float | None = None,
        reactions: Mapping[str, Iterable[str]] | None = None,
        bot: bool = False,
        url: str | None = None,
    ) -> list[Finding]:
        """Record a message, and return the findings on its claims."""
        record = {"sender": sender, "content": content, "id": id, "channel": channel, "thread": thread}
        line = self._read(
            record | {"reply_to": reply_to, "timestamp": timestamp, "reactions": reactions, "bot": bot, "url": url}
        )
        if line is None:
            raise InputError('"content" must be text')
        judge, message_id = self._add(line)
        self._read_with_model()
        return [each for each in judge.storage.findings_on(message_id) if each.status is not Status.WITHDRAWN]

    def add_tool_run(
        self,
        sender: str,
        command: str,
        output: str = "",
        *,
        exit_status: int | None = None,
        edits: Sequence[str] = (),
        channel: str | None = None,
        timestamp: datetime | str | float | None = None,
    ) -> None:
        """Record what an agent ran or edited. Its later claims of work are held to that."""
        tool = {"command": command, "output": output, "exit_status": exit_status, "edits": edits}
        record = {"sender": sender, "tool": tool, "channel": channel, "timestamp": timestamp, "bot": True}
        if line := self._read(record):
            self._add(line)

    def audit_conversation(self, messages: Iterable[Mapping[str, Any]]) -> list[Finding]:
        """Record messages given as in a conversation file, and return their findings. One bad record adds none."""
        if isinstance(messages, str | bytes | Mapping):
            raise InputError('expected a list of messages, such as [{"sender": "ana", "content": "hello"}]')
        lines: list[Line | None] = []
        for number, record in enumerate(messages, 1):
            try:
                lines += map(self._read, self._agent_log.records(record))
            except InputError as error:
                raise InputError(f"message {number}: {error}") from None
        before = {finding.id for finding in self.get_findings()}
        for line in lines:
            if line is None:
                self._position += 1
            else:
                self._add(line)
        self._read_with_model()
        return [finding for finding in self.get_findings() if finding.id not in before]

    def register_claim_kind(self, name: str, pattern: str | re.Pattern[str], check: Check) -> None:
        """From now on, call `check(match, message, earlier)` for each match. It gives a Ruling, or None to pass."""
        if not name or name in self._kinds:
            raise InputError(f"a kind of claim needs a name of its own, and {name!r} is not one")
        self._checks.append(custom_kind(name, pattern, check))
        self._kinds.add(name)

    def gate(
        self,
        claim: str,
        *,
        risk: str = "medium",
        channel: str | None = None,
        caller: str | None = None,
        approvers: Sequence[str] = (),
        validators: Iterable[Opinion | Mapping[str, Any]] = (),
    ) -> GateResult:
        """Whether to act on a claim, by the record so far and by your own validators' results. Nothing is recorded."""
        judges = self._judges_of(channel)
        if len(judges) > 1 or (channel is not None and not judges):
            labels = ", ".join(repr(judge.channel.label) for _, judge in self._channels.values()) or "none"
            raise InputError(f"name one channel to check the claim against; the channels are {labels}")
        judge = judges[0] if judges else Judge(NO_CHANNEL, rules=self._rules, extra_checks=self._checks)
        return gate_on(judge, claim, risk, model=self._model, caller=caller, approvers=approvers, validators=validators)

    def ask(self, question: str, *, channel: str | None = None) -> Answer:
        """Answer a question from the conversation so far, or from one channel of it. Nothing is recorded."""
        judges = self._judges_of(channel)
        if channel is not None and not judges:
            raise InputError(f"there is no channel called {channel!r}")
        accesses = list(map(RecordAccess.in_memory, judges))
        return run_feature(self._model, lambda reader: ask(question, accesses, reader.model if reader else None))

    def get_findings(self) -> list[Finding]:
        """Every finding that stands, channel by channel, oldest first."""
        findings = (finding for _, judge in self._channels.values() for finding in judge.findings)
        return [finding for finding in findings if finding.status is not Status.WITHDRAWN]

    def get_contradictions(self) -> list[Finding]:
        return [finding for finding in self.get_findings() if finding.is_contradiction]

    def get_critical_contradictions(self) -> list[Finding]:
        return [finding for finding in self.get_contradictions() if finding.severity is Severity.CRITICAL]

    def get_verified_claims(self) -> list[Finding]:
        """The findings whose verdict is `supported`."""
        return [finding for finding in self.get_findings() if finding.verdict is Verdict.SUPPORTED]

    def get_statistics(self) -> Statistics:
        totals = self._report().totals
        return cast(Statistics, asdict(totals) | {"contradiction_rate": totals.contradiction_rate})

    def generate_report(
        self,
        path: str | PathLike[str] | None = None,
        *,
        format: str | None = None,  # noqa: A002
    ) -> str:
        """The report, also written to `path` if given. For a .docx or .xlsx file, what is returned is plain text."""
        chosen = format_named(format) if format else format_for(Path(path)) if path else Format.TEXT
        if chosen.is_binary and not path:
            raise InputError(f"a {chosen.suffix} report is a file; give its path")
        report = self._report()
        content = render(report, chosen)
        if path:
            save(content, Path(path))
        return (render(report, Format.TEXT) if chosen.is_binary else content).decode("utf-8-sig")

    def export_json(self, path: str | PathLike[str] | None = None) -> str:
        """What `onrecord audit --format json` prints, also written to `path` if given."""
        return self.generate_report(path, format=Format.JSON)

    def _judges_of(self, channel: str | None) -> list[Judge]:
        return [judge for _, judge in self._channels.values() if channel is None or is_called(judge.channel, channel)]

    def _read(self, record: object) -> Line | None:
        clock = Clock(ReadOptions())
        line = read_record(record, self._cast, clock)
        if clock.is_guessing:
            raise InputError("the timestamp may start with the day or the month; write it as 2026-03-02T09:14:00Z")
        return line

    def _add(self, line: Line) -> tuple[Judge, str]:
        self._position += 1
        if line.channel not in self._channels:
            builder = ChannelBuilder(line, _DEFAULT_CHANNEL, self._cast, Dial())
            self._channels[line.channel] = builder, Judge(builder.channel, rules=self._rules, extra_checks=self._checks)
        builder, judge = self._channels[line.channel]
        events = builder.events_of(line, self._position)
        judge.advance(events)
        message_id = next((event.id for event in events if isinstance(event, Message)), "")
        if self._model:
            self._unread.setdefault(judge, []).append(message_id)
        return judge, message_id

    def _read_with_model(self) -> None:
        async def read(reader: "ModelReader | None") -> None:
            for judge, ids in self._unread.items():
                self._unread[judge] = await reader.read_among(RecordAccess.in_memory(judge), ids) if reader else []

        if any(self._unread.values()):
            run_feature(self._model, read)

    def _report(self) -> Report:
        judges = (judge for _, judge in self._channels.values())
        return Report(channels=tuple(report_on(judge.channel, judge.record, judge.findings) for judge in judges))
