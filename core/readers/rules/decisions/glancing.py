"""A first look at some words, to tell whether they are worth parsing. Parsing costs some thirty times as much."""

import re
from functools import lru_cache

from core.acts.decisions import DECISIONS, TASKS, Item
from core.readers.context import Context
from core.readers.rules.decisions import forms
from core.text.numbers import NUMBER_WORDS
from core.text.periods import MONTHS, WEEKDAYS
from core.text.phrases import words_in
from core.text.subjects import FUNCTION_WORDS, term_of
from core.text.words import DIGIT, outline, trigger_words

_DAYS = frozenset({*WEEKDAYS, *(f"{day}s" for day in WEEKDAYS), *MONTHS, "noon"}) - {"may"}
FIGURES = frozenset({DIGIT, *NUMBER_WORDS}) - {"one"}
VALUES = _DAYS | FIGURES
_NO_VALUE = re.compile(r"://\S+|#\d+|-(?<=[A-Za-z]-)\d+|(?:for|of) it\b")  # links, tickets; an "it" that is no subject
_WORD = re.compile(r"\w[\w#-]*(?:\.\d+)*")
_NAMES_ONE = re.compile(r" (?:is|are) (?:(?:in|at|with) (?:the )?[A-Z@]|(?:doing|running) the |([A-Z@]|\w+ing the ))")
_OWNS = re.compile(r"Will|owns|in charge|responsible|is (?:handl|lead|host)ing").search
_DATED_OR_PRICED = re.compile(r"[$€£/]\d|\d(?::\d|-\d\d-| ?[ap]m|st|nd|rd|th)|(?:at|May) \d|dollars|euros|bucks").search
_NO_SUBJECT = words_in("""
    i you it that this they he she there here what which who let to should would could may might can ll t not will
""")
_SHORT = 20  # words
_REACH = 8  # words, on either side of a verb


@lru_cache(maxsize=4096)
def rough_terms(text: str) -> frozenset[str]:
    """Its `terms_of`, with those of any code, link or contraction in it."""
    return frozenset(map(term_of, set(_WORD.findall(text.lower())) - FUNCTION_WORDS))


def has_value(text: str) -> bool:
    return not VALUES.isdisjoint(trigger_words(_NO_VALUE.sub("", text)))


def touches_the_record(terms: frozenset[str] | set[str], context: Context) -> bool:
    turns = (turn for topic in (DECISIONS, TASKS) for turn in context.turns_lately(topic))
    return any(isinstance(act, Item) and not terms.isdisjoint(act.terms) for turn in turns for act in turn.acts)


def may_state(words: frozenset[str], text: str, context: Context) -> bool:
    """Whether a text may arrange something, or give a value for something that was arranged."""
    if not forms.OWNERS.isdisjoint(words) and (_OWNS(text) or "@" in text or context.names.among(words)):
        return True
    if forms.STATING.isdisjoint(words):
        return False
    named = None if text.islower() and "ing the" not in text and "@" not in text else _NAMES_ONE.search(text)
    if named and (not named[1] or (len(words) < _SHORT and touches_the_record(rough_terms(text), context))):
        return True
    if VALUES.isdisjoint(words):
        return False
    text = _NO_VALUE.sub("", text)
    said = outline(text) if has_value(text) else []
    for at in [at for at, word in enumerate(said) if word in forms.STATING and at and said[at - 1] not in _NO_SUBJECT]:
        before, near = said[max(0, at - _REACH) : at], said[max(0, at - 3) : at + _REACH]
        if not _DAYS.isdisjoint(near):
            return True
        terms = set() if FIGURES.isdisjoint(near) else set(map(term_of, {*before, *near} - FUNCTION_WORDS))
        if terms and (terms & forms.SETTINGS or _DATED_OR_PRICED(text) or touches_the_record(terms, context)):
            return True
    return False
