"""What follows when the record shows no mention, attendance or reply."""

from collections.abc import Iterable

from core.acts.people import PeopleClaim, Place
from core.findings import Evidence, Ruling
from core.record.entries import END, Order, sender_key
from core.record.record import Record


def is_here(claim: PeopleClaim, record: Record) -> bool:
    return claim.place is Place.HERE or record.rules.closed_world


def why_incomplete(
    record: Record, actors: Iterable[str], since: Order, until: Order = END, thread: str | None = None
) -> str | None:
    """Why the record may lack what one of `actors`, or anyone if none is given, did in that stretch and thread."""
    ids = set(actors)
    if any(gap.at <= until[0] and (thread is None or gap.thread in (None, thread)) for gap in record.gaps(since[0])):
        return "The record has a gap there."
    if any(not ids or person.id in ids for person in record.unrecorded(since[0])):
        return "Someone concerned is not recorded."
    unread = (filed.turn for filed in record.unread(since) if filed.turn.order < until)
    if any((not ids or turn.message.sender.id in ids) and thread in (None, turn.root) for turn in unread):
        return "Some of what was said there could not be read."
    unidentified = (person.id for person in record.people() if person.id.startswith("?"))
    if any(next(record.turns(sender_key(each), since, until), None) for each in unidentified):
        return "Someone spoke who could not be identified."
    return None


def from_absence(
    claim: PeopleClaim, shown: str, evidence: Iterable[Evidence], *, actual: str, here: bool, doubt: str | None
) -> Ruling:
    """Absence counts only in a whole record, and refutes only a claim that puts the event here."""
    if doubt:
        return Ruling.unverifiable(f"{shown} {doubt}")
    if claim.negated:
        return Ruling.supported(shown, evidence, actual=actual)
    if not here:
        return Ruling.unverifiable(f"{shown} It may have happened out of the record's sight.")
    return Ruling.contradicted(shown, evidence, actual=actual)
