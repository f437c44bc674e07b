"""One thing that a model read in a message, as it is logged. Every later release must read these names."""

from dataclasses import dataclass
from enum import StrEnum


class Verb(StrEnum):
    """What some words do. A claim has the name of its kind of finding."""

    CALL = "call"
    VOTE_RULE = "vote_rule"
    BALLOT = "ballot"
    NO_BALLOT = "no_ballot"
    CLOSE_VOTE = "close_vote"
    OPEN_MEETING = "open_meeting"
    CLOSE_MEETING = "close_meeting"
    ATTEND = "attend"
    REQUEST = "request"
    ANSWER = "answer"
    DECIDE = "decide"
    ANNOUNCE = "announce"
    TASK = "task"
    TASK_DONE = "task_done"
    ASK_APPROVAL = "ask_approval"
    APPROVE = "approve"
    REFUSE = "refuse"
    HOLD = "hold"
    HARMLESS = "harmless"
    VOTE_COUNT = "vote_count"
    VOTE_TARGET = "vote_target"
    VOTE_OUTCOME = "vote_outcome"
    MENTION = "mention"
    PRESENCE = "presence"
    RESPONSE = "response"
    DECISION = "decision"
    QUOTE = "quote"
    WORK = "work"
    APPROVED = "approved"


@dataclass(frozen=True, slots=True, kw_only=True)
class Statement:
    """It holds no words but its own message's, so that erasing another message leaves nothing behind here."""

    act: Verb
    span: tuple[int, int]
    sure: bool = True
    about: tuple[str, ...] = ()  # the ids of the messages or calls that it points at
    replaces: str | None = None
    quote: tuple[str, int, int, str] | None = None  # words of an earlier message: its id, their span and fingerprint
    people: tuple[str, ...] = ()  # names
    by: str = ""
    options: tuple[str, ...] = ()  # a label that is not in the message is given as its fingerprint
    emoji: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()
    quorum: int | None = None
    subject: str = ""
    value: str = ""
    date: str = ""  # ISO 8601, in the sender's time zone
    flags: tuple[str, ...] = ()
