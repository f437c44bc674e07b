"""Claims about what someone said: "Ana said Friday", "I never said it was ready", "Bo approved it"."""

from core.acts.decisions import Fit, Quotes
from core.findings import Ruling, Severity, Verdict
from core.judging.absence import why_incomplete
from core.judging.doubt import in_doubt
from core.record.entries import Turn, quoted
from core.record.record import EXPIRED, Record
from core.text.periods import DAY


def check_quotes(claim: Quotes, _turn: Turn, record: Record) -> Ruling:
    if claim.elsewhere and not record.rules.closed_world:
        return Ruling.unverifiable("It is about something said outside this channel.")
    source = record.turn(claim.message)
    if source is None or source.message.sender.id not in claim.person:
        name = record.person(claim.person[0]).name if claim.person else "them"
        return Ruling.unverifiable(f"Nothing from {name} on that is on record here. It may have been said elsewhere.")
    shown = f"{source.message.sender.name} said {quoted(source.words(claim.words) or source.message.text)}."
    evidence = [source.cite(span=claim.words)]
    if claim.fit is Fit.PARTLY:
        return Ruling.disputed(f"{shown} That may not mean the same.", evidence, actual=claim.actual)
    is_said = claim.fit is Fit.SAME
    if is_said == claim.negated:
        ruling = Ruling.contradicted(shown, evidence, severity=Severity.ERROR, actual=claim.actual)
    else:
        ruling = Ruling.supported(shown, evidence, actual=claim.actual)
    if source.message.unsure:
        return in_doubt(ruling, "Those words may have been misheard.")
    if len(claim.person) > 1 and ruling.verdict is Verdict.CONTRADICTED:
        return in_doubt(ruling, "The name may mean someone else.")
    if (later := record.turn(claim.unsettled_by)) and not (is_said and claim.negated):
        why = "Another of their messages may say otherwise."
        return Ruling.disputed(f"{shown} {why}", [*evidence, later.cite()], actual=claim.actual)
    doubt = None if is_said else _why_unheard(claim, source, record)
    return in_doubt(ruling, doubt) if doubt else ruling


def _why_unheard(claim: Quotes, source: Turn, record: Record) -> str | None:
    """Why they may have said the reported words as well, out of the record's sight."""
    days, at = record.rules.decision_days, source.order[0]
    if record.now - at > days * DAY:
        return f"That is over {days:g} days old."
    if any(gap.reason == EXPIRED for gap in record.gaps(record.now - days * DAY)):
        return "Earlier messages have expired."
    return why_incomplete(record, claim.person, (at - DAY, 0))
