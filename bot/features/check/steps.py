"""The steps of checking a claim, for every surface: the record, then configured checks, then outside witnesses.

This needs no store, so that the Python API can use it. `claim.py` supplies the configured witnesses.
"""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bot.features.record_access import RecordAccess
from core.events import Channel, Gap, Message, Person
from core.findings import Finding, Ruling, Status, Verdict, Withdrawal
from core.judge import Judge
from core.judging.remarks import with_witnessed, world_finding
from core.record.record import Supposing
from core.witnesses.gate import GateResult, Risk, decide, to_revise
from core.witnesses.outward import is_private
from core.witnesses.panel import Opinion, Panel, convene
from core.witnesses.record import asked, drafted, on_record, unsettled, with_the_rest
from core.witnesses.wording import leaves_something_open, why_no_claim

if TYPE_CHECKING:
    from bot.features.model_reader import ModelReader

# The service notes every few seconds that it still hears a channel.
STILL_HEARD = 120


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckRequest:
    claim: str
    channel: Channel | str | None = None  # the one in which it is asked, or a name or key to look up
    context: str = ""
    web: bool = True
    panel: bool = False
    risk: Risk | None = None
    caller: str | None = None
    approvers: Sequence[str] = ()
    sender: Person | str | None = None  # for a draft, which is judged as if they posted it now
    thread: str | None = None
    said: Message | None = None  # where the claim is a message in the channel, which is judged as of its own time


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckResult:
    findings: Sequence[Finding] = ()
    panel: Panel | None = None
    gate: GateResult | None = None
    notes: Sequence[str] = ()
    pending: Finding | None = None  # stands for what a slower witness has yet to say
    is_objected: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordCheck:
    channel: Channel
    message: Message
    findings: list[Finding]
    people: list[Person]
    notes: list[str]  # what the model did not read
    is_on_record: bool  # the message itself
    is_objected: bool  # its correction was marked as not right


@dataclass(frozen=True, slots=True, kw_only=True)
class Witnesses:
    access: RecordAccess
    outside: Callable[[CheckRequest, RecordCheck], Awaitable[CheckResult]]  # is asked what the others leave open
    reader: "ModelReader | None" = None
    checks: Callable[[Channel, Message], Awaitable[list[Finding]]] | None = None
    heard_until: float | None = None  # when the bot last heard the channel; an import is judged at its end
    no_record: str = ""  # why the record can settle nothing, if so


async def run_check(request: CheckRequest, witnesses: Witnesses) -> CheckResult:
    checked = await ask_the_record(request, witnesses)
    # A claim of work that was said is held to the branch as it stood then, by the service.
    work = await witnesses.checks(checked.channel, checked.message) if witnesses.checks and not request.said else []
    findings = sorted(with_witnessed(checked.findings, work), key=lambda finding: finding.span)
    if not request.web or checked.is_objected:
        return CheckResult(findings=findings, notes=checked.notes, is_objected=checked.is_objected)
    if request.sender is None and not work and (reason := why_no_claim(checked.message.text)):
        return no_claim(request, checked, reason)
    if not leaves_something_open(checked.message, findings):
        return CheckResult(findings=findings, gate=decide(findings, None, request.risk) if request.risk else None)
    return await witnesses.outside(request, replace(checked, findings=findings))


def no_claim(request: CheckRequest, checked: RecordCheck, reason: str) -> CheckResult:
    if request.risk:
        return CheckResult(gate=to_revise(reason, request.risk))
    whole = (0, len(checked.message.text))
    return CheckResult(findings=[world_finding(checked.channel, checked.message, whole, Ruling.unverifiable(reason))])


async def ask_the_record(request: CheckRequest, witnesses: Witnesses) -> RecordCheck:
    now, access, reader, heard_until = time.time(), witnesses.access, witnesses.reader, witnesses.heard_until
    is_unheard = heard_until is not None and now - heard_until > STILL_HEARD
    gap = Gap(at=heard_until or 0, until=now, reason="OnRecord is not running") if is_unheard else None

    def place(judge: Judge) -> Message:
        at = None if heard_until is None else now
        if request.sender is None:
            return asked(request.claim, at, judge)
        return request.said or drafted(request.claim, at, judge, sender=request.sender, thread=request.thread)

    def is_on_record(judge: Judge) -> bool:
        return request.said is not None and judge.record.turn(request.said.id) is not None

    readings = []
    if reader and not await access.consult(is_on_record):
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
            stored = list(judge.storage.findings_on(message.id)) if request.said else []
            found = stored or judge.check(message, readings, supposing=Supposing(unheard=gap))
        standing = [replace(each, explanation=" ".join([each.explanation, *notes])) for each in found if _stands(each)]
        if why := witnesses.no_record:
            standing = [replace(each, verdict=Verdict.UNVERIFIABLE, explanation=why, hint=None) for each in standing]
        return RecordCheck(
            channel=judge.channel,
            message=message,
            findings=standing,
            people=judge.record.people(),
            notes=notes,
            is_on_record=is_on_record(judge),
            is_objected=any(each.withdrawal is Withdrawal.NOT_RIGHT for each in found),
        )

    return await access.consult(judge_it)


def _stands(finding: Finding) -> bool:
    return finding.status is not Status.WITHDRAWN


async def ask_validators(opinions: Sequence[Opinion], request: CheckRequest, checked: RecordCheck) -> CheckResult:
    """The caller's own validators stand in for the web and the panel, so they have no say on the team's matters."""
    channel, message, whole, panel = checked.channel, checked.message, (0, len(checked.message.text)), None
    if checked.findings:
        findings = with_the_rest(channel, message, checked.findings)
    elif is_private(message.text, checked.people):
        why = "That is the team's own matter, and the record does not settle it."
        findings = [unsettled(channel, message, whole, why)]
    else:
        findings = [world_finding(channel, message, whole, Ruling.unverifiable("The record does not settle it."))]
        panel = convene(opinions) if opinions else None
    gate = decide(findings, panel, request.risk) if request.risk else None
    return CheckResult(findings=findings, panel=panel, gate=gate)
