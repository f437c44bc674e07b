"""Numbers in words."""

from collections.abc import Sequence

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
}
SCALES = {"hundred": 100, "k": 1e3, "grand": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}


def spelt_number(words: Sequence[str], start: int) -> tuple[float, int]:
    """The number that is spelt from `start` on, and how many words it takes; 0 words for "one-off"."""
    total = group = 0.0
    position = start
    while position < len(words):
        word = words[position]
        value = _below_hundred(word)
        if value is not None and (position == start or _can_follow(value, total + group)):
            group += value
        elif word == "hundred" and group:
            group *= 100
        elif word in SCALES and group:
            total, group = total + group * SCALES[word], 0
        elif position > start and tuple(words[position : position + 3]) == ("and", "a", "half"):
            return total + group + 0.5, position + 3 - start
        elif not (word == "and" and words[position - 1] == "hundred" and _spelt_at(words, position + 1)):
            break
        position += 1
    return total + group, position - start


def _below_hundred(word: str) -> int | None:
    tens, _, units = word.partition("-")
    if not units:
        return NUMBER_WORDS.get(word)
    is_compound = NUMBER_WORDS.get(tens, 0) >= 20 and 0 < NUMBER_WORDS.get(units, 0) < 10
    return NUMBER_WORDS[tens] + NUMBER_WORDS[units] if is_compound else None


def _can_follow(value: int, so_far: float) -> bool:
    return so_far >= 20 and value > 0 and so_far % (10 if value < 10 else 100) == 0


def _spelt_at(words: Sequence[str], position: int) -> bool:
    return position < len(words) and _below_hundred(words[position]) is not None
