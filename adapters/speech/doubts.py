"""Tell what Whisper heard from what it made up, and what it is sure of from what it guessed."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from faster_whisper.transcribe import get_compression_ratio

_WORD = re.compile(r"\w+(?:'\w+)?")
# The subtitles that Whisper learnt from end like this, so it writes them over silence and music.
_SUBTITLE_TALK = re.compile(
    r"(thanks?( you)?( so much| all)? for watching|(please |like and )+subscribe|(subtitles?|captions?) by)\b.{0,40}"
    r"|you|music|applause"
)
_ASIDE = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|♪[^♪]*♪?")
_FIGURE = re.compile(
    r"\d+\w*|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty"
    r"|no|not|never|nobody|\w+n't"
)
_REPETITIVE = 2.4  # Whisper's own limit on how well real speech compresses
_NO_SPEECH = 0.6
_FASTEST = 8  # words a second
_SURE = 0.55  # geometric mean of the words' probabilities
_GUESS = 0.2
_SURE_OF_FIGURE = 0.3  # "2" and "two" share one sound, so neither need pass a half


class Word(NamedTuple):
    text: str  # with the space before it
    at: float
    probability: float


def text_of(words: Sequence[Word]) -> str:
    return " ".join(_ASIDE.sub("", "".join(word.text for word in words)).split())


def confidence(words: Sequence[Word]) -> float:
    return math.exp(sum(math.log(max(word.probability, 1e-4)) for word in words) / len(words)) if words else 0.0


def is_looping(words: Sequence[Word], seconds: float) -> bool:
    said = _WORD.findall(text_of(words).casefold())
    half = len(said) // 2
    return (half >= 2 and said[:half] == said[half : 2 * half]) or _runs_away(words, seconds)


def _runs_away(words: Sequence[Word], seconds: float) -> bool:
    return len(words) > _FASTEST * seconds + 2 or get_compression_ratio(text_of(words)) > _REPETITIVE


def is_over_noise(words: Sequence[Word], no_speech: float) -> bool:
    """`no_speech` is the model's own odds that nobody speaks."""
    return no_speech > _NO_SPEECH and confidence(words) < _SURE


def echoes_hints(words: Sequence[Word], hotwords: str) -> bool:
    """Where it cannot make the speech out, Whisper falls back on the words that it was told to expect."""
    hints = set(_WORD.findall(hotwords.casefold()))
    return confidence(words) < _SURE and not hints.isdisjoint(_WORD.findall(text_of(words).casefold()))


def is_invented(words: Sequence[Word], seconds: float, hotwords: str) -> bool:
    said = _WORD.findall(text_of(words).casefold())
    is_echo = len(said) > 2 and set(said) <= set(_WORD.findall(hotwords.casefold())) and confidence(words) < _SURE
    is_babble = _runs_away(words, seconds) or confidence(words) < _GUESS
    return not said or bool(_SUBTITLE_TALK.fullmatch(" ".join(said))) or is_echo or is_babble


def is_unsure(words: Sequence[Word], seconds: float) -> bool:
    """A doubtful figure or negation is enough, since a claim turns on it."""
    figures = (word for word in words if _FIGURE.fullmatch(word.text.casefold().strip(" .,!?")))
    is_shaky = any(word.probability < _SURE_OF_FIGURE for word in figures)
    return is_shaky or confidence(words) < _SURE or is_looping(words, seconds)
