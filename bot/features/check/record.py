"""Check a claim or a draft against one channel's record. It needs no store, so the Python API uses it too."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bot.features.record_access import RecordAccess
from core.events import Gap, Message, Person
from core.findings import Finding
from core.judge import Judge
from core.record.record import Supposing
from core.witnesses.gate import Risk
from core.witnesses.record import asked, drafted, on_record

if TYPE_CHECKING:
    from bot.features.model_reader import ModelReader

# The service notes every few seconds that it still hears a channel.
STILL_HEARD = 120


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckRequest:
    claim: str
    channel: str | None = None
    context: str = ""
    web: bool = True
    panel: bool = False
    risk: Risk | None = None
    caller: str | None = None
    approvers: Sequence[str] = ()
    sender: Person | str | None = None  # for a draft, which is judged as if they posted it now
    thread: str | None = None


@dataclass(frozen=True, slots=True)
class RecordCheck:
    message: Message
    findings: list[Finding]
    people: list[Person]
    notes: list[str]  # what the model did not read


async def ask_the_record(
    question: CheckRequest, access: RecordAccess, reader: "ModelReader | None", *, heard_until: float | None = None
) -> RecordCheck:
    """Without `heard_until`, as for an import, the record is taken as it stood at its end."""
    now = time.time()
    is_unheard = heard_until is not None and now - heard_until > STILL_HEARD
    gap = Gap(at=heard_until or 0, until=now, reason="OnRecord is not running") if is_unheard else None

    def place(judge: Judge) -> Message:
        at = None if heard_until is None else now
        if question.sender is None:
            return asked(question.claim, at, judge)
        return drafted(question.claim, at, judge, sender=question.sender, thread=question.thread)

    readings = []
    if reader:
        readings = await reader.read_aside(access, await access.consult(place), handed_in=question.sender is None)
    notes = reader.notes() if reader else []

    def judge_it(judge: Judge) -> RecordCheck:
        message = place(judge)  # again, so that it comes after whatever was said while the model read
        if question.sender is None:
            caller, approvers, risk = question.caller, question.approvers, question.risk
            found = on_record(
                judge, message, caller=caller, approvers=approvers, risk=risk, unheard=gap, remarks=readings
            )
        else:
            found = judge.check(message, readings, supposing=Supposing(unheard=gap))
        noted = [replace(each, explanation=" ".join([each.explanation, *notes])) for each in found]
        return RecordCheck(message, noted, judge.record.people(), notes)

    return await access.consult(judge_it)
