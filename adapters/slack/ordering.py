"""Puts an edit or a deletion in order among the messages of its second, which is all that Slack's stamp tells."""

from collections.abc import Sequence
from dataclasses import replace

from cachetools import LRUCache

from adapters.slack.translation.fields import Record, time_of
from adapters.slack.translation.history import after
from core.events import Deletion, Edit, Event

_END_OF_SECOND = 0.99


class Ordering:
    def __init__(self, *, has_peers: bool) -> None:
        self._has_peers = has_peers
        self._last_message: LRUCache[tuple[str, int], float] = LRUCache(10_000)  # by channel and second
        self._preceding: LRUCache[tuple[str, float], float] = LRUCache(10_000)  # by channel and stamp

    def note(self, channel_id: str, event: Record) -> float:
        """Take in a message event as it arrives. For a change, returns the time of the message that it followed."""
        stamp = time_of(event)
        second = channel_id, int(stamp)
        if event.get("subtype") not in ("message_changed", "message_deleted"):
            self._last_message[second] = max(stamp, self._last_message.get(second, 0))
            return 0
        if self._has_peers:
            # Each process hears only some messages. Dated late, a change can withdraw a finding but not cause one.
            return int(stamp) + _END_OF_SECOND
        # Slack may send it again, and its time is part of its key.
        return self._preceding.setdefault((channel_id, stamp), self._last_message.get(second, 0))


def placed_after(preceding: float, event: Record, events: Sequence[Event]) -> list[Event]:
    at = after(preceding, time_of(event))
    return [replace(each, at=max(each.at, at)) if isinstance(each, Edit | Deletion) else each for each in events]
