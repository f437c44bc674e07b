"""Findings from the logged checks of claims of work."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from core.claims.kind import Claim
from core.events import Channel, Message, Remark, WebCheck, WorkCheck
from core.findings import WORK, Finding, Ruling, Status
from core.ledger.said import Said
from core.rulings import finding_of


def work_findings(channel: Channel, message: Message, remarks: Iterable[Remark]) -> Iterator[Finding]:
    """An outcome takes the place of the pending check before it."""
    checks = sorted((each for each in remarks if isinstance(each, WorkCheck)), key=lambda each: not each.pending)
    for event in {each.check: each for each in checks}.values():
        claim = Claim(span=event.span, claimed=f"{event.check} passes")
        waiting = Ruling.unverifiable(f"Running the {event.check} check…")
        finding = finding_of(channel, Said(message, (message.at, 0)), WORK, claim, waiting)
        finding = replace(finding, check=event.check, status=Status.PENDING, verdict=None)
        yield finding if event.pending else settled(finding, event)


def is_waiting_for(finding: Finding, event: WorkCheck | WebCheck) -> bool:
    check = event.check if isinstance(event, WorkCheck) else None
    is_its_own = (finding.message_id, finding.check, finding.span) == (event.message_id, check, event.span)
    return is_its_own and finding.verdict is None and not event.pending


def settled(finding: Finding, event: WorkCheck | WebCheck) -> Finding:
    """One whose claim was edited or deleted meanwhile stays withdrawn, and gets only the verdict, for its score."""
    ruling = event.ruling
    if finding.status is Status.WITHDRAWN:
        return replace(finding, verdict=ruling.verdict, severity=ruling.severity) if ruling else finding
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
