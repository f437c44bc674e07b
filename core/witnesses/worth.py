"""The cheap filter before any model: whether a message may state a fact about the world. It errs towards yes."""

import re

from core.text.languages import is_foreign
from core.text.numbers import NUMBER_WORDS
from core.text.phrases import words_in
from core.text.sentences import Sentence, sentences_of
from core.text.words import DIGIT

_QUANTITIES = frozenset(NUMBER_WORDS) - {"one"} | words_in(
    "percent hundred hundreds thousand thousands million millions billion billions trillion half third thirds quarter "
    "twice double doubled triple tripled majority average dozens single decade decades century"
)
_COMPARISONS = words_in("""
    than most least first only highest lowest largest biggest smallest fastest oldest worst record history ever never
    every since increase increased increases rose risen grew grown fell fallen dropped declined cut cuts reduced raised
    higher lower fewer lost
""")
_FACTS = words_in("""
    voted opposed opposes supported supports passed signed banned illegal legal law laws invented founded acquired owns
    released deprecated discontinued removed causes caused cures study studies research according statistics costs
    rate population capital born died
""")
_PAST = words_in("was were had has have did been ago went made took gave came built won wrote said spent paid sold")
_PRESENT = words_in("is are s does isn aren doesn")
_PERSONAL = words_in("i you me my your im")
_SHORTEST = 4  # words
_LONG = 12
_TECHNICAL = re.compile(r"://|[=|{}\\]|\w/\w+/|\w_\w|\s--?[a-z]")
_NAME = re.compile(r"\s(?!I\b)[A-Z][A-Za-z]")


def is_worth_checking(text: str) -> bool:
    return any(map(_may_state_a_fact, sentences_of(text)))


def _may_state_a_fact(sentence: Sentence) -> bool:
    text = sentence.source[sentence.start : sentence.end].strip()
    words = set(sentence.trigger_words)
    has_figure = DIGIT in words or not _QUANTITIES.isdisjoint(words)
    if text.endswith(("?", "？")) and not (has_figure and len(words) > _LONG):
        return False
    if is_foreign(text):
        return len(text) >= _LONG
    if len(sentence.trigger_words) < _SHORTEST or _TECHNICAL.search(text):
        return False
    is_past = not _PAST.isdisjoint(words) or any(word.endswith("ed") and len(word) > 5 for word in words)
    signs = (
        2 * has_figure
        + 2 * (not _FACTS.isdisjoint(words))
        + (not _COMPARISONS.isdisjoint(words))
        + bool(_NAME.search(text))
        + (is_past or not _PRESENT.isdisjoint(words))
        + (is_past and len(words) > _LONG)
    )
    return signs >= (2 if _PERSONAL.isdisjoint(words) else 3)
