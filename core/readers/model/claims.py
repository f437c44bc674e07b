"""From a model's logged statements to claims."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from core.acts.approvals import APPROVALS, Approved, AskApproval
from core.acts.base import Act
from core.acts.decisions import Decide, Fit, Item, Quotes, Recalls, Ref, Task
from core.acts.people import Mentioned, Place, Present, Replied
from core.acts.votes import Bound, Count, Measure, Outcome, Result, Voted
from core.acts.work import BUILD, LINT, TEST, TYPES, Worked
from core.readers.model import bearing
from core.readers.model.acts import NotBorneOutError, Reader
from core.readers.model.grounding import fingerprint
from core.readers.rules.approvals.claims import touching_since
from core.readers.rules.work.commands import name_words
from core.record.entries import Filed, sender_key
from core.record.record import acts_in
from core.record.votes import label_of
from core.statement import Verb
from core.text.languages import is_foreign, numbers_in

_FIGURE = re.compile(r"\d+(?:\.\d+)*")


def _on_a_vote(reader: Reader) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The fields that all claims on a vote have, and the options that it names."""
    votes = [] if reader.has("elsewhere") else list(map(reader.vote, reader.said.about))
    known = list(filter(None, votes)) if all(votes) else []
    call = known[0][1] if known else None
    options = [bearing.option_called(label, call, reader.context) for label in reader.said.options]
    if known and not all(options):
        raise NotBorneOutError
    return reader.common | {"votes": tuple(dict(known))}, tuple(filter(None, options))


def _count(reader: Reader) -> Iterator[Act]:
    (fields, options), numbers = _on_a_vote(reader), reader.said.numbers
    if not numbers or not all(bearing.has_figure(number, reader.words) for number in numbers):
        raise NotBorneOutError
    fields["bound"] = next((bound for bound in Bound if reader.has(bound)), Bound.EXACT)
    if len(options) == len(numbers) and not reader.has("net"):
        yield from (Count(**fields, option=o, number=n, claimed=n) for o, n in zip(options, numbers, strict=True))
    elif len(numbers) > 1:
        fields |= {"option": next(iter(options), None), "claimed": "-".join(map(str, numbers))}
        yield Count(**fields, measure=Measure.SCORE, number=numbers[0], others=numbers[1:])
    elif reader.has("net") or not options:
        measure = Measure.NET if reader.has("net") else Measure.TURNOUT
        yield Count(**fields, measure=measure, number=numbers[0], claimed=numbers[0])


def _voted(reader: Reader) -> Iterator[Act]:
    fields, options = _on_a_vote(reader)
    fields |= {"negated": reader.has("negated"), "only": reader.has("only"), "earlier": reader.has("history")}
    for option in options or [None]:
        claimed = label_of(option, reader.context.record) if option else "voted"
        yield Voted(**fields, people=reader.people, option=option, claimed=claimed)


def _outcome(reader: Reader) -> Iterator[Act]:
    fields, options = _on_a_vote(reader)
    for result in filter(reader.has, Result):
        yield Outcome(**fields, result=result, options=options, negated=reader.has("negated"), claimed=result.value)


def _on_people(reader: Reader, said: str, denied: str) -> dict[str, Any]:
    negated, place = reader.has("negated"), next(filter(reader.has, Place), Place.UNSTATED)
    return reader.common | {
        "people": reader.people,
        "negated": negated,
        "place": place,
        "claimed": denied if negated else said,
    }


def _mentioned(reader: Reader) -> Iterator[Act]:
    if reader.said.people:
        by = reader.person(reader.said.by) if reader.said.by else ()
        messages = None if reader.has("general") else reader.said.about
        yield Mentioned(**_on_people(reader, "mentioned", "not mentioned"), by=by, messages=messages)


def _present(reader: Reader) -> Iterator[Act]:
    if reader.said.people:
        yield Present(**_on_people(reader, "present", "absent"), meetings=reader.said.about)


def _replied(reader: Reader) -> Iterator[Act]:
    yield Replied(**_on_people(reader, "replied", "no reply"), requests=reader.said.about)


def _compared(reader: Reader, sources: set[str | None]) -> tuple[Fit, str | None]:
    """How the claim fits, and the words that it was set against. Without those words, the fit is not known."""
    said = reader.said
    turn = reader.context.record.turn(said.quote[0]) if said.quote and said.quote[0] in sources else None
    if not (turn and said.quote) or fingerprint(words := turn.words(said.quote[1:3])) != said.quote[3]:
        return Fit.PARTLY, None
    fit = next(filter(reader.has, Fit), Fit.PARTLY)
    ours, theirs = (set(map(str, numbers_in(text))) for text in (said.value, words))
    has_other_figures = ours and theirs and not any(a.startswith(b) or b.startswith(a) for a in ours for b in theirs)
    is_unlikely = has_other_figures if fit is Fit.SAME else said.value.casefold() == words.casefold()
    return Fit.PARTLY if is_unlikely else fit, words[:80]


def _recalls(reader: Reader) -> Iterator[Act]:
    said, record = reader.said, reader.context.record
    target = next(iter(said.about), None)
    quoted = record.turn(said.quote[0]) if said.quote else None
    hint = quoted.words(said.quote[1:3]) if quoted and said.quote else reader.words
    item: Filed[Item] | None = reader.item(target, Decide, hint) or reader.item(target, Task, hint)
    fields: dict[str, Any] = reader.common | {"claimed": said.value or None, "explicit": not reader.has("plain")}
    if item is None or reader.has("elsewhere"):
        yield Recalls(**fields)
        return
    fit, actual = _compared(reader, {item.turn.id, item.act.adopts, getattr(item.act, "question", None)})
    fields["sure"] &= len(said.about) == 1 and not reader.has("negated")
    yield Recalls(
        **fields,
        item=Ref(item.turn.id, item.act.part),
        is_task=isinstance(item.act, Task),
        fit=fit,
        actual=actual,
        typed=actual is not None,
        history=reader.has("history"),
    )


def _quotes(reader: Reader) -> Iterator[Act]:
    said = reader.said
    for who in reader.people[:1]:
        turns = filter(None, map(reader.context.record.turn, said.about))
        theirs = {turn.id for turn in turns if turn.message.sender.id in who}
        fit, actual = _compared(reader, {*theirs})
        yield Quotes(
            **reader.common,
            claimed=said.value or None,
            person=who,
            message=said.quote[0] if said.quote and actual else None,
            words=said.quote[1:3] if said.quote and actual else (0, 0),
            fit=fit,
            actual=actual,
            negated=reader.has("negated"),
            elsewhere=reader.has("elsewhere"),
        )


def _worked(reader: Reader) -> Iterator[Act]:
    said = reader.said
    count = next((each for each in said.numbers if bearing.has_figure(each, reader.words)), None)
    for check in filter(reader.has, (TEST, LINT, TYPES, BUILD)) if not reader.has("negated") else ():
        part = name_words(said.subject)
        yield Worked(**reader.common, check=check, part=part, whole=not part, count=count, claimed=f"{check} passes")


def _approved(reader: Reader) -> Iterator[Act]:
    said, context, record = reader.said, reader.context, reader.context.record
    turn = record.turn(said.about[0]) if len(said.about) == 1 else None
    request = next(iter(acts_in(turn, AskApproval)), None) if turn else None
    fields: dict[str, Any] = reader.common | {"by": reader.people, "anyone": reader.has("anyone") and not said.people}
    if request is None or reader.has("negated"):
        yield Approved(**fields)
        return
    # "Make it $120" takes the rest of its object from the request before it, and "ok to merge?" from the talk.
    order, message = request.turn.order, request.turn.message
    before = [next(record.turns(key, until=order), None) for key in (APPROVALS.key, sender_key(message.sender.id))]
    asked = " ".join(each.message.text for each in (request.turn, record.turn(message.thread), *before) if each)
    has_its_figures = set(_FIGURE.findall(reader.words.replace(",", ""))) <= set(
        _FIGURE.findall(asked.replace(",", ""))
    )
    fields["sure"] &= has_its_figures and (bearing.shares_a_term(reader.words, asked) or is_foreign(asked))
    yield Approved(
        **fields, request=request.turn.id, vague=reader.has("vague"), touching=touching_since(request, context)
    )


READERS: dict[Verb, Callable[[Reader], Iterator[Act]]] = {
    Verb.VOTE_COUNT: _count,
    Verb.VOTE_TARGET: _voted,
    Verb.VOTE_OUTCOME: _outcome,
    Verb.MENTION: _mentioned,
    Verb.PRESENCE: _present,
    Verb.RESPONSE: _replied,
    Verb.DECISION: _recalls,
    Verb.QUOTE: _quotes,
    Verb.WORK: _worked,
    Verb.APPROVED: _approved,
}
