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
from core.events import NO_TIME, Message, Person
from core.findings import Verdict
from core.judging.work import check_worked
from core.readers.context import Context
from core.readers.names import Directory
from core.readers.rules.work.claims import claims_in
from core.readers.rules.work.runs import acts_of
from core.record.entries import Turn
from core.record.record import Record
from core.record.storage import MemoryStorage
from core.rules import Rules

_AGENT = Person(id="assistant", name="assistant", bot=True)
_ADVICE = "Fix it and run the check again, or say what was run and what came of it."


def why_not_to_stop(log: Path, closing: str | None) -> str | None:
    """The log can lag behind `closing`. Without one, the agent's last words in the log are checked."""
    lines = list(_lines_of(log))
    tools = [line.tool for line in lines if line.tool]
    text = closing or next((line.text for line in lines[-1:] if line.sender.bot), "")
    # Not through a Judge, whose other readers would double the time that it takes to start.
    storage = MemoryStorage()
    for position, tool in enumerate(tools):
        storage.put(
            Turn(
                Message(id=str(position), at=NO_TIME, sender=_AGENT, text=""), (NO_TIME, position), tuple(acts_of(tool))
            )
        )
    turn = Turn(Message(id="closing", at=NO_TIME, sender=_AGENT, text=text), (NO_TIME, len(tools)))
    record = Record(storage, Rules(), turn.order)
    faults = (
        "\n".join(
            [f'You wrote "{turn.words(claim.span)}". {ruling.explanation}', *(each.quote for each in ruling.evidence)]
        )
        for claim in claims_in(Context(turn, (), record, storage, Directory(())))
        if (ruling := check_worked(claim, turn, record)).verdict in (Verdict.CONTRADICTED, Verdict.DISPUTED)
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
