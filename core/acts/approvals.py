"""Asking for a go-ahead, giving or refusing it, and what the gate is told was approved."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.acts.base import Act, Topic, Who
from core.text.periods import DAY

APPROVALS = Topic("approvals", count=6, seconds=3 * DAY)


@dataclass(frozen=True, slots=True, kw_only=True)
class AskApproval(Act):
    """A request for a go-ahead, a yes-or-no vote, or an order that carries its own approval. Its span is the matter."""

    needed: int = 1  # how many people it asks to approve

    def keys(self) -> Iterable[str]:
        return (APPROVALS.key,)


@dataclass(frozen=True, slots=True, kw_only=True)
class Stance(Act):
    """The sender's answer to a request. It is sure only if it accounts for the whole message."""

    request: str

    def author(self, sender_id: str) -> str | None:
        return sender_id


@dataclass(frozen=True, slots=True, kw_only=True)
class Approve(Stance):
    """A yes to exactly what was asked. A condition, another object or somebody else's yes makes it unsure."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Refuse(Stance):
    plain: bool = False  # a bare no, which a vote can outweigh; one with a reason may be a warning


@dataclass(frozen=True, slots=True, kw_only=True)
class Hold(Stance):
    """Not yet, a second thought, or anything else that should make an agent ask again."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Harmless(Act):
    """The whole message leaves these requests and their approvals as they were."""

    requests: tuple[str, ...] | None = None  # None for any, as with "thanks"


@dataclass(frozen=True, slots=True, kw_only=True)
class Approved(Act):
    """What the gate was handed. It is never read in a channel's own messages."""

    by: tuple[Who, ...] = ()  # each of them; empty for the team
    anyone: bool = False  # it names nobody: "the deploy was approved"
    request: str | None = None  # the latest request for that very thing
    vague: bool = False  # it says less than the request does, as "the deploy" does
    touching: tuple[str, ...] = ()  # later messages, anywhere in the channel, that speak of the matter or of trouble
