"""What every kind of claim has in common."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from core.claims.scene import Scene
from core.findings import Ruling, Value


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim:
    span: tuple[int, int]  # in the message's text
    claimed: Value = None


ClaimT = TypeVar("ClaimT", bound=Claim)


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind(Generic[ClaimT]):
    name: str
    triggers: frozenset[str] | None  # only messages with one of these `trigger_words` are read; None reads all
    read: Callable[[Scene], Iterable[ClaimT]]
    check: Callable[[ClaimT, Scene], Ruling]
