"""Records a streamed message, or one that replaces "Thinking...", as said when it was finished.

Platforms report an unfinished message and then an edit. Recorded that way, a streamed ballot would count as one that
was just changed. So the unfinished message is recorded under an id of its own, and is deleted when the words come.
"""

from collections.abc import Sequence
from dataclasses import replace

from cachetools import LRUCache

from adapters.store.store import Store
from core.chat.placeholders import UNFINISHED
from core.events import Channel, Deletion, Edit, Event, Message

_SUFFIX = ":unfinished"


class Streams:
    def __init__(self, store: Store) -> None:
        self._store = store
        # An edit can arrive before the event ahead of it is committed. Both are by channel and the platform's id.
        self._placeholders: LRUCache[tuple[Channel, str], Message] = LRUCache(5_000)
        self._finished_at: LRUCache[tuple[Channel, str], float] = LRUCache(5_000)

    async def as_recorded(self, channel: Channel, events: Sequence[Event], *, live: bool = True) -> list[Event]:
        recorded: list[Event] = []
        for event in events:
            if isinstance(event, Message) and event.unread == UNFINISHED:
                placeholder = self._placeholders[channel, event.id] = replace(event, id=event.id + _SUFFIX, text="")
                recorded.append(placeholder)
            elif isinstance(event, Edit | Deletion) and (found := await self._placeholder(channel, event.message_id)):
                recorded += self._ending(channel, found, event, live)
            else:
                recorded.append(event)
        return recorded

    async def _placeholder(self, channel: Channel, message_id: str) -> Message | None:
        key = channel, message_id
        if key not in self._placeholders and (stored := await self._store.message(channel, message_id + _SUFFIX)):
            if finished := await self._store.message(channel, message_id):
                self._finished_at[key] = finished.edited_at or finished.at
            self._placeholders[key] = stored
        return self._placeholders.get(key)

    def _ending(self, channel: Channel, placeholder: Message, change: Edit | Deletion, live: bool) -> list[Event]:
        key, removal = (channel, change.message_id), Deletion(at=change.at, message_id=placeholder.id)
        if isinstance(change, Deletion):
            return [removal, change]
        if change.unread == UNFINISHED and key not in self._finished_at:
            return []
        # A repeat of the edit that finished it gives the same events again.
        finished_at = self._finished_at.setdefault(key, change.at)
        message = replace(
            placeholder,
            id=change.message_id,
            # History does not say when it was finished, so there it stays an edit of unknown age.
            at=change.at if live else placeholder.at,
            edited_at=None if live else change.at,
            text=change.text,
            mentions=change.mentions,
            pings_group=change.pings_group,
            unread=change.unread,
        )
        if change.at == finished_at:
            return [removal, message]
        # The message is dropped as a repeat, unless the first attempt to record it failed.
        return [removal, message, change]


def as_reported(recorded: Sequence[Event]) -> list[Event]:
    """Events on record, with each message that is still unfinished under the platform's id again."""
    ended = {event.message_id for event in recorded if isinstance(event, Deletion)}
    placeholders = {event.id for event in recorded if isinstance(event, Message) and event.id.endswith(_SUFFIX)}
    unfinished = {each.removesuffix(_SUFFIX) for each in placeholders - ended}
    return [
        replace(event, id=event.id.removesuffix(_SUFFIX))
        if isinstance(event, Message) and event.id not in ended
        else event
        for event in recorded
        # An edit that overtook its own message finished nothing, and has to be found again.
        if not (isinstance(event, Edit) and event.message_id in unfinished)
        # The card of a formal vote shows more than its question, and deleting it does not undo the vote.
        and not (isinstance(event, Message) and event.terms)
    ]
