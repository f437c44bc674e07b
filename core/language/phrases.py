"""Word lists whose entries may be several words long."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

from core.language.words import trigger_words


def words_in(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


class Phrases:
    """Entries are parted by commas and spelt as tokens are ("did not"); "went for|with" stands for two of them."""

    def __init__(self, listing: str) -> None:
        self._listing = listing
        self._by_first: dict[str, list[tuple[str, ...]]] = {}
        for entry in listing.split(","):
            for phrase in product(*(slot.split("|") for slot in entry.split())):
                if phrase:
                    self._by_first.setdefault(phrase[0], []).append(phrase)
        for phrases in self._by_first.values():
            phrases.sort(key=len, reverse=True)
        self._firsts = frozenset(self._by_first)

    @classmethod
    def of(cls, *lists: "Phrases") -> "Phrases":
        return cls(",".join(phrases._listing for phrases in lists))

    @cached_property
    def trigger_words(self) -> frozenset[str]:
        """Words of which a text must have one if it has any entry."""
        return frozenset(word for first in self._by_first for word in trigger_words(first)[:1])

    def length_at(self, words: Sequence[str], position: int) -> int:
        """The length of the longest entry that starts there; 0 for none."""
        if 0 <= position < len(words):
            for phrase in self._by_first.get(words[position], ()):
                if len(phrase) == 1 or tuple(words[position : position + len(phrase)]) == phrase:
                    return len(phrase)
        return 0

    def spans(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        end = 0
        for position, word in enumerate(words):
            if position >= end and word in self._by_first and (length := self.length_at(words, position)):
                end = position + length
                yield position, end

    def find(self, words: Sequence[str]) -> tuple[int, int] | None:
        by_first = self._by_first
        for position, word in enumerate(words):
            if word in by_first and (length := self.length_at(words, position)):
                return position, position + length
        return None

    def occur_in(self, words: Sequence[str]) -> bool:
        return not self._firsts.isdisjoint(words) and self.find(words) is not None

    def positions(self, words: Sequence[str]) -> set[int]:
        if self._firsts.isdisjoint(words):
            return set()
        return {position for start, end in self.spans(words) for position in range(start, end)}

    def length_before(self, words: Sequence[str], end: int) -> int:
        """The length of the longest entry that ends just there; 0 for none."""
        starts = (start for start in range(max(0, end - 6), end) if words[start] in self._firsts)
        return next((end - start for start in starts if self.length_at(words[:end], start) == end - start), 0)
