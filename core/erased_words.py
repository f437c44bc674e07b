"""Words that were deleted or edited away are soon erased. A claim made while they stood may have rested on them."""

from collections.abc import Mapping, Sequence

from core.events import Deletion, Edit
from core.findings import WORK, WORLD, Finding, Withdrawal
from core.ledger.ledger import Ledger
from core.ledger.said import Order
from core.withdrawal import withdrawn


def lacks_words_at(ledger: Ledger, moment: Order) -> bool:
    """Whether some message read otherwise at that moment than the record can still tell."""
    for message_id in ledger.revised:
        changes = ledger.annotations.get(message_id)
        if changes and changes[-1][0] > moment and (first := ledger.get(message_id)) and first.order < moment:
            then = ledger.wording(first, moment)
            is_changed = any(order > moment and isinstance(event, Edit | Deletion) for order, event in changes)
            if is_changed and then and not then.message.text:
                return True
    return False


def without_new_accusations(fresh: Sequence[Finding], before: Mapping[str, Finding]) -> list[Finding]:
    """A claim that the record did not contradict while it had the words keeps the finding that it had."""

    def kept(finding: Finding) -> Finding:
        earlier = before.get(finding.id)
        if not finding.is_contradiction or finding.kind in (WORLD, WORK) or (earlier and earlier.is_contradiction):
            return finding
        return earlier or withdrawn(finding, Withdrawal.EVIDENCE_CHANGED)

    return list(map(kept, fresh))
