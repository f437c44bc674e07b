"""Compare a channel's record with what Slack says now, to find missed edits, deletions and reactions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from adapters.slack.translation.fields import Record, is_ts, time_of
from core.chat.placeholders import UNFINISHED
from core.events import Deletion, Edit, Event, Gap, Join, Leave, MeetingStart, Message, Reaction

_INSTANT = 1e-6
_SAME_MOVE = 2.0  # a join's event and its notice in the channel are stamped a moment apart


class Snapshot:
    def __init__(self, known: Sequence[Event], *, since: float) -> None:
        self._since = since
        deleted = {event.message_id for event in known if isinstance(event, Deletion)}
        # What was transcribed into this channel cannot be looked for in Slack.
        said = (event for event in known if isinstance(event, Message) and is_ts(event.id))
        self.messages = {message.id: message for message in said if message.id not in deleted}
        self.threads: defaultdict[str, list[Message]] = defaultdict(list)
        for message in self.messages.values():
            if message.thread:
                self.threads[message.thread].append(message)
        self._meetings = {event.meeting for event in known if isinstance(event, MeetingStart)}
        self._moves = [event for event in known if isinstance(event, Join | Leave) and event.meeting is None]
        self._edits: dict[str, Edit] = {}
        self._reactions: defaultdict[str, dict[tuple[str, str], Reaction]] = defaultdict(dict)
        for event in sorted(known, key=lambda event: event.at):
            if isinstance(event, Edit):
                self._edits[event.message_id] = event
            elif isinstance(event, Reaction):
                self._reactions[event.message_id][event.person.id, event.emoji] = event

    def may_have_news(self, record: Record) -> bool:
        """A cheap test: after a restart, most of what is read is old and as it was."""
        if "subtype" in record or time_of(record) >= self._since:
            return True
        stored = self.messages.get(record["ts"])
        is_marked = "edited" in record or "reactions" in record or "bot_id" in record
        return stored is not None and (is_marked or stored.sender.bot or stored.id in self._reactions)

    def news(self, fetched: Sequence[Event], now: float) -> Sequence[Event]:
        """Those of one history record's events that are not yet on record.

        Anything older that is not on record stays off it: the channel may have been switched off then.
        """
        match fetched:
            case [Message() as message, *rest] if message.id in self.messages:
                return [*self._edit(message, now), *self._changed_reactions(message, rest, now)]
            case [Deletion(message_id=message_id)]:
                return self.vanished(message_id, now)
            case [Join() | Leave() as move] if any(_is_same(move, other) for other in self._moves):
                return []
            case [MeetingStart(meeting=meeting), *_] if meeting in self._meetings:
                return fetched
        return fetched if fetched and fetched[0].at >= self._since else []

    def vanished(self, message_id: str, now: float) -> list[Event]:
        # When it went is unknown. Dated now, it can withdraw a finding but never cause one.
        return [Deletion(at=now, message_id=message_id)] if message_id in self.messages else []

    def _edit(self, current: Message, now: float) -> Iterator[Edit]:
        stored = self.messages[current.id]
        last = self._edits.get(current.id)
        worded_at = max(last.at if last else 0, stored.edited_at or stored.at)
        known = last or stored
        if current.unread == known.unread and (current.text == known.text or known.unread == UNFINISHED):
            return
        if current.edited_at is not None and current.edited_at + 1 > worded_at:
            yield current.as_edit(max(current.edited_at, worded_at + _INSTANT))
        elif current.sender.bot:
            # Slack does not mark a bot's edit of its blocks. A person's unedited text differs only by a new name.
            yield current.as_edit(now)

    def _changed_reactions(self, message: Message, fetched: Sequence[Event], now: float) -> Iterator[Event]:
        before = self._reactions[message.id]
        standing = {(event.person.id, event.emoji): event for event in fetched if isinstance(event, Reaction)}
        for key, reaction in standing.items():
            if key not in before:
                yield reaction
            elif not before[key].added:
                yield replace(reaction, at=self._after(before[key]))
        if gaps := [replace(event, at=max(event.at, self._since)) for event in fetched if isinstance(event, Gap)]:
            yield from gaps  # the list was cut short, so a missing name proves nothing
            return
        for key, reaction in before.items():
            if reaction.added and key not in standing:
                yield replace(reaction, at=self._after(reaction), added=False, seen_at=now)

    def _after(self, reaction: Reaction) -> float:
        return max(self._since, reaction.at + _INSTANT)


def _is_same(move: Join | Leave, other: Join | Leave) -> bool:
    return type(move) is type(other) and move.person.id == other.person.id and abs(move.at - other.at) < _SAME_MOVE
