"""Which utterances can share one pass of the model."""

from collections.abc import Iterable

from core.speech import Utterance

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
