"""The names that a channel has used lately. Told to expect them, the model writes "Lisbon" and not "this man"."""

import re
from collections import deque
from collections.abc import Iterable

from core.events import UNKNOWN_SPEAKER, Event, Message, Person

RECENT = 40  # messages
_MOST_TERMS = 12
# A capital that does not start a sentence, or one that opens a choice: "Lisbon or Berlin?"
_TERM = re.compile(r"(?<=[\w,:;] )[A-Z][a-zA-Z]{2,24}\b(?!')|\b[A-Z][a-zA-Z]{2,24}(?= or [A-Z])")


class Vocabulary:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self._recent: deque[Message] = deque(maxlen=RECENT)
        self.note(events)

    def note(self, events: Iterable[Event]) -> None:
        self._recent.extend(event for event in events if isinstance(event, Message) and not event.unsure)

    def expected(self, people: Iterable[Person]) -> list[str]:
        """The likeliest first. A word that was typed goes before one that was heard, being spelt right."""
        newest = sorted(self._recent, key=lambda message: (message.spoken, -message.at))
        terms = dict.fromkeys(term for message in newest for term in _TERM.findall(message.text[:1000]))
        senders = (message.sender for message in newest if message.sender != UNKNOWN_SPEAKER)
        names = [person.name for person in people], list(terms)[:_MOST_TERMS], [sender.name for sender in senders]
        return list(dict.fromkeys(name for group in names for name in group))
