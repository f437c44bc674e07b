"""Evidence from before the ledger's window."""

from collections.abc import Collection
from functools import lru_cache
from hashlib import blake2s
from typing import Protocol

from core.events import Message
from core.findings import Finding
from core.ledger.topics import DATED, DECIDING, topics_of
from core.text.words import stems

# Longer than any word that is indexed, so that no message can hold these by saying them.
DECISION_TERM = "xxxxxxxxxxxxxxxxxxxxxxxxdecision"
_LONGEST_TERM = 30


class Archive(Protocol):
    """All that one channel has on record."""

    def search(self, terms: Collection[str], *, before: str | None, limit: int) -> list[Message]:
        """The newest messages whose `index_terms` include all of `terms`, newest first.

        Only those older than the message with the id `before` (by time, then arrival), if one is given. Deleted ones
        are left out; edited ones have their last wording, with `edited_at` set.
        """

    def findings_about(self, message_id: str) -> list[Finding]:
        """The findings on that message's claims, and those that cite it."""


def may_decide(topics: int) -> bool:
    return bool(topics & (DECIDING | DATED))


@lru_cache(maxsize=4096)
def sender_term(person_id: str) -> str:
    return "by" + blake2s(person_id.encode("utf-8", "replace"), digest_size=15).hexdigest()


def index_terms(message: Message) -> set[str]:
    """What a message can be found by. Each term is letters and digits only, to be matched exactly."""
    terms = {term for term in stems(message.text) if len(term) <= _LONGEST_TERM}
    terms.add(sender_term(message.sender.id))
    if may_decide(topics_of(message)):
        terms.add(DECISION_TERM)
    return terms
