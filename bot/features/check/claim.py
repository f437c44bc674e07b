"""Check a claim or a draft against the store, the repository, the web and the panel; with a risk, as a gate."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from adapters.store.store import Store
from bot.features.check.panel import ask_panel
from bot.features.check.steps import (
    CheckRequest,
    CheckResult,
    RecordCheck,
    Witnesses,
    ask_the_record,
    no_claim,
    run_check,
)
from bot.features.check.world import NO_FACT, WorldChecker, WorldOutcome, merged
from bot.features.model_reader import ModelReader
from bot.features.models import Models
from bot.features.record_access import RecordAccess
from bot.features.scope import only_channel
from bot.features.work.inspector import Inspector, claims_work
from bot.features.work.repositories import repository_of
from core.errors import InputError
from core.events import Channel, Message
from core.findings import WORLD, Finding, Ruling, Status, Verdict
from core.judge import Judge
from core.judging.remarks import AWAITING_MODEL, searching
from core.report import is_called
from core.text.periods import HOUR
from core.witnesses.gate import Risk, decide, to_revise
from core.witnesses.panel import Panel
from core.witnesses.record import NO_CHANNEL, with_the_rest
from core.witnesses.wording import leaves_something_open

_CONTEXT_MESSAGES = 3
_CONTEXT_CHARACTERS = 400
_POLL = 0.2  # seconds


async def check_claim(
    request: CheckRequest, store: Store, models: Models, *, world: WorldChecker | None = None
) -> CheckResult:
    """The answer is for whoever asked: it is not logged, so a private question never leads to a public correction.

    Callers that give the same `world` share any search that is under way.
    """
    if request.sender is None and not request.claim.strip():
        raise InputError("the claim is empty")
    if request.panel and not models.panel:
        raise InputError(
            "the panel needs ANTHROPIC_API_KEY, or validators in ONRECORD_PANEL such as NAME@http://HOST:PORT"
        )
    if request.said and isinstance(request.channel, Channel):
        await _until_read(store, request.channel, request.said)
    return await run_check(request, await _witnesses(request, store, world or WorldChecker(models, store.web_cache)))


async def check_at_once(request: CheckRequest, store: Store, world: WorldChecker) -> CheckResult:
    """What the record alone says. If `check_claim` would ask a slower witness too, the result has `pending`."""
    witnesses = await _witnesses(request, store, world)
    checked = await ask_the_record(request, replace(witnesses, reader=None))
    channel, message = checked.channel, checked.message
    if unread := next(filter(_awaits_model, checked.findings), None):
        return CheckResult(findings=[each for each in checked.findings if each is not unread], pending=unread)
    pending = searching(channel, message, (0, len(message.text)))
    if not request.said and claims_work(world.models.settings, channel, message):
        return CheckResult(pending=replace(pending, explanation="Running the checks…"))
    if witnesses.reader and not checked.is_on_record:
        return CheckResult(pending=replace(pending, explanation="Reading it…"))
    if request.web and not checked.is_objected and leaves_something_open(message, checked.findings):
        return CheckResult(findings=checked.findings, pending=pending)
    return CheckResult(findings=checked.findings, is_objected=checked.is_objected)


async def _until_read(store: Store, channel: Channel, said: Message) -> None:
    while any(map(_awaits_model, await store.findings_on(channel, said.id))):
        await asyncio.sleep(_POLL)
        await store.advance(channel)


def _awaits_model(finding: Finding) -> bool:
    return finding.explanation == AWAITING_MODEL and finding.status is not Status.WITHDRAWN


async def _witnesses(request: CheckRequest, store: Store, world: WorldChecker) -> Witnesses:
    models, channel = world.models, request.channel
    witnesses = partial(
        Witnesses, checks=Inspector(store, models.settings).check, outside=partial(_ask_outside, store, world)
    )
    if channel is None:
        why = "That is for a channel's record to settle: name the channel."
        return witnesses(access=RecordAccess.in_memory(Judge(NO_CHANNEL)), no_record=why)
    heard_until: float | None = time.time()  # it was asked there just now
    if isinstance(channel, str):
        known = await store.channels.with_events([channel]) or await store.channels.with_events()
        named = [each for each in known if is_called(each, channel)]
        # A channel that is tied to a repository can be asked about before anything is said in it.
        silent = replace(NO_CHANNEL, id=channel, name=channel.removeprefix("#"))
        if not named and repository_of(models.settings, silent):
            return witnesses(access=RecordAccess.in_memory(Judge(silent)))
        listed = ", ".join(repr(each.label) for each in known[:10]) or "none: see `onrecord import`"
        channel = only_channel(channel, named, f"--channel: {channel!r} is not on record; the channels are {listed}")
        heard_until = await store.channels.heard_until(channel)
    reader = ModelReader(models.reader()) if models.settings.reader else None
    return witnesses(access=await RecordAccess.in_store(store, channel), reader=reader, heard_until=heard_until)


async def _ask_outside(store: Store, world: WorldChecker, request: CheckRequest, checked: RecordCheck) -> CheckResult:
    channel, message, models = checked.channel, checked.message, world.models
    context = await store.consult(channel, partial(_said_before, message)) if checked.is_on_record else request.context
    outcomes = await world.check(message, checked.findings, checked.people, context=context)
    findings = merged(channel, message, checked.findings, outcomes)
    if not findings:
        return no_claim(request, checked, "There is no claim in that which a source could settle.")
    if request.risk:
        return await _gate(request, request.risk, models, with_the_rest(channel, message, findings), outcomes)
    return CheckResult(findings=findings, panel=await _panel(request, models, findings) if request.panel else None)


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


def _said_before(message: Message, judge: Judge) -> str:
    """For what "it" or "that" means."""
    context = judge.context(message)
    nearby = [turn.message for turn in (*context.recent, context.root) if turn and message.at - turn.message.at < HOUR]
    return "\n".join(each.text[:_CONTEXT_CHARACTERS] for each in reversed(nearby[:_CONTEXT_MESSAGES]))
