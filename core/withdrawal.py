"""When a finding no longer stands, and what is left of it."""

from dataclasses import replace

from core.events import Annotation, Deletion, Edit, Objection, Strike
from core.findings import Evidence, Finding, Status, Withdrawal
from core.ledger.said import ELLIPSIS


def withdrawn(finding: Finding, reason: Withdrawal) -> Finding:
    """The verdict stays, for the history. Quotes stay only where the operator needs them to review the case."""
    if reason is Withdrawal.CLAIM_DELETED:
        finding = replace(finding, claim="", evidence=())
    if finding.withdrawal is Withdrawal.NOT_RIGHT:
        return finding
    evidence = finding.evidence if reason is Withdrawal.NOT_RIGHT else ()
    return replace(finding, status=Status.WITHDRAWN, withdrawal=reason, evidence=evidence)


def outdated_by(event: Annotation, finding: Finding) -> Withdrawal | None:
    """Why an event ends a finding that is too old to be judged again, if it does."""
    is_claim = event.message_id == finding.message_id
    if is_claim and isinstance(event, Deletion):
        return Withdrawal.CLAIM_DELETED
    if finding.status is Status.WITHDRAWN:
        return None
    if isinstance(event, Objection):
        return Withdrawal.NOT_RIGHT if event.finding_id == finding.id else None
    if is_claim and isinstance(event, Edit):
        return None if finding.claim in event.text else Withdrawal.CLAIM_EDITED
    cited = (item for item in finding.evidence if item.message_id == event.message_id)
    return Withdrawal.EVIDENCE_CHANGED if any(_undoes(event, item) for item in cited) else None


def _undoes(event: Annotation, evidence: Evidence) -> bool:
    if isinstance(event, Edit):
        return evidence.quote.strip(ELLIPSIS) not in event.text
    return isinstance(event, Deletion) or (isinstance(event, Strike) and event.author_id == evidence.sender_id)
