"""Word lists whose entries may be several words long."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count, pairwise
from typing import TypeAlias

from core.text.words import trigger_words

_Branch: TypeAlias = dict[str, "_Branch"]
_END = " "  # no word is a space
# The trigger words of other ways to write a token.
_CONTRACTED = {
    "will": ("ll", "won"), "are": ("re",), "am": ("m",), "have": ("ve",), "lets": ("let",), "please": ("pls", "plz"),
    "going": ("gonna",), "ok": ("okay",), "you": ("u",),
}  # fmt: skip


def words_in(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def _cue(slots: Sequence[str]) -> Iterator[str]:
    """Marks are left out, and it ends where a word may be written as two."""
    for position, slot in enumerate(slots):
        spelt = [(word, trigger_words(word)) for word in slot.split("|")]
        is_contracted = "not" in "|".join(slots[position + 1 : position + 2]).split("|")
        words = {each for word, parts in spelt for each in (*parts[:1], *_CONTRACTED.get(word, ()))}
        words |= {word + ending for word in words for ending in ("n", "nt", "t") if is_contracted}
        if words and all(parts for _, parts in spelt):
            yield "|".join(sorted(words))
        if is_contracted or any(len(parts) != 1 or word in ("lets", "going") for word, parts in spelt):
            return


class Phrases:
    """Entries are parted by commas and spelt as tokens are ("did not"); "went for|with" stands for two of them."""

    def __init__(self, listing: str) -> None:
        self._listing = listing
        self._entries = [entry.split() for entry in listing.split(",") if entry.strip()]
        self.first_words = frozenset(word for slots in self._entries for word in slots[0].split("|"))

    @cached_property
    def _tree(self) -> _Branch:
        tree: _Branch = {}
        for slots in self._entries:
            branches = [tree]
            for slot in slots:
                branches = [branch.setdefault(word, {}) for branch in branches for word in slot.split("|")]
            for branch in branches:
                branch[_END] = {}
        return tree

    @cached_property
    def _openings(self) -> tuple[frozenset[str], frozenset[tuple[str, str]]]:
        """The entries of one word, and the first two words of the others."""
        pairs = frozenset((first, second) for first, branch in self._tree.items() for second in branch)
        return frozenset(first for first, second in pairs if second == _END), pairs

    @classmethod
    def of(cls, *lists: "Phrases") -> "Phrases":
        return cls(",".join(phrases._listing for phrases in lists))

    @cached_property
    def trigger_words(self) -> frozenset[str]:
        """Words of which a text must have one if it has any entry."""
        return frozenset(word for first in self.first_words for word in trigger_words(first)[:1])

    @cached_property
    def cues(self) -> "Phrases":
        """To look for among a text's `trigger_words`, before it is parsed: it has an entry only if it has a cue."""
        return Phrases(",".join(" ".join(_cue(entry)) for entry in self._entries))

    @cached_property
    def every_word(self) -> frozenset[str]:
        return frozenset(trigger_words(self._listing))

    @property
    def required(self) -> list[list[frozenset[str]]]:
        """For a `Sieve`: the words that each entry may have at each place."""
        return [[frozenset(slot.split("|")) for slot in slots] for slots in self._entries]

    def length_at(self, words: Sequence[str], position: int) -> int:
        """The length of the longest entry that starts there; 0 for none."""
        branch, end, longest = self._tree, position, 0
        while 0 <= end < len(words) and words[end] in branch:
            branch = branch[words[end]]
            end += 1
            if _END in branch:
                longest = end - position
        return longest

    def _starts(self, words: Sequence[str]) -> Iterator[int]:
        return compress(count(), map(self.first_words.__contains__, words))

    def spans(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        end = 0
        for position in self._starts(words):
            if position >= end and (length := self.length_at(words, position)):
                end = position + length
                yield position, end

    def find(self, words: Sequence[str]) -> tuple[int, int] | None:
        return next(self.spans(words), None) if self.occur_in(words) else None

    def occur_in(self, words: Sequence[str]) -> bool:
        if self.first_words.isdisjoint(words):
            return False
        singles, pairs = self._openings
        if not singles.isdisjoint(words):
            return True
        return not pairs.isdisjoint(pairwise(words)) and any(self.length_at(words, at) for at in self._starts(words))

    def positions(self, words: Sequence[str]) -> set[int]:
        if not self.occur_in(words):
            return set()
        return {position for start, end in self.spans(words) for position in range(start, end)}

    def length_before(self, words: Sequence[str], end: int) -> int:
        """The length of the longest entry that ends just there; 0 for none."""
        starts = (start for start in range(max(0, end - 6), end) if words[start] in self.first_words)
        return next((end - start for start in starts if self.length_at(words[:end], start) == end - start), 0)
