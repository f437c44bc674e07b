"""The cheap first look at a text, which decides whether it is worth parsing, and the terms that search uses."""

import re
from functools import lru_cache

# Stands among the trigger words of any text that has a digit.
DIGIT = "<digit>"

_SEPARATORS = bytes(byte if chr(byte).isalpha() and byte < 128 else 32 for byte in range(256))
_NOT_IN_WORDS = "".join(each if each.isalnum() else " " for each in map(chr, range(128)))
_HAS_DIGIT = re.compile(r"[0-9]").search
_RUN = re.compile(r"[a-z]+|[0-9][0-9.,:]*")
_WORD = re.compile(r"[^\W_]+")
_SUFFIXES = ("ing", "ed", "es", "s", "e")


@lru_cache(maxsize=512)
def trigger_words(text: str) -> list[str]:
    """The runs of Latin letters, in lower case: "didn't" gives "didn" and "t". The list is shared."""
    words = text.encode("utf-8", "replace").lower().translate(_SEPARATORS).decode().split()
    if _HAS_DIGIT(text):
        words.append(DIGIT)
    return words


def outline(text: str) -> list[str]:
    """The trigger words, with DIGIT in the place of each figure."""
    return [DIGIT if word[0].isdigit() else word for word in _RUN.findall(text.lower())]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Fold a lower-case word's inflections together: ship, ships, shipped and shipping."""
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 3 and not word.endswith("ss"):
            word = word[: -len(suffix)]
            if suffix == "s" and word.endswith("ing") and len(word) > 5:
                word = word[:-3]
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word[-1].isalpha() else word


def stems(text: str) -> set[str]:
    lower = text.lower()
    return set(map(stem, lower.translate(_NOT_IN_WORDS).split() if lower.isascii() else _WORD.findall(lower)))
