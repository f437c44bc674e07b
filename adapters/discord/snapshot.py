"""What the record already says about a channel's recent messages, to compare with what Discord says now."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from core.events import Deletion, Edit, Event, Message, Person, PollVote, Reaction, ReactionsCleared

# What a person can put on a message: an emoji, or the position of a poll's answer.
Choice: TypeAlias = str | int


@dataclass
class Marks:
    """The reactions and poll votes on one message."""

    chosen: defaultdict[Choice, dict[str, Person]] = field(default_factory=lambda: defaultdict(dict))
    latest: float = 0.0

    def apply(self, event: Reaction | PollVote | ReactionsCleared) -> None:
        self.latest = event.at
        if isinstance(event, ReactionsCleared):
            for choice, people in self.chosen.items():
                if isinstance(choice, str) and event.emoji in (None, choice):
                    people.clear()
            return
        people = self.chosen[event.emoji if isinstance(event, Reaction) else event.option]
        if event.added:
            people[event.person.id] = event.person
        else:
            people.pop(event.person.id, None)


class Snapshot:
    def __init__(self, events: Iterable[Event]) -> None:
        self.messages: dict[str, Message] = {}  # oldest first, without the deleted
        self.marks: defaultdict[str, Marks] = defaultdict(Marks)
        self._edits: dict[str, Edit] = {}
        deleted = set()
        for event in sorted(events, key=lambda event: event.at):
            # What was imported or transcribed into this channel has no Discord id, and cannot be looked for there.
            if isinstance(event, Message) and event.id.isdecimal():
                self.messages[event.id] = event
            elif isinstance(event, Edit):
                self._edits[event.message_id] = event
            elif isinstance(event, Deletion):
                deleted.add(event.message_id)
            elif isinstance(event, Reaction | PollVote | ReactionsCleared):
                self.marks[event.message_id].apply(event)
        for message_id in deleted:
            self.messages.pop(message_id, None)

    def is_news(self, edit: Edit) -> bool:
        """Goes by the time as well as the text, which also differs when someone mentioned in it changes their name."""
        message = self.messages[edit.message_id]
        last = self._edits.get(edit.message_id)
        known = last or message
        at = last.at if last else message.edited_at or message.at
        return edit.at > at and (edit.text, edit.unread) != (known.text, known.unread)

    def is_unfinished(self, message_id: str) -> bool:
        return bool((self._edits.get(message_id) or self.messages[message_id]).unread)
