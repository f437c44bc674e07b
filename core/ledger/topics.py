"""Which parts of the ledger a message may bear on. Worked out once, so that they can skip the rest unread."""

from core.events import Message

VOTING = 1
MEETING = 2
DECIDING = 4


def topics_of(message: Message) -> int:
    return VOTING | MEETING | DECIDING
