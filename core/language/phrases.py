"""Word lists whose entries may be several words long."""

from collections.abc import Iterator, Sequence
from itertools import product


def words_in(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


class Phrases:
    """Entries are parted by commas and spelt as tokens are ("did not"); "went for|with" stands for two of them."""

    def __init__(self, listing: str) -> None:
        self._by_first: dict[str, list[tuple[str, ...]]] = {}
        for entry in listing.split(","):
            for phrase in product(*(slot.split("|") for slot in entry.split())):
                if phrase:
                    self._by_first.setdefault(phrase[0], []).append(phrase)
        for phrases in self._by_first.values():
            phrases.sort(key=len, reverse=True)

    def length_at(self, words: Sequence[str], position: int) -> int:
        """The length of the longest entry that starts there; 0 for none."""
        if 0 <= position < len(words):
            for phrase in self._by_first.get(words[position], ()):
                if len(phrase) == 1 or tuple(words[position : position + len(phrase)]) == phrase:
                    return len(phrase)
        return 0

    def spans(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        if self._by_first.keys().isdisjoint(words):
            return
        end = 0
        for position, word in enumerate(words):
            if position >= end and word in self._by_first and (length := self.length_at(words, position)):
                end = position + length
                yield position, end

    def find(self, words: Sequence[str]) -> tuple[int, int] | None:
        return next(self.spans(words), None)

    def occur_in(self, words: Sequence[str]) -> bool:
        return not self._by_first.keys().isdisjoint(words) and self.find(words) is not None

    def positions(self, words: Sequence[str]) -> set[int]:
        return {position for start, end in self.spans(words) for position in range(start, end)}

    def length_before(self, words: Sequence[str], end: int) -> int:
        """The length of the longest entry that ends just there; 0 for none."""
        starts = range(max(0, end - 6), end)
        return next((end - start for start in starts if self.length_at(words[:end], start) == end - start), 0)
