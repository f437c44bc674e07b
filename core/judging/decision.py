"""Recollections of what was decided, or of who is to do what: "we agreed on March 10", "Ana owns the migration"."""

from datetime import date

from core.acts.decisions import Basis, Decide, Fit, Item, Recalls, Task
from core.events import MeetingStart
from core.findings import Ruling, Severity
from core.judging.absence import why_incomplete
from core.judging.doubt import at_most_disputed, in_doubt
from core.record.decisions import adopted_evidence, item_at, successors, text_of, wording
from core.record.entries import CALLS, Filed, Turn, quoted
from core.record.record import Record
from core.text.periods import DAY

_FIRST_DAY = date(1970, 1, 1).toordinal()


def check_recalls(claim: Recalls, turn: Turn, record: Record) -> Ruling:
    noun = "action item" if claim.is_task else "decision"
    item: Filed[Item] | None = item_at(record, claim.item, Task if claim.is_task else Decide)
    later = list(successors(record, item)) if item else []
    if item is None or any(each.act.removed for each in (item, *later)):
        return Ruling.unverifiable(f"No such {noun} is on record here.")
    changes = (each for each in reversed(later) if each.turn.id not in claim.outlasts)
    change = next((each for each in changes if not (isinstance(each.act, Decide) and each.act.restates)), None)
    actual = claim.actual or (item.act.value if isinstance(item.act, Decide) else "") or None
    which = "An earlier" if change else "The last"
    shown = f"{which} {noun} on record here is {quoted(text_of(record, item))}."
    evidence = [item.cite("decision"), *filter(None, [adopted_evidence(record, item)])]

    if claim.fit is Fit.PARTLY or (claim.history and claim.fit is Fit.DIFFERENT):
        return Ruling.disputed(f"{shown} That may not be the same thing.", evidence, actual=actual)
    if claim.fit is Fit.SAME:
        ruling = Ruling.supported(shown, evidence, actual=actual)
    elif _has_passed(item, claim, record):
        return Ruling.unverifiable(f"{shown} That day has come, so this may be another occasion.")
    else:
        severity = Severity.ERROR if claim.is_task else Severity.CRITICAL
        hint = f'If that has changed, say "{"Action" if claim.is_task else "Decided"}: ..." and I will record it.'
        ruling = Ruling.contradicted(shown, evidence, severity=severity, actual=actual, hint=hint)
    if not _is_sure(item, claim):
        return in_doubt(ruling, "That is unconfirmed.")
    if claim.history:
        return ruling
    if unsettling := change.turn if change else record.turn(claim.unsettled_by):
        why = f"{unsettling.message.sender.name} may have changed that since."
        return Ruling.disputed(f"{shown} {why}", [*evidence, unsettling.cite()], actual=actual)
    if not claim.explicit and turn.message.sender.id in _announcers(item, record):
        ruling = at_most_disputed(ruling, "Whoever announced that may have changed it.")
    doubt = _why_stale(item, record)
    return in_doubt(ruling, doubt) if doubt else ruling


def _is_sure(item: Filed[Item], claim: Recalls) -> bool:
    """What the classifier alone found counts only where code compared two values, or a recollection points at it."""
    is_inferred = isinstance(item.act, Decide) and item.act.basis is Basis.INFERRED and not item.turn.message.unsure
    return item.act.sure or (is_inferred and (claim.typed or claim.explicit))


def _has_passed(item: Filed[Item], claim: Recalls, record: Record) -> bool:
    """On the day itself, another day may already be that of the next occasion."""
    if item.act.date is None:
        return False
    is_of_the_day = isinstance(item.act, Decide) and claim.actual in (None, item.act.value)
    return (date.fromisoformat(item.act.date).toordinal() - _FIRST_DAY + (not is_of_the_day)) * DAY < record.now


def _announcers(item: Filed[Item], record: Record) -> set[str]:
    """Whose words it is in and, for a task, who is to do it."""
    owners = item.act.owner if isinstance(item.act, Task) else ()
    return {*owners, wording(record, item)[0].message.sender.id}


def _why_stale(item: Filed[Item], record: Record) -> str | None:
    """Why it may have changed out of our sight."""
    order, days = item.turn.order, record.rules.decision_days
    if record.now - order[0] > days * DAY:
        return f"That is over {days:g} days old."
    calls = (notice.event for notice in record.notices(CALLS, order))
    if any(isinstance(call, MeetingStart) and not call.heard for call in calls):
        return "There has been a call since then that OnRecord did not hear."
    return why_incomplete(record, (), order)
