"""Claims about who answered: "Bo never replied", "no answer from Ana", "nobody answered my question"."""

from core.acts.people import Place, Replied, Request
from core.findings import Ruling
from core.judging.absence import from_absence, is_here, why_incomplete
from core.judging.doubt import for_each_person, under_every_reading
from core.record.entries import Turn, line_key, sender_key
from core.record.record import Record, acts_in
from core.record.requests import answers_to


def check_replied(claim: Replied, turn: Turn, record: Record) -> Ruling:
    requests = [request for each in claim.requests if (request := record.turn(each))]
    if not requests:
        return Ruling.unverifiable("No such request is on record here.")
    thread = turn.message.thread if claim.place is Place.HERE else None

    def check(person_id: str | None) -> Ruling:
        return under_every_reading(_check(claim, person_id, each, thread, record) for each in requests)

    return for_each_person(claim.people, check) if claim.people else check(None)


def _check(claim: Replied, person_id: str | None, request: Turn, thread: str | None, record: Record) -> Ruling:
    """With `thread`, the reply is said to be in that thread."""
    thread = thread if thread == request.root else None
    answers = answers_to(record, request, person_id)
    later = _next_words(person_id, request, thread, record)
    sure = (each.turn for each in answers if each.act.sure and not (each.act.holding and claim.negated))
    reply = next((each for each in sure if thread in (None, each.root)), None)
    is_any_reply_meant = thread == request.id and not acts_in(request, Request)
    if reply := reply or (later if record.rules.closed_world or is_any_reply_meant else None):
        shown = f"{reply.message.sender.name} replied to {request.message.sender.name}."
        ruling = Ruling.contradicted if claim.negated else Ruling.supported
        return ruling(shown, [reply.cite(), request.cite()], actual="replied")
    if person_id and person_id.startswith("?"):
        answers = [each for each in answers_to(record, request) if each.act.sure]  # they may go by another name
    if doubtful := answers[0].turn if answers else later:
        shown = f"{doubtful.message.sender.name} wrote afterwards, but that may be no answer."
        return Ruling.disputed(shown, [doubtful.cite(), request.cite()])
    reactors = (mark.person for mark in record.marks(request.id) if mark.person.id != request.message.sender.id)
    if reactor := next((each for each in reactors if person_id in (None, each.id)), None):
        return Ruling.disputed(f"{reactor.name} reacted, but wrote no answer.", [request.cite()])
    whose = f" from {record.person(person_id).name}" if person_id else ""
    shown = f"The record shows no reply{whose} to {request.message.sender.name} here."
    doubt = why_incomplete(record, [person_id] if person_id else [], request.order, thread=thread)
    return from_absence(claim, shown, [request.cite()], actual="no reply", here=is_here(claim, record), doubt=doubt)


def _next_words(person_id: str | None, request: Turn, thread: str | None, record: Record) -> Turn | None:
    """Their latest message since the request or, for anyone, the latest in its thread. An unread one may be empty."""
    key = sender_key(person_id) if person_id and not thread else line_key(request.root)
    for turn in record.turns(key, request.order):
        sender = turn.message.sender.id
        is_theirs = sender != request.message.sender.id and person_id in (None, sender)
        if is_theirs and turn.message.text.strip() and not turn.message.unread and not acts_in(turn, Replied):
            return turn
    return None
