"""A rough key for how a name sounds, so that "Beau" heard for "Bo", or "Lisban" for "Lisbon", is still known."""

import re
from functools import lru_cache

_RESPELLINGS = tuple(
    (re.compile(written), sounded)
    for written, sounded in (
        (r"ph", "f"),
        (r"c(?=[eiy])|z", "s"),
        (r"ch(?=[rl])|ck|c(?!h)|q", "k"),
        (r"(?<=[^cs])h", ""),
        (r"eau|o[we]$", "o"),
        (r"[ae][iy]e?", "ai"),
        (r"ee|ie$|(?<=.)y", "i"),
        (r"(.)\1", r"\1"),
        (r"(?<=..[^aeiou])e$", ""),
    )
)
_ROUGHLY = str.maketrans("bdgvm", "ptkfn", "aeiou")
_FIRST_SYLLABLE = re.compile(r"[^aeiou]*[aeiou]*")
_INNER_VOWELS = re.compile(r"[aeiou]+(?=[^aeiou])")


@lru_cache(maxsize=10_000)
def sound_of(word: str) -> str:
    """The first and last vowels are kept, unlike in Soundex or Metaphone: Bo is not Bea, nor Mario Maria."""
    for written, sounded in _RESPELLINGS:
        word = written.sub(sounded, word)
    stressed = first.end() if (first := _FIRST_SYLLABLE.match(word)) else 0
    return word[:stressed] + _INNER_VOWELS.sub("", word[stressed:])


def is_like(one: str, other: str) -> bool:
    """Looser, for raising a doubt: "Perris" is like "Paris", and "Lispin" like "Lisbon"."""
    consonants = [word.translate(_ROUGHLY) for word in (sound_of(one), sound_of(other))]
    return one != other and len(consonants[0]) > 1 and consonants[0].rstrip("s") == consonants[1].rstrip("s")
