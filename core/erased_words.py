"""Words are erased when they are deleted, edited away, forgotten or expired. A claim may have rested on them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from core.events import Deletion, Edit, Event, Gap, OptOut
from core.findings import WORK, WORLD, Finding, Severity, Status, Verdict
from core.ledger.ledger import Ledger
from core.ledger.said import Order
from core.text.periods import DAY

EXPIRED = "older than the retention period"  # a gap's reason

# What is left of a conversation whose start has expired is easily misread.
_AFTERMATH = DAY / 2
# No other words can undo a mention or a presence that is on record, and these kinds allow for absences.
_SELF_EVIDENT = ("mention", "presence")
_ELSEWHERE = (WORLD, WORK)
_WHY = "Words that may bear on it have been erased."


def has_expired(events: Iterable[Event], at: float) -> bool:
    """Whether these events show that something from after that time has expired."""
    return any(isinstance(gap, Gap) and gap.reason == EXPIRED and at < gap.until for gap in events)


def lacks_words_at(ledger: Ledger, moment: Order) -> bool:
    """Whether some message read otherwise at that moment than the record can still tell."""
    for message_id in ledger.revised if ledger.last_revision >= moment[0] else ():
        changes = ledger.annotations.get(message_id)
        if changes and changes[-1][0] > moment and (first := ledger.get(message_id)) and first.order < moment:
            then = ledger.wording(first, moment)
            is_changed = any(order > moment and isinstance(event, Edit | Deletion) for order, event in changes)
            if is_changed and then and not then.message.text:
                return True
    return False


def without_new_accusations(
    fresh: Sequence[Finding], before: Mapping[str, Finding], ledger: Ledger, *, lacks_words: bool
) -> list[Finding]:
    """Where erased words may bear a claim out, it is contradicted only if it was while the record had them."""

    def kept(finding: Finding) -> Finding:
        if finding.kind in _ELSEWHERE:
            return finding
        earlier = before.get(finding.id)
        if lacks_words and earlier and (earlier.status, earlier.verdict) == (Status.DONE, Verdict.SUPPORTED):
            return earlier
        if not finding.is_contradiction:
            return finding
        # Forgetting takes back each finding that cited the person, and leaves it to be found again.
        if earlier and (earlier.is_contradiction if lacks_words else earlier.verdict is Verdict.CONTRADICTED):
            return finding
        if not (lacks_words or _is_near_erased_words(finding, ledger, judged_before=earlier is not None)):
            return finding
        if earlier and earlier.status is Status.DONE:
            return earlier
        explanation = f"{finding.headline} {_WHY}"
        return replace(finding, verdict=Verdict.DISPUTED, severity=Severity.INFO, explanation=explanation, hint=None)

    return list(map(kept, fresh))


def _is_near_erased_words(finding: Finding, ledger: Ledger, *, judged_before: bool) -> bool:
    """A verdict that would turn may do so for want of any earlier words; a first one, of those since its evidence."""
    since = min([finding.at, *(item.at for item in finding.evidence if item.at is not None)])
    notices = [event for _, event in ledger.notices]
    if has_expired(notices, since - _AFTERMATH):
        return True
    absent = {mark.person.id for mark in notices if isinstance(mark, OptOut) and mark.out}
    if not absent or (finding.kind in _SELF_EVIDENT and not judged_before):
        return False
    # A forgotten person may have changed a decision, or passed on somebody else's ballot.
    return since < ledger.horizon[0] or any(
        said.sender.id in absent and not said.text and said.at <= finding.at
        for said in ledger.messages[0 if judged_before else ledger.position((since, 0)) :]
    )
