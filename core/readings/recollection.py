"""Recalled decisions and quotes that a model compares with earlier messages, and the limits on what that can prove."""

from collections.abc import Sequence

from core.claims.readings import at_most_disputed
from core.claims.scene import Scene
from core.events import MeetingStart, Message, Person
from core.findings import Ruling, Severity
from core.ledger.archive import sender_term
from core.ledger.people import includes
from core.ledger.said import Said
from core.ledger.topics import DECIDING
from core.readings.candidates import LONGEST_MESSAGE, addresses_a_model
from core.readings.grounding import span_of
from core.readings.languages import occurs
from core.readings.statement import SELF, Act, Comparison, Statement
from core.text.periods import DAY
from core.text.sentences import sentences_of
from core.text.subjects import FUNCTION_WORDS
from core.text.tokens import tokenise
from core.text.values import values_in
from core.text.words import stem, stems

_MOST_RETRIEVED = 12
_MOST_TERMS = 5
_IDLE_TERMS = frozenset(map(stem, FUNCTION_WORDS))


def retrieve(statement: Statement, scene: Scene) -> list[Message]:
    """The earlier messages that may settle a recollection, oldest first. For a quote, only that person's."""
    person = _quoted_person(statement, scene)
    if statement.act is Act.QUOTE and person is None:
        return []
    by = [sender_term(person.id)] if person else []
    terms = sorted(_terms(statement.subject or statement.value), key=lambda term: (-len(term), term))[:_MOST_TERMS]
    searches = [terms, *([term] for term in terms)] if terms else []
    found = [m for words in searches for m in scene.archive.search([*by, *words], before=scene.said.id, limit=6)]
    # Search cannot cut words out of every script, nor cross from one language to another.
    recent = reversed(scene.view.history)
    found += [s.message for s in recent if (s.sender.id == person.id if person else s.topics & DECIDING)][:4]
    usable = {m.id: m for m in found if len(m.text) <= LONGEST_MESSAGE and not addresses_a_model(m.text)}
    return sorted(list(usable.values())[:_MOST_RETRIEVED], key=lambda message: message.at)


def comparison_from(
    retrieved: Sequence[Message], number: int, quote: str, value: str, *, agrees: bool
) -> Comparison | None:
    """None unless the quote is verbatim in the message with that number, and the value verbatim in the quote."""
    if not 1 <= number <= len(retrieved):
        return None
    source = retrieved[number - 1]
    span, within = span_of(quote, source.text), span_of(value, quote.strip())
    if span is None or within is None:
        return None
    value_span = (span[0] + within[0], span[0] + within[1])
    return Comparison(message_id=source.id, edited_at=source.edited_at, span=span, value_span=value_span, agrees=agrees)


def rule_on(statement: Statement, scene: Scene) -> Ruling | None:
    """None where there is no comparison, or the words that it cited have since changed."""
    comparison = statement.comparison
    if comparison is None:
        return None
    retrieved = retrieve(statement, scene)
    held = scene.view.get(comparison.message_id)
    source = held or next((Said(m, (m.at, 0)) for m in retrieved if m.id == comparison.message_id), None)
    if (
        not source
        or source.message.edited_at != comparison.edited_at
        or scene.view.is_struck(source.id, source.sender.id)
    ):
        return None
    actual = source.message.text[slice(*comparison.value_span)]
    is_decision = statement.act is Act.DECISION
    evidence = [source.cite("decision" if is_decision else "message", around=comparison.span[0])]
    shown = (
        f'The last decision on record here is "{actual}"' if is_decision else f'{source.sender.name} said "{actual}"'
    )
    is_same = _gives(source.message, statement.value, scene)
    doubt = _why_it_may_not_stand(statement, source, scene)

    if comparison.agrees:
        doubt = doubt or (
            None if is_same and not statement.negated else "The words differ, though a model found them to agree."
        )
        return Ruling.disputed(f"{shown}. {doubt}", evidence) if doubt else Ruling.supported(f"{shown}.", evidence)
    rivals = [m for m in retrieved if m.id != source.id and (not is_decision or m.at >= source.at)]
    if is_same != statement.negated:
        doubt = "The words may mean the same." if is_same else "The words differ from those that are denied."
    elif not statement.negated and any(_gives(message, statement.value, scene) for message in rivals):
        doubt = "Another message gives what is claimed."
    ruling = Ruling.contradicted(
        f"{shown}." if statement.negated or is_same else f'{shown}, not "{statement.value}".',
        evidence,
        severity=Severity.CRITICAL if is_decision else Severity.ERROR,
        actual=actual,
    )
    if is_decision and source.sender.id == scene.speaker.id:
        doubt = doubt or "It comes from the same person, who may be changing it."
    return at_most_disputed(ruling, doubt) if doubt else ruling


def _why_it_may_not_stand(statement: Statement, source: Said, scene: Scene) -> str | None:
    text, subject = source.message.text, statement.subject or statement.value
    later = [event for _, event in scene.view.notices]
    unrecorded = scene.view.unrecorded(source.at)
    is_decision = statement.act is Act.DECISION
    if not (occurs(subject, text) or (_terms(subject) and _terms(subject) <= stems(text))):
        return "It may be about something else."
    if is_decision and not source.topics & DECIDING:
        return "It may not have been a decision."
    if source.unsure:
        return "It may have been misheard or reworded."
    if scene.now - source.at > scene.rules.decision_days * DAY:
        return "That is old, and may have changed out of sight."
    if not scene.view.is_heard_since(source.at):
        return "Part of the record since then is missing."
    if any(isinstance(event, MeetingStart) and not event.heard and event.at >= source.at for event in later):
        return "It may have changed in a call since then."
    if unrecorded if is_decision else includes(unrecorded, source.sender):
        return "Not everyone here is recorded."
    return None


def _quoted_person(statement: Statement, scene: Scene) -> Person | None:
    if statement.act is not Act.QUOTE:
        return None
    if statement.person == SELF:
        return scene.speaker
    name = scene.people.name_at(tokenise(statement.person), 0)
    return name.people[0] if name and len(name.people) == 1 else None


def _terms(text: str) -> set[str]:
    return {term for term in stems(text) - _IDLE_TERMS if len(term) > 2 or not term.isascii()}


def _gives(message: Message, value: str, scene: Scene) -> bool:
    """Whether a message holds a value, in the same words or as the same date, time or amount."""
    return occurs(value, message.text) or not _meanings(value, scene.said.message).isdisjoint(
        _meanings(message.text, message)
    )


def _meanings(text: str, said_in: Message) -> set[object]:
    clauses = (clause for sentence in sentences_of(text) for clause in sentence.clauses)
    values = (value for clause in clauses for value in values_in(clause, said_in.at, said_in.sender.utc_offset))
    return {(value.sort, reading) for value in values for reading in value.readings}
