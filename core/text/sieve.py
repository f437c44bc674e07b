"""Which of many patterns some words may hold, found with one lookup for each word."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from operator import or_

from core.text.tokens import written_as


class Sieve:
    """A pattern needs a word of each of its sets. With `unparsed`, it is given `trigger_words`, not tokens' words."""

    def __init__(self, patterns: Iterable[Sequence[frozenset[str]]], *, unparsed: bool = False) -> None:
        needs = [set(filter(None, map(written_as, sets) if unparsed else sets)) for sets in patterns]
        bits = {words: 1 << at for at, words in enumerate(set().union(*needs))}
        self._needs = [sum(map(bits.__getitem__, sets)) for sets in needs]
        self._bits = defaultdict[str, int](int)
        for words, bit in bits.items():
            for word in words:
                self._bits[word] |= bit
        self._met_by = lru_cache(maxsize=1024)(self._met)

    def passing(self, words: Iterable[str]) -> list[int]:
        """Their positions among the patterns. The list is shared."""
        return self._met_by(reduce(or_, filter(None, map(self._bits.get, words)), 0))

    def _met(self, present: int) -> list[int]:
        return [at for at, needed in enumerate(self._needs) if needed & present == needed]
