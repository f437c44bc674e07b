"""What the classifier sees of some words. Training uses the same function."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from sys import intern

from core.text.numbers import NUMBER_WORDS
from core.text.periods import MONTHS, WEEKDAYS
from core.text.phrases import Phrases
from core.text.sentences import sentences_of
from core.text.subjects import FUNCTION_WORDS
from core.text.words import trigger_words

Feature = tuple[str, ...]

EARLIER_TURNS = 4
_OFFERS = Phrases("could|should|maybe|or|about|lets|suggest|propose|id|rather, let s, i d")
_SHORTEST, _LONGEST = 20, 240  # characters
_PIECE = re.compile(r"https?://\S+|@?[a-z][a-z_]*|[0-9][0-9a-z]*(?:[.,:][0-9]+)*|[?$€£%:,.!/=]")
_CLASSES = {
    **dict.fromkeys([*WEEKDAYS, *(f"{day}s" for day in WEEKDAYS)], "DAY"),
    **dict.fromkeys(MONTHS.keys() - {"may"}, "MONTH"),
    **dict.fromkeys(NUMBER_WORDS.keys() - {"one"}, "NUMBER"),
    **dict.fromkeys("$€£", "MONEY"),
    "okay": "ok", "pls": "please", "plz": "please", "u": "you", "tmrw": "tomorrow", "tonight": "today", "!": ".",
}  # fmt: skip
_SKELETON = FUNCTION_WORDS | {"ill", "im", "dont", "cant", "thats", "were", "tomorrow", "today", "next", "make"}


@lru_cache(maxsize=50_000)
def _read(piece: str) -> tuple[str, str]:
    """A word or its class; and the same with only the ending of a word that carries meaning."""
    word = "NUMBER" if piece[0].isdigit() else "PERSON" if piece[0] == "@" else "URL" if "//" in piece else piece
    word = intern(_CLASSES.get(word, word))
    if word in _SKELETON or not word.islower():
        return word, word
    return word, intern(next((f"-{ending}" for ending in ("ing", "ed", "s") if word.endswith(ending)), "-"))


def passages(text: str) -> list[tuple[int, int]]:
    """It learnt from lines of chat, so a longer message is taken a sentence at a time."""
    if len(text) <= _LONGEST and "\n" not in text.strip():
        return [(0, len(text))] if text else []
    return [(each.start, each.end) for each in sentences_of(text) if _SHORTEST <= each.end - each.start <= _LONGEST]


@lru_cache(maxsize=256)
def _offer(text: str) -> tuple[bool, frozenset[str]]:
    """Whether an earlier turn may put something forward; and its words, if it does that or asks."""
    offers = _OFFERS.occur_in(trigger_words(text))
    return offers, frozenset(trigger_words(text) if offers or "?" in text else ()) - _SKELETON


def features(text: str, names: Collection[str], earlier: Sequence[str]) -> Iterator[Feature]:
    """`names` are the words in it that are someone's name. `earlier` is others' last turns, newest first."""
    pieces = _PIECE.findall(text.lower().replace("'", "").replace("’", ""))
    if names:
        pieces = ["@" if piece in names else piece for piece in pieces]
    words, shapes = zip(("^", "^"), *map(_read, pieces), ("$", "$"), strict=True)
    after, offered, echoed = "after?" if earlier and "?" in earlier[0] else "after", "unoffered", "unechoed"
    for offers, theirs in map(_offer, earlier):
        offered, echoed = "offered" if offers else offered, echoed if theirs.isdisjoint(pieces) else "echoed"
    context = [(after,), (after, words[1]), (offered, words[1]), (offered, echoed), (offered, echoed)]
    return chain(zip(words), pairwise(words), zip(shapes, shapes[1:], shapes[2:], strict=False), context)
