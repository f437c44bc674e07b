"""Whether a coding agent's closing message holds up against its log. It needs no store and no settings."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from adapters.files.agent_logs import AgentLog
from adapters.files.lines import Cast, Line
from adapters.files.options import ReadOptions
from adapters.files.records import read_record
from adapters.files.times import Clock
from core.errors import InputError
from core.events import NO_TIME, Channel, Message, Person
from core.findings import WORK, Verdict
from core.judge import Judge

_AGENT = Person(id="assistant", name="assistant", bot=True)
_ADVICE = "Fix it and run the check again, or say what was run and what came of it."


def why_not_to_stop(log: Path, closing: str | None) -> str | None:
    """The log can lag behind `closing`. Without one, the agent's last words in the log are checked."""
    lines = list(_lines_of(log))
    tools = [line.tool for line in lines if line.tool]
    text = closing or next((line.text for line in lines[-1:] if line.sender.bot), "")
    judge = Judge(Channel(platform="hook", workspace="", id="hook"))
    judge.advance(Message(id=str(n), at=NO_TIME, sender=_AGENT, text="", tool=tool) for n, tool in enumerate(tools))
    faults = (
        "\n".join([f'You wrote "{finding.claim}". {finding.explanation}', *(item.quote for item in finding.evidence)])
        for finding in judge.check(Message(id="closing", at=NO_TIME, sender=_AGENT, text=text))
        if finding.kind == WORK and finding.verdict in (Verdict.CONTRADICTED, Verdict.DISPUTED)
    )
    reasons = list(dict.fromkeys(faults))
    return "\n\n".join([*reasons, _ADVICE]) if reasons else None


def _lines_of(log: Path) -> Iterator[Line]:
    """The log is still being written, so its last line may be half of one."""
    agent_log, cast, clock = AgentLog(), Cast(), Clock(ReadOptions())
    with log.open("rb") as rows:
        for row in rows:
            with suppress(ValueError, InputError):
                yield from filter(None, (read_record(each, cast, clock) for each in agent_log.records(json.loads(row))))
