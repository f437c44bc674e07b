"""The classifier's guesses at a message."""

from collections.abc import Iterator

from core.acts.base import Span
from core.readers.classifier.features import features
from core.readers.classifier.model import Guess, guess
from core.readers.context import Context
from core.text.sentences import sentences_of

_LONGEST = 240  # in characters; it learnt from lines of chat, so a longer message is taken a sentence at a time
_SHORTEST = 20  # of a sentence in a longer message
_FEWEST_WORDS = 2


def passages(text: str) -> list[Span]:
    if len(text) <= _LONGEST and "\n" not in text.strip():
        return [(0, len(text))]
    return [(each.start, each.end) for each in sentences_of(text) if _SHORTEST <= each.end - each.start <= _LONGEST]


def guesses(context: Context) -> Iterator[tuple[Span, Guess]]:
    """Code and quoted lines are left out."""
    source = context.text
    if "`" in source or ">" in source or "~~" in source:
        source = next((sentence.source for sentence in sentences_of(source)), "")
    if len(context.words) < _FEWEST_WORDS or not source:
        return
    names = context.names.among(context.words)
    last = context.recent[0] if context.recent else context.root
    previous = last.message.text if last and last.message.sender.id != context.message.sender.id else ""
    for start, end in passages(source):
        yield (start, end), guess(features(source[start:end], names, previous))
