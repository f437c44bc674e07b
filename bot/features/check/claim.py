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
from core.witnesses.gate import GateResult, Risk, decide, to_revise
from core.witnesses.panel import Panel
from core.witnesses.record import NO_CHANNEL, with_the_rest
from core.witnesses.wording import why_no_claim


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckResult:
    findings: Sequence[Finding] = ()
    panel: Panel | None = None
    gate: GateResult | None = None
    notes: Sequence[str] = ()


async def check_claim(question: CheckRequest, store: Store, models: Models) -> CheckResult:
    if question.panel and not models.panel:
        raise InputError(
            "the panel needs ANTHROPIC_API_KEY, or validators in ONRECORD_PANEL such as NAME@http://HOST:PORT"
        )
    channel, on_record = await _ask_the_record(question, store, models)
    message, people = on_record.message, on_record.people
    work = await _ask_the_checks(channel, message, store, models)
    findings = sorted(with_witnessed(on_record.findings, work), key=lambda finding: finding.span)
    if not question.web:
        return CheckResult(findings=findings, notes=on_record.notes)
    if not work and (reason := why_no_claim(message.text)):
        return _no_claim(question, channel, message, reason)
    if not leaves_something_open(message, findings):
        return CheckResult(findings=findings, gate=decide(findings, None, question.risk) if question.risk else None)

    checked = await WorldChecker(models, store.web_cache).check(message, findings, people, context=question.context)
    findings = merged(channel, message, findings, checked)
    if not findings:
        return _no_claim(question, channel, message, "There is no claim in that which a source could settle.")
    if question.risk:
        return await _gate(question, question.risk, models, with_the_rest(channel, message, findings), checked)
    return CheckResult(findings=findings, panel=await _panel(question, models, findings) if question.panel else None)


async def _ask_the_checks(channel: Channel, message: Message, store: Store, models: Models) -> list[Finding]:
    if not models.settings.repositories:
        return []
    from bot.features.work.inspector import Inspector

    return await Inspector(store, models.settings).check(channel, message)


async def _gate(
    question: CheckRequest, risk: Risk, models: Models, findings: list[Finding], checked: list[WorldOutcome]
) -> CheckResult:
    no_fact = next((each.outcome for each in checked if each.part.sort in NO_FACT), None)
    if isinstance(no_fact, Ruling) and not any(finding.is_contradiction for finding in findings):
        return CheckResult(findings=findings, gate=to_revise(f"{no_fact.explanation} State a fact.", risk))
    wants_panel = models.panel and (question.panel or models.settings.panel or risk is Risk.HIGH)
    if wants_panel and not models.has_key:
        # A team with only local models has no web witness, which is not the same as one that failed.
        sorted_out = {each.part.span for each in checked if each.part.standalone}
        findings = [_without_the_web(finding) if finding.span in sorted_out else finding for finding in findings]
    is_open = all(f.status is Status.DONE and not f.is_contradiction for f in findings if f.kind == WORLD)
    is_asked = wants_panel and is_open and any(finding.kind == WORLD for finding in findings)
    panel = await _panel(question, models, findings) if is_asked else None
    return CheckResult(findings=findings, panel=panel, gate=decide(findings, panel, risk))


def _without_the_web(finding: Finding) -> Finding:
    if finding.status is Status.DONE:
        return finding
    explanation = "The web was not searched, for want of ANTHROPIC_API_KEY."
    return replace(finding, status=Status.DONE, verdict=Verdict.UNVERIFIABLE, explanation=explanation)


async def _panel(question: CheckRequest, models: Models, findings: Sequence[Finding]) -> Panel:
    evidence = [item for finding in findings for item in finding.evidence]
    return await ask_panel(models, question.claim, evidence, context=question.context)


def _no_claim(question: CheckRequest, channel: Channel, message: Message, reason: str) -> CheckResult:
    if question.risk:
        return CheckResult(gate=to_revise(reason, question.risk))
    return CheckResult(findings=[world_finding(channel, message, (0, len(message.text)), Ruling.unverifiable(reason))])


async def _ask_the_record(question: CheckRequest, store: Store, models: Models) -> tuple[Channel, record.RecordCheck]:
    if question.channel is None:
        checked = await record.ask_the_record(question, RecordAccess.in_memory(Judge(NO_CHANNEL)), None)
        why = "That is for a channel's record to settle: name the channel."
        return NO_CHANNEL, replace(checked, findings=[_unverifiable(finding, why) for finding in checked.findings])
    known = await store.channels.with_events([question.channel]) or await store.channels.with_events()
    named = [each for each in known if is_called(each, question.channel)]
    # A channel that is tied to a repository can be asked about before anything is said in it.
    silent = replace(NO_CHANNEL, id=question.channel, name=question.channel.removeprefix("#"))
    if not named and repository_of(models.settings, silent):
        return silent, await record.ask_the_record(question, RecordAccess.in_memory(Judge(silent)), None)
    listed = ", ".join(repr(each.label) for each in known[:10]) or "none: see `onrecord import`"
    channel = only_channel(
        question.channel, named, f"--channel: {question.channel!r} is not on record; the channels are {listed}"
    )
    access, heard_until = await RecordAccess.in_store(store, channel), await store.channels.heard_until(channel)
    reader = ModelReader(models.reader()) if models.settings.reader else None
    return channel, await record.ask_the_record(question, access, reader, heard_until=heard_until)


def _unverifiable(finding: Finding, why: str) -> Finding:
    return replace(finding, verdict=Verdict.UNVERIFIABLE, explanation=why, hint=None)
