"""A message in the ledger."""

from dataclasses import replace
from typing import Literal, TypeAlias

from core.events import NO_TIME, Message
from core.findings import Evidence
from core.ledger.topics import topics_of

# An event's place in its channel: the platform's time, then the order of arrival.
Order: TypeAlias = tuple[float, int]

LONGEST_QUOTE = 240
ELLIPSIS = "…"


class Said:
    """One wording of a message. `unsure` marks a wording that may not be the one that people saw or heard at the time.

    A `gloss` is plain English for what a model read in it. The rules read that; evidence still quotes the message.
    """

    __slots__ = ("at", "id", "message", "order", "sender", "text", "thread", "topics", "unsure")

    def __init__(self, message: Message, order: Order, *, unsure: bool = False, gloss: str = "") -> None:
        self.message = message
        self.order = order
        self.unsure = unsure or message.unsure
        self.id = message.id
        self.at = message.at
        self.sender = message.sender
        self.text = gloss or message.text
        self.thread = message.thread
        self.topics = topics_of(replace(message, text=gloss) if gloss else message)

    @property
    def root(self) -> str:
        return self.thread or self.id

    def cite(
        self, role: Literal["message", "ballot", "decision", "attendance"] = "message", *, around: int = 0
    ) -> Evidence:
        """This message as evidence; of a long one, the part near the position `around`."""
        text = self.message.text
        start = max(0, min(around - LONGEST_QUOTE // 4, len(text) - LONGEST_QUOTE))
        end = start + LONGEST_QUOTE
        return Evidence(
            message_id=self.id,
            sender=self.sender.name,
            sender_id=self.sender.id,
            quote=ELLIPSIS * (start > 0) + text[start:end] + ELLIPSIS * (end < len(text)),
            url=self.message.url,
            at=None if self.at == NO_TIME else self.at,
            role=role,
        )
