"""Findings from the slow witnesses, whose answers are logged as events: the web, and configured checks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from core.acts.base import Span
from core.acts.work import claim_label
from core.events import Channel, Event, Message, WebCheck, WorkCheck
from core.findings import WORK, WORLD, Finding, Ruling, Severity, Status, Verdict
from core.judging.doubt import at_most_disputed
from core.judging.findings import finding_of, not_checked

AWAITING_MODEL = "Waiting for the model to read it…"

_OPEN = (None, Verdict.UNVERIFIABLE)


def world_finding(channel: Channel, message: Message, span: Span, outcome: Ruling | str) -> Finding:
    """The outcome is a ruling, or the reason why there is none."""
    if isinstance(outcome, str):
        return not_checked(channel, message, WORLD, span, outcome)
    ruling = at_most_disputed(outcome, "The claim may have been misheard.") if message.unsure else outcome
    return finding_of(channel, message, WORLD, span, ruling)


def searching(channel: Channel, message: Message, span: Span) -> Finding:
    waiting = world_finding(channel, message, span, "")
    return replace(waiting, status=Status.PENDING, explanation="Looking for sources on the web…")


def awaiting_model(red: Finding) -> Finding:
    """With nothing of the accusation."""
    waiting = replace(red, status=Status.PENDING, verdict=None, severity=Severity.INFO, explanation=AWAITING_MODEL)
    return replace(waiting, actual=None, hint=None, evidence=())


def is_unanswered(check: WebCheck, events: Iterable[Event]) -> bool:
    return replace(check, pending=False).key not in {each.key for each in events}


def witnessed(channel: Channel, message: Message, checks: Sequence[WebCheck | WorkCheck]) -> Iterator[Finding]:
    """The findings on this wording of a message. An outcome takes the place of the pending check before it."""
    current = sorted((each for each in checks if each.edited_at == message.edited_at), key=lambda it: not it.pending)
    for event in {replace(each, pending=False).key: each for each in current}.values():
        if isinstance(event, WorkCheck):
            waiting = Ruling.unverifiable(f"Running the {event.check} check…")
            finding = finding_of(channel, message, WORK, event.span, waiting, claim_label(event.check))
            finding = replace(finding, check=event.check, status=Status.PENDING, verdict=None)
            yield finding if event.pending else _settled(finding, event)
        elif event.pending:
            yield searching(channel, message, event.span)
        else:
            yield world_finding(channel, message, event.span, event.ruling or event.reason)


def with_witnessed(own: Sequence[Finding], ran: Sequence[Finding]) -> list[Finding]:
    """What a configured check ran outranks what the speaker's own tools printed, unless it settled nothing."""
    kept = list(own)
    for finding in ran:
        # "Lint and tests pass" is two claims in the same words.
        near = [each for each in own if each.kind == finding.kind and each.overlaps(finding.span)]
        same = [each for each in near if each.check == finding.check] or near
        is_idle = finding.status is not Status.PENDING and finding.verdict in _OPEN
        if not (is_idle and any(each.kind == WORK and each.verdict not in _OPEN for each in same)):
            kept = [*(each for each in kept if not any(each is other for other in same)), finding]
    return kept


def settled_late(finding: Finding, checks: Sequence[WebCheck | WorkCheck]) -> Finding:
    """A claim that was edited or deleted while it was checked stays withdrawn, and gets the verdict for its score."""
    for event in checks if finding.status is Status.WITHDRAWN and finding.verdict is None else ():
        name = event.check if isinstance(event, WorkCheck) else None
        if event.ruling and (finding.check, finding.span) == (name, event.span):
            return replace(finding, verdict=event.ruling.verdict, severity=event.ruling.severity)
    return finding


def _settled(finding: Finding, event: WorkCheck) -> Finding:
    ruling = event.ruling
    if ruling is None:
        return replace(finding, status=Status.NOT_CHECKED, explanation=f"Not checked. {event.reason}".strip())
    return replace(
        finding,
        status=Status.DONE,
        verdict=ruling.verdict,
        severity=ruling.severity,
        actual=ruling.actual,
        explanation=ruling.explanation,
        evidence=ruling.evidence,
    )
