"""What goes into one pass of the model: short utterances are packed, and one with skipped speech is halved."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from core.speech import RATE, Utterance

# In seconds.
LEAST_SPEECH = 0.5  # less voice than this with no words is a cough or a murmur
_LEAST_WORD = 0.25
_LONGEST_WORD = 1.5
_SLACK = 0.2  # by which the end of a word may be misplaced
SPACING = 0.6  # seconds of silence between two that are packed
_ROOM = 24.0  # seconds


def pack(waiting: Iterable[Utterance]) -> list[Utterance]:
    """The first, and as many of its speaker's next as fit. Voices are never mixed, so no word can change speaker."""
    packed: list[Utterance] = []
    seconds = 0.0
    for utterance in waiting:
        if packed and utterance.speaker != packed[0].speaker:
            continue
        seconds += utterance.seconds + SPACING
        if packed and seconds > _ROOM:
            break
        packed.append(utterance)
    return packed


def skipped(utterance: Utterance, word_ends: Sequence[float]) -> list[tuple[float, float]]:
    """Voiced time that got no words. Whisper sometimes skips a sentence, most often where the voice changes."""
    stretches = []
    for start, end in utterance.phrases:
        inside = [min(max(at, start), end) for at in word_ends if start - _SLACK <= at <= end + _SLACK]
        least = _LONGEST_WORD if inside else _LEAST_WORD
        stretches += [(at, until) for at, until in pairwise([start, *inside, end]) if until - at >= least]
    return stretches


def halves(utterance: Utterance) -> list[Utterance]:
    """Its two parts around its longest pause; none if it has no pause."""
    pauses = [(start - end, (start + end) / 2) for (_, end), (start, _) in pairwise(utterance.phrases)]
    if not pauses:
        return []
    cut = max(pauses)[1]
    place = 2 * round(cut * RATE)
    before = tuple(phrase for phrase in utterance.phrases if phrase[0] < cut)
    after = tuple((start - cut, end - cut) for start, end in utterance.phrases[len(before) :])
    return [
        replace(utterance, sound=utterance.sound[:place], phrases=before),
        replace(utterance, at=utterance.at + cut, sound=utterance.sound[place:], phrases=after),
    ]
