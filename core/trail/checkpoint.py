"""A checkpoint: one signed root that stands for every channel's log as it was at one moment."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from core.trail.seals import digest, head_leaf
from core.trail.tree import WholeTree


class Head(NamedTuple):
    """A channel's first `size` entries."""

    channel_key: str
    size: int
    root: bytes

    @property
    def leaf(self) -> bytes:
        return head_leaf(*self)


@dataclass(frozen=True, slots=True, kw_only=True)
class Checkpoint:
    number: int
    signed_at: str
    channels: int
    entries: int
    root: bytes  # of the tree whose leaves are the heads
    key: str
    signature: bytes = b""

    @property
    def statement(self) -> bytes:
        """What is signed."""
        counts = str(self.channels), str(self.entries)
        return digest(b"onrecord checkpoint", str(self.number), self.signed_at, *counts, self.root, self.key)


class Fault(NamedTuple):
    """Something that is not as it was written. With no entry, it is about a whole channel or a checkpoint."""

    problem: str
    channel_key: str | None = None
    entry: int | None = None
    channel_name: str = ""

    def __str__(self) -> str:
        if self.channel_key is None:
            return self.problem
        where = "channel" if self.entry is None else f"entry {self.entry} of"
        which = f"{self.channel_name} ({self.channel_key})" if self.channel_name else self.channel_key
        return f"{where} {which} {self.problem}"


def tree_of(heads: Iterable[Head]) -> WholeTree:
    return WholeTree(head.leaf for head in heads)
