"""The record as it stood at one moment. Checks, lists, answers and the gate all read it through this class.

There is no window: a lookup goes back as far as its caller keeps asking. Each lookup is noted in `needs`, so that a
late or edited event has just the messages that looked at its place read and judged again.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from math import inf
from typing import TypeVar

from core.acts.base import UNREAD, Act, Unread
from core.events import Gap, OptOut, Person, PollVote, Reaction, ReactionsCleared, Strike
from core.record.entries import ALL, END, GAPS, OPT_OUTS, START, Entry, Filed, Notice, Order, Turn
from core.record.storage import Needs, Storage
from core.rules import Rules

ActT = TypeVar("ActT", bound=Act)

EXPIRED = "older than the retention period"  # a gap's reason


def turn_key(message_id: str) -> str:
    return f"turn:{message_id}"


def turns_among(needs: Needs) -> list[str]:
    """The messages that were looked up by their ids, such as a vote's call."""
    return [key.removeprefix(turn_key("")) for key in needs.since if key.startswith(turn_key(""))]


def marks_key(message_id: str) -> str:
    return f"marks:{message_id}"


def word_key(stem: str) -> str:
    return f"word:{stem}"


@dataclass(frozen=True, slots=True)
class Mark:
    """A reaction or a poll answer that was made before the moment."""

    order: Order
    person: Person
    choice: str | int  # an emoji, or a position in the poll
    certain: bool  # False if it has no time of its own, and may have come after the moment
    removed_at: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Supposing:
    """How one question differs from what is on record."""

    unheard: Gap | None = None  # a gap that is not logged yet
    counts: Callable[[Person], bool] | None = None  # only these people's ballots and decisions


class Record:
    def __init__(
        self,
        storage: Storage,
        rules: Rules,
        moment: Order = END,
        *,
        needs: Needs | None = None,
        without: str = "",
        supposing: Supposing | None = None,
    ) -> None:
        """It holds what came before `moment`, but for the message `without`."""
        self._supposing = supposing
        self.rules = rules
        self.moment = moment
        self.needs = needs or Needs()
        self.earliest = moment  # how far back the lookups have gone
        self._storage = storage
        self._without = without

    @property
    def now(self) -> float:
        """Infinity for the record as it stands."""
        return self.moment[0]

    def turn(self, message_id: str | None) -> Turn | None:
        """None if that message is not on record, was deleted, or came later."""
        if not message_id or message_id == self._without:
            return None
        self._note(turn_key(message_id), -inf)
        turn = self._storage.turn(message_id)
        if turn is None or turn.order >= self.moment:
            return None
        self.earliest = min(self.earliest, turn.order)
        return None if turn.deleted else self._counted(turn)

    def entries(self, key: str, since: Order = START, until: Order = END) -> Iterator[Entry]:
        """What is filed under a key from `since` on and before `until`. Newest first; stop as soon as you can."""
        for entry in self._storage.before(key, min(until, self.moment)):
            if entry.order < since:
                break
            if not (self._without and isinstance(entry, Turn) and entry.id == self._without):
                self._note(key, entry.order[0])
                self.earliest = min(self.earliest, entry.order)
                yield self._counted(entry) if self._supposing and isinstance(entry, Turn) else entry
        self._note(key, since[0])
        if since > START:
            self.earliest = min(self.earliest, since)

    def turns(self, key: str = ALL, since: Order = START, until: Order = END) -> Iterator[Turn]:
        return (entry for entry in self.entries(key, since, until) if isinstance(entry, Turn))

    def newest(self, count: int) -> list[Turn]:
        """Oldest first."""
        return list(islice(self.turns(), count))[::-1]

    def notices(self, key: str, since: Order = START, until: Order = END) -> Iterator[Notice]:
        return (entry for entry in self.entries(key, since, until) if isinstance(entry, Notice))

    def acts(self, key: str, kind: type[ActT], since: Order = START, until: Order = END) -> Iterator[Filed[ActT]]:
        """The acts of one type that are filed under a key. Newest first, within a message too."""
        for turn in self.turns(key, since, until):
            yield from acts_in(turn, kind, key)

    def search(self, stem: str, sender_id: str | None = None) -> Iterator[Turn]:
        """The messages with a word of that stem, newest first. A common word has many, so take only some."""
        for turn in self._storage.search(stem, self.moment, sender_id):
            if turn.id != self._without:
                self._note(word_key(stem), turn.order[0])
                self.earliest = min(self.earliest, turn.order)
                yield turn
        self._note(word_key(stem), -inf)

    def marks(self, message_id: str) -> list[Mark]:
        """The reactions to a message and the answers to its poll: those since taken back, then those that stand."""
        self._note(marks_key(message_id), -inf)
        events = self._storage.about(message_id)
        struck = {event.author_id for _, event in events if isinstance(event, Strike)}
        standing: dict[tuple[str, str | int], Mark] = {}
        removed = []
        for order, event in events:
            if order >= self.moment:
                break
            ended = []
            if isinstance(event, ReactionsCleared):
                ended = [key for key in standing if isinstance(key[1], str) and event.emoji in (None, key[1])]
            elif isinstance(event, Reaction | PollVote) and event.person.id not in struck:
                key = (event.person.id, event.emoji if isinstance(event, Reaction) else event.option)
                certain = (event.seen_at or -inf) <= self.now
                if not event.added:
                    ended = [key] if key in standing else []
                elif key not in standing or (certain and not standing[key].certain):
                    standing[key] = Mark(order, event.person, key[1], certain)
            for mark in map(standing.pop, ended):
                removed.append(Mark(mark.order, mark.person, mark.choice, mark.certain, event.at))
        counts = self._supposing and self._supposing.counts
        return [mark for mark in (*removed, *standing.values()) if not counts or counts(mark.person)]

    def gaps(self, since: float) -> list[Gap]:
        """The stretches in which we were not listening, or that have expired, from a time on. Any thread's."""
        self._note(GAPS, since)
        notices = self._storage.before(GAPS, (self.now, 2**63))
        events = [
            self._supposing and self._supposing.unheard,
            *(entry.event for entry in notices if isinstance(entry, Notice)),
        ]
        return [event for event in events if isinstance(event, Gap) and event.until >= since]

    def is_whole(self, since: float, thread: str | None = None) -> bool:
        """Whether we heard the channel itself, and that thread, from a time on. See also `unrecorded` and `unread`."""
        return not any(gap.thread in (None, thread) for gap in self.gaps(since))

    def unrecorded(self, since: float) -> list[Person]:
        """Those who were opted out or forgotten at any time from `since` on."""
        self._note(OPT_OUTS, -inf)
        people: dict[str, Person] = {}
        for entry in reversed(list(self._storage.before(OPT_OUTS, self.moment))):
            if isinstance(entry, Notice) and isinstance(event := entry.event, OptOut):
                if event.out:
                    people[event.person.id] = event.person
                elif event.at < since:
                    people.pop(event.person.id, None)
        return list(people.values())

    def unread(self, since: Order) -> list[Filed[Unread]]:
        return list(self.acts(UNREAD, Unread, since))

    def person(self, person_id: str) -> Person:
        """Under the last name that they took. Someone who was only ever named goes by that name."""
        names = [person for order, person in self._storage.people().get(person_id, ()) if order <= self.moment]
        return names[-1] if names else Person(id=person_id, name=person_id.lstrip("?") or "Unknown speaker")

    def people(self) -> list[Person]:
        """Those who spoke, joined, reacted or were pinged, in order of first appearance."""
        known = sorted((names[0][0], person_id) for person_id, names in self._storage.people().items())
        return [self.person(person_id) for first, person_id in known if first <= self.moment]

    def _counted(self, turn: Turn) -> Turn:
        counts, sender = self._supposing and self._supposing.counts, turn.message.sender
        if not counts or counts(sender):
            return turn
        return replace(turn, acts=tuple(act for act in turn.acts if act.author(sender.id) is None))

    def _note(self, key: str, since: float) -> None:
        needs = self.needs
        needs.since[key] = min(since, needs.since.get(key, inf))
        needs.until = max(needs.until, self.moment)


def acts_in(turn: Turn, kind: type[ActT], key: str | None = None) -> list[Filed[ActT]]:
    """A message's acts of one type, last first; with a key, only those that are filed under it."""
    return acts_among((turn,), kind, key)


def acts_among(turns: Iterable[Turn], kind: type[ActT], key: str | None) -> list[Filed[ActT]]:
    return [
        Filed(turn, act)
        for turn in turns
        for act in reversed(turn.acts)
        if isinstance(act, kind) and (key is None or key in act.keys())  # noqa: SIM118
    ]
