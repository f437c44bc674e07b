"""What a check concludes. Replies, reports and scores read findings and nothing else."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, Self, TypeAlias

Value: TypeAlias = int | str | None

# Kinds of claim that no rule reads: about the world, and about the team but beyond its record.
WORLD = "world"
TEAM = "team"
WORK = "work"
# Read only in what is handed in to be checked.
APPROVAL = "approval"

# How a ballot that was not cast in words is told.
_MARKS = ("reacted ", "chose ")


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    DISPUTED = "disputed"
    UNVERIFIABLE = "unverifiable"


class Severity(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"
    CRITICAL = "critical"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


class Status(StrEnum):
    PENDING = "pending"
    DONE = "done"
    NOT_CHECKED = "not_checked"
    WITHDRAWN = "withdrawn"


class Withdrawal(StrEnum):
    CLAIM_EDITED = "claim_edited"
    CLAIM_DELETED = "claim_deleted"
    EVIDENCE_CHANGED = "evidence_changed"
    NOT_RIGHT = "not_right"


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """One thing on record. For a reaction or a poll answer, the message is the one reacted to."""

    message_id: str | None
    sender: str
    quote: str
    url: str | None = None
    at: float | None = None
    sender_id: str | None = None
    # Ballots and decisions are our reading of a message, and so can be struck as misread.
    role: Literal["message", "ballot", "decision", "attendance"] = "message"
    choice: str | None = None  # what a certain ballot is for

    @property
    def is_verbatim(self) -> bool:
        """False where `quote` is our account of what someone did: a join, a reaction or a poll answer."""
        if self.role == "ballot":
            return not self.quote.startswith(_MARKS)
        return not (self.role == "attendance" and self.message_id is None)

    def shown(self, words: str) -> str:
        """`words`, cut or cleaned from the quote, in quotation marks only if they are the sender's own."""
        return f'"{words}"' if self.is_verbatim else words


@dataclass(frozen=True, slots=True, kw_only=True)
class Ruling:
    """A witness's answer to one claim."""

    verdict: Verdict
    explanation: str
    evidence: tuple[Evidence, ...] = ()
    severity: Severity = Severity.INFO
    claimed: Value = None
    actual: Value = None
    hint: str | None = None

    @classmethod
    def supported(cls, explanation: str, evidence: Iterable[Evidence] = (), *, actual: Value = None) -> Self:
        return cls(verdict=Verdict.SUPPORTED, explanation=explanation, evidence=tuple(evidence), actual=actual)

    @classmethod
    def disputed(cls, explanation: str, evidence: Iterable[Evidence] = (), *, actual: Value = None) -> Self:
        return cls(verdict=Verdict.DISPUTED, explanation=explanation, evidence=tuple(evidence), actual=actual)

    @classmethod
    def unverifiable(cls, explanation: str) -> Self:
        return cls(verdict=Verdict.UNVERIFIABLE, explanation=explanation)

    @classmethod
    def contradicted(
        cls,
        explanation: str,
        evidence: Iterable[Evidence] = (),
        *,
        severity: Severity = Severity.WARNING,
        actual: Value = None,
        hint: str | None = None,
    ) -> Self:
        return cls(
            verdict=Verdict.CONTRADICTED,
            explanation=explanation,
            evidence=tuple(evidence),
            severity=severity,
            actual=actual,
            hint=hint,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """A claim, where it was made, and what the evidence says of it."""

    id: str
    channel: str  # the channel's label
    channel_key: str
    message_id: str
    thread: str | None
    at: float
    url: str | None
    sender: str
    sender_id: str
    sender_is_bot: bool
    claim: str
    span: tuple[int, int]  # where the claim stands in the message's text
    kind: str
    status: Status
    verdict: Verdict | None
    severity: Severity
    claimed: Value
    actual: Value
    explanation: str  # ends with the hint, if there is one
    hint: str | None
    evidence: tuple[Evidence, ...]
    withdrawal: Withdrawal | None = None
    check: str | None = None  # for a claim of work, the check that it is about

    @property
    def is_contradiction(self) -> bool:
        """Whether this is a contradiction that still stands."""
        return self.verdict is Verdict.CONTRADICTED and self.status is Status.DONE

    def overlaps(self, span: tuple[int, int]) -> bool:
        return self.span[0] < span[1] and span[0] < self.span[1]

    @property
    def headline(self) -> str:
        return self.explanation.removesuffix(self.hint or "").rstrip()
