"""Check a claim or a draft against one channel's record. It needs no store, so the Python API uses it too."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bot.features.record_access import RecordAccess
from core.events import Channel, Gap, Message, Person
from core.findings import Finding, Ruling
from core.judge import Judge
from core.judging.remarks import world_finding
from core.record.record import Supposing
from core.witnesses.gate import GateResult, Risk, decide
from core.witnesses.outward import is_private
from core.witnesses.panel import Opinion, convene
from core.witnesses.record import asked, drafted, on_record, unsettled, with_the_rest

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
    request: CheckRequest, access: RecordAccess, reader: "ModelReader | None", *, heard_until: float | None = None
) -> RecordCheck:
    """`heard_until` is when the bot last heard the channel. It is None for an import, which is judged at its end."""
    now = time.time()
    is_unheard = heard_until is not None and now - heard_until > STILL_HEARD
    gap = Gap(at=heard_until or 0, until=now, reason="OnRecord is not running") if is_unheard else None

    def place(judge: Judge) -> Message:
        at = None if heard_until is None else now
        if request.sender is None:
            return asked(request.claim, at, judge)
        return drafted(request.claim, at, judge, sender=request.sender, thread=request.thread)

    readings = []
    if reader:
        readings = await reader.read_aside(access, await access.consult(place), handed_in=request.sender is None)
    notes = reader.notes() if reader else []

    def judge_it(judge: Judge) -> RecordCheck:
        message = place(judge)  # again, so that it comes after whatever was said while the model read
        if request.sender is None:
            caller, approvers, risk = request.caller, request.approvers, request.risk
            found = on_record(
                judge, message, caller=caller, approvers=approvers, risk=risk, unheard=gap, remarks=readings
            )
        else:
            found = judge.check(message, readings, supposing=Supposing(unheard=gap))
        noted = [replace(each, explanation=" ".join([each.explanation, *notes])) for each in found]
        return RecordCheck(message, noted, judge.record.people(), notes)

    return await access.consult(judge_it)


def gate_by_opinions(channel: Channel, checked: RecordCheck, opinions: Sequence[Opinion], risk: Risk) -> GateResult:
    """The caller's own validators stand in for the web and the panel, so they have no say on the team's matters."""
    message, whole = checked.message, (0, len(checked.message.text))
    if checked.findings:
        return decide(with_the_rest(channel, message, checked.findings), None, risk)
    if is_private(message.text, checked.people):
        why = "That is the team's own matter, and the record does not settle it."
        return decide([unsettled(channel, message, whole, why)], None, risk)
    finding = world_finding(channel, message, whole, Ruling.unverifiable("The record does not settle it."))
    return decide([finding], convene(opinions) if opinions else None, risk)
