"""What all acts have in common.

Acts are stored as JSON under their class's name, so their fields are numbers, strings, enums, tuples and frozen
dataclasses of those. A vote, meeting, request, decision or task is known by the id of the message that opened it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from core.findings import Value, Verdict

Span: TypeAlias = tuple[int, int]  # in the message's text
# One person, as the ids of everyone whom the name may mean. An id that starts with "?" is nobody we can identify.
Who: TypeAlias = tuple[str, ...]

UNREAD = "unread"


@dataclass(frozen=True, slots=True, kw_only=True)
class Act:
    span: Span
    sure: bool = True  # False where a reasonable colleague could read the words another way

    def keys(self) -> Iterable[str]:
        """Where the record files it, such as "ballots:<vote>". A key is all that a later lookup has to go by."""
        return ()

    def author(self, sender_id: str) -> str | None:
        """Whose act this is, if people may strike it as misread."""
        return None


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim(Act):
    """An assertion that gets a finding. It is filed nowhere, so it is never evidence for a later one."""

    kind: ClassVar[str]
    claimed: Value = None  # for display

    def rests_on_evidence_alone(self, verdict: Verdict) -> bool:
        """Whether no other message could undo that verdict, as none can undo a mention that is on record."""
        return False


@dataclass(frozen=True, slots=True, kw_only=True)
class Unread(Act):
    """Words that we lack or could not read. They may have been anything that their sender could do."""

    why: str

    def keys(self) -> Iterable[str]:
        return (UNREAD,)


@dataclass(frozen=True, slots=True, kw_only=True)
class Unchanged(Act):
    """The message was edited or deleted, and that made no difference to what it puts on record."""


@dataclass(frozen=True, slots=True)
class Topic:
    """A key that readers consult for ordinary messages, such as that of the calls to vote.

    A reader sees the last `count` entries within `seconds`, and all those in its own thread. The bounds say how far
    a change must be read again. They do not limit the record: anything older is found by a lookup.
    """

    key: str
    count: int
    seconds: float
