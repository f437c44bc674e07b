"""Check a claim or a draft against the record, the repository, the web and the panel; with a risk, as a gate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from adapters.store.store import Store
from bot.features.check import record
from bot.features.check.panel import ask_panel
from bot.features.check.record import CheckRequest
from bot.features.check.world import NO_FACT, WorldChecker, WorldOutcome, leaves_something_open, merged
from bot.features.model_reader import ModelReader
from bot.features.models import Models
from bot.features.record_access import RecordAccess
from bot.features.scope import only_channel
from bot.features.work.repositories import repository_of
from core.errors import InputError
from core.events import Channel, Message
from core.findings import WORLD, Finding, Ruling, Status, Verdict
from core.judge import Judge
from core.judging.remarks import with_witnessed, world_finding
from core.report import is_called
from core.text.periods import HOUR
from core.witnesses.gate import GateResult, Risk, decide, to_revise
from core.witnesses.panel import Panel
from core.witnesses.record import NO_CHANNEL, people_of, with_the_rest
from core.witnesses.wording import why_no_claim

_CONTEXT_MESSAGES = 3
_CONTEXT_CHARACTERS = 400


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckResult:
    findings: Sequence[Finding] = ()
    panel: Panel | None = None
    gate: GateResult | None = None
    notes: Sequence[str] = ()


async def check_claim(request: CheckRequest, store: Store, models: Models) -> CheckResult:
    if request.sender is None and not request.claim.strip():
        raise InputError("the claim is empty")
    if request.panel and not models.panel:
        raise InputError(
            "the panel needs ANTHROPIC_API_KEY, or validators in ONRECORD_PANEL such as NAME@http://HOST:PORT"
        )
    channel, on_record = await _ask_the_record(request, store, models)
    message, people = on_record.message, on_record.people
    work = await _ask_the_checks(channel, message, store, models)
    findings = sorted(with_witnessed(on_record.findings, work), key=lambda finding: finding.span)
    if not request.web:
        return CheckResult(findings=findings, notes=on_record.notes)
    if not work and (reason := why_no_claim(message.text)):
        return _no_claim(request, channel, message, reason)
    if not leaves_something_open(message, findings):
        return CheckResult(findings=findings, gate=decide(findings, None, request.risk) if request.risk else None)

    checked = await WorldChecker(models, store.web_cache).check(message, findings, people, context=request.context)
    findings = merged(channel, message, findings, checked)
    if not findings:
        return _no_claim(request, channel, message, "There is no claim in that which a source could settle.")
    if request.risk:
        return await _gate(request, request.risk, models, with_the_rest(channel, message, findings), checked)
    return CheckResult(findings=findings, panel=await _panel(request, models, findings) if request.panel else None)


async def _ask_the_checks(channel: Channel, message: Message, store: Store, models: Models) -> list[Finding]:
    if not models.settings.repositories:
        return []
    from bot.features.work.inspector import Inspector

    return await Inspector(store, models.settings).check(channel, message)


async def _gate(
    request: CheckRequest, risk: Risk, models: Models, findings: list[Finding], checked: list[WorldOutcome]
) -> CheckResult:
    no_fact = next((each.outcome for each in checked if each.part.sort in NO_FACT), None)
    if isinstance(no_fact, Ruling) and not any(finding.is_contradiction for finding in findings):
        return CheckResult(findings=findings, gate=to_revise(f"{no_fact.explanation} State a fact.", risk))
    wants_panel = models.panel and (request.panel or models.settings.panel or risk is Risk.HIGH)
    if wants_panel and not models.has_key:
        # With only local models there is no web search. That is not a failed search, so the panel is still asked.
        sorted_out = {each.part.span for each in checked if each.part.standalone}
        findings = [_without_the_web(finding) if finding.span in sorted_out else finding for finding in findings]
    is_open = all(f.status is Status.DONE and not f.is_contradiction for f in findings if f.kind == WORLD)
    is_asked = wants_panel and is_open and any(finding.kind == WORLD for finding in findings)
    panel = await _panel(request, models, findings) if is_asked else None
    return CheckResult(findings=findings, panel=panel, gate=decide(findings, panel, risk))


def _without_the_web(finding: Finding) -> Finding:
    if finding.status is Status.DONE:
        return finding
    explanation = "The web was not searched, for want of ANTHROPIC_API_KEY."
    return replace(finding, status=Status.DONE, verdict=Verdict.UNVERIFIABLE, explanation=explanation)


async def _panel(request: CheckRequest, models: Models, findings: Sequence[Finding]) -> Panel:
    evidence = [item for finding in findings for item in finding.evidence]
    return await ask_panel(models, request.claim, evidence, context=request.context)


def _no_claim(request: CheckRequest, channel: Channel, message: Message, reason: str) -> CheckResult:
    if request.risk:
        return CheckResult(gate=to_revise(reason, request.risk))
    return CheckResult(findings=[world_finding(channel, message, (0, len(message.text)), Ruling.unverifiable(reason))])


async def _ask_the_record(request: CheckRequest, store: Store, models: Models) -> tuple[Channel, record.RecordCheck]:
    if request.channel is None:
        checked = await record.ask_the_record(request, RecordAccess.in_memory(Judge(NO_CHANNEL)), None)
        why = "That is for a channel's record to settle: name the channel."
        return NO_CHANNEL, replace(checked, findings=[_unverifiable(finding, why) for finding in checked.findings])
    known = await store.channels.with_events([request.channel]) or await store.channels.with_events()
    named = [each for each in known if is_called(each, request.channel)]
    # A channel that is tied to a repository can be asked about before anything is said in it.
    silent = replace(NO_CHANNEL, id=request.channel, name=request.channel.removeprefix("#"))
    if not named and repository_of(models.settings, silent):
        return silent, await record.ask_the_record(request, RecordAccess.in_memory(Judge(silent)), None)
    listed = ", ".join(repr(each.label) for each in known[:10]) or "none: see `onrecord import`"
    channel = only_channel(
        request.channel, named, f"--channel: {request.channel!r} is not on record; the channels are {listed}"
    )
    access, heard_until = await RecordAccess.in_store(store, channel), await store.channels.heard_until(channel)
    reader = ModelReader(models.reader()) if models.settings.reader else None
    return channel, await record.ask_the_record(request, access, reader, heard_until=heard_until)


def _unverifiable(finding: Finding, why: str) -> Finding:
    return replace(finding, verdict=Verdict.UNVERIFIABLE, explanation=why, hint=None)


async def check_message_on_web(
    store: Store, world: WorldChecker, channel: Channel, message: Message, found: Sequence[Finding]
) -> list[Finding]:
    """The answer is for whoever asked: it is not logged, so a private question never leads to a public correction."""
    people = await store.consult(channel, people_of)
    earlier = await store.consult(channel, lambda judge: _said_before(judge, message))
    checked = await world.check(message, found, people, context=earlier)
    return merged(channel, message, found, checked)


def _said_before(judge: Judge, message: Message) -> str:
    """For what "it" or "that" means. A claim that was typed into the command stands alone."""
    if judge.record.turn(message.id) is None:
        return ""
    context = judge.context(message)
    nearby = [turn.message for turn in (*context.recent, context.root) if turn and message.at - turn.message.at < HOUR]
    return "\n".join(each.text[:_CONTEXT_CHARACTERS] for each in reversed(nearby[:_CONTEXT_MESSAGES]))
