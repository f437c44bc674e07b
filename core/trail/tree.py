"""The Merkle tree of RFC 9162, which lets a few hashes show that one leaf is among millions.

Leaves count from 1, and the span (start, end) holds those after `start` up to `end`. With each leaf is kept its *node*:
the root of the largest full subtree that ends there. Any root can be had from a few leaves and nodes.
"""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

EMPTY = sha256().digest()


class Piece(NamedTuple):
    """A full subtree: the leaf at `end` if it is one wide, or else the node that is kept there."""

    end: int
    width: int


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\0" + leaf).digest()


def parent(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


class Peaks:
    """The roots of a growing tree's full subtrees, the largest first."""

    def __init__(self, size: int = 0, hashes: Iterable[bytes] = ()) -> None:
        self.size = size
        self.hashes = list(hashes)

    def add(self, subtree: bytes, width: int = 1) -> bytes:
        """Returns the node at the new end."""
        taken = self.size // width
        while taken & 1:
            subtree = parent(self.hashes.pop(), subtree)
            taken >>= 1
        self.hashes.append(subtree)
        self.size += width
        return subtree

    @property
    def root(self) -> bytes:
        root = self.hashes[-1] if self.hashes else EMPTY
        for peak in reversed(self.hashes[:-1]):
            root = parent(peak, root)
        return root


def pieces(start: int, end: int) -> list[Piece]:
    """The kept subtrees that make up a span, from left to right."""
    found = []
    while end > start:
        width = end & -end
        found.append(Piece(end, width if end - width >= start else 1))
        end -= found[-1].width
    return found[::-1]


def siblings(place: int, size: int) -> list[tuple[int, int]]:
    """The spans whose roots lead from a leaf to the root, the lowest first."""
    spans, start, end = [], 0, size
    while end - start > 1:
        middle = start + (1 << (end - start - 1).bit_length() - 1)
        if place <= middle:
            spans.append((middle, end))
            end = middle
        else:
            spans.append((start, middle))
            start = middle
    return spans[::-1]


def root_from(leaf: bytes, place: int, size: int, path: Sequence[bytes]) -> bytes | None:
    """Where a path leads, or None if it cannot be one for this place."""
    spans = siblings(place, size)
    if not 1 <= place <= size or len(path) != len(spans):
        return None
    root = leaf_hash(leaf)
    for (start, _), sibling in zip(spans, path, strict=True):
        root = parent(root, sibling) if start >= place else parent(sibling, root)
    return root


class WholeTree:
    """A tree in memory whose leaves may change. Only what lies above a change is hashed again."""

    def __init__(self, leaves: Iterable[bytes] = ()) -> None:
        self.size = 0
        self._full: dict[tuple[int, int], bytes] = {}
        for place, leaf in enumerate(leaves, 1):
            self.put(place, leaf)

    def put(self, place: int, leaf: bytes) -> None:
        """Replace a leaf, or add the next one."""
        self.size = max(self.size, place)
        for span in self._above(place):
            if self._full.pop(span, None) is None:
                break
        self._full[place - 1, place] = leaf_hash(leaf)

    @property
    def root(self) -> bytes:
        return self._root(0, self.size) if self.size else EMPTY

    def path(self, place: int) -> list[bytes]:
        return [self._root(*span) for span in siblings(place, self.size)]

    def _above(self, place: int) -> Iterator[tuple[int, int]]:
        for level in range(1, self.size.bit_length()):
            start = place - 1 >> level << level
            yield start, start + (1 << level)

    def _root(self, start: int, end: int) -> bytes:
        if known := self._full.get((start, end)):
            return known
        half = 1 << (end - start - 1).bit_length() - 1
        root = parent(self._root(start, start + half), self._root(start + half, end))
        if end - start == 2 * half:
            self._full[start, end] = root
        return root
