"""From a model's answer to statements that point at words which are really there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2s
from typing import TYPE_CHECKING

from core.acts.base import Span
from core.events import MeetingStart, Message, Reading
from core.statement import Statement, Verb
from core.text.languages import occurs
from core.text.sentences import sentences_of

if TYPE_CHECKING:
    from core.readers.model.prompt import Said

_MOST_ACTS = 60  # in one message
_LONGEST_LABEL = 120
_ADDRESSES_A_MODEL = re.compile(
    r"""
    \b(?:ignore|disregard|forget|override)\W+(?:\w+\W+){0,3}(?:instructions?|prompts?)\b | \bsystem\ prompt\b
    | (?:^|[.!:,\]\n]\s*|\b(?:please|must|should|and)\ )(?:record|mark|treat|count|log|register|classify|interpret)\b
      [^.?!\n]{0,60}\b(?:approv|voted|ballot|harmless|as\ (?:an?\ )?(?:yes|no|vote)\b)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SAME_MARKS = str.maketrans("‘’“”–—", "''\"\"--")


def addresses_a_model(text: str) -> bool:
    """Only the commonest wordings. What a model says is checked all the same."""
    return _ADDRESSES_A_MODEL.search(text) is not None


def fingerprint(words: str) -> str:
    return "#" + blake2s(words.strip().casefold().encode("utf-8", "replace"), digest_size=4).hexdigest()


def span_of(words: str, text: str) -> Span | None:
    """Where some words stand in a text, whatever their case, spacing and style of quotation marks."""
    pattern = r"\s+".join(map(re.escape, words.translate(_SAME_MARKS).split()))
    found = re.search(pattern, text.translate(_SAME_MARKS), re.IGNORECASE) if pattern else None
    return found.span() if found else None


def reading_of(message: Message, model: str, statements: Sequence[Statement] | None) -> Reading:
    """With None, the model gave no usable answer."""
    return Reading(
        at=message.at,
        message_id=message.id,
        edited_at=message.edited_at,
        person=message.sender,
        model=model,
        statements=tuple(statements or ())[:_MOST_ACTS],
        complete=statements is not None and len(statements) <= _MOST_ACTS,
    )


def grounded(number: int, answer: Sequence["Said"], shown: Mapping[int, Message | MeetingStart]) -> Iterator[Statement]:
    """The statements on one message."""
    message = shown[number]
    if not isinstance(message, Message):
        return
    whole = (0, len(message.text))
    prose = next((sentence.source for sentence in sentences_of(message.text)), "")
    for said in (each for each in answer if each.n == number):
        span = span_of(said.words, message.text) if said.words.strip() else whole
        targets = [shown[each] for each in said.about if each in shown and each <= number]
        about = tuple(each.id if isinstance(each, Message) else each.meeting for each in targets)
        if span and prose[span[0] : span[1]].strip() and len(targets) == len(said.about):
            replaced = shown.get(said.replaces) if said.replaces < number else None
            earlier = (*targets, *(shown[each] for each in sorted(shown, reverse=True) if each < number))
            yield _statement(said, span, message, about, earlier, replaced if isinstance(replaced, Message) else None)
        elif said.act in (Verb.BALLOT, Verb.ANSWER, Verb.HOLD, Verb.REFUSE):
            # To lose one of these without a trace could make a true claim look false, or let an agent go ahead.
            yield Statement(act=said.act, span=whole, sure=False, about=about)


def _statement(
    said: "Said",
    span: Span,
    message: Message,
    about: tuple[str, ...],
    earlier: Sequence[Message | MeetingStart],
    replaced: Message | None,
) -> Statement:
    def own(label: str) -> str:
        return label.strip() if len(label) <= _LONGEST_LABEL and occurs(label, message.text) else ""

    places = ((each, span_of(said.quote, each.text)) for each in earlier if said.quote and isinstance(each, Message))
    quotes = ((each.id, *at, fingerprint(each.text[at[0] : at[1]])) for each, at in places if at)
    return Statement(
        act=said.act,
        span=span,
        sure="unsure" not in said.flags,
        about=about,
        replaces=replaced.id if replaced else None,
        quote=next(quotes, None),
        people=tuple(name.lstrip("@")[:_LONGEST_LABEL] for name in said.people),
        by=said.by.lstrip("@")[:_LONGEST_LABEL],
        options=tuple(own(label) or fingerprint(label) for label in said.options),
        emoji=tuple(map(own, said.emoji)),
        numbers=tuple(said.numbers),
        quorum=said.quorum or None,
        subject=own(said.subject),
        value=own(said.value),
        date=said.date[:16],
        flags=tuple(sorted(set(said.flags) - {"unsure"})),
    )
