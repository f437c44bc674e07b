"""One thing that a model read in a message."""

from dataclasses import dataclass
from enum import StrEnum

SELF = "I"  # as a person: whoever sent the message
YES, NO, ABSTAIN, WITHDRAW = STANCES = ("yes", "no", "abstain", "withdraw")
OUTCOMES = ("won", "passed", "failed", "tie", "unanimous")
MEETINGS = ("standup", "retro", "planning", "review", "call", "meeting")


class Act(StrEnum):
    """What some words do. All but the first three are claims, and have the name of their kind."""

    CALL = "call"
    BALLOT = "ballot"
    DECIDE = "decide"
    VOTE_COUNT = "vote_count"
    VOTE_TARGET = "vote_target"
    VOTE_OUTCOME = "vote_outcome"
    MENTION = "mention"
    PRESENCE = "presence"
    RESPONSE = "response"
    DECISION = "decision"
    QUOTE = "quote"

    @property
    def is_claim(self) -> bool:
        return self not in (Act.CALL, Act.BALLOT, Act.DECIDE)

    @property
    def is_recollection(self) -> bool:
        return self in (Act.DECISION, Act.QUOTE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    """The earlier words that a model set against a recollection. They are given by place, so none is copied."""

    message_id: str
    edited_at: float | None
    span: tuple[int, int]
    value_span: tuple[int, int]  # the value that those words give
    agrees: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Statement:
    """A ballot has no field for the voter: it is only ever the sender's."""

    act: Act
    span: tuple[int, int]
    sure: bool = True  # False makes a ballot a possible one, and a claim at worst disputed
    options: tuple[str, ...] = ()  # those that a call offers, or the one that anything else names
    number: int | None = None
    person: str = ""
    subject: str = ""
    value: str = ""
    negated: bool = False
    comparison: Comparison | None = None

    @property
    def option(self) -> str:
        return self.options[0] if self.options else ""
