"""The ledger as it stood at one moment."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf
from operator import itemgetter

from core.events import NO_TIME, Gap, OptOut, Person, PollVote, Reaction, ReactionsCleared
from core.ledger.ledger import END, START, Ledger, Notice, order_of
from core.ledger.said import Order, Said

# How many messages back a claim is read against. Anything older comes through the archive.
WINDOW = 1000


@dataclass(frozen=True, slots=True)
class Mark:
    """A reaction or a poll answer that was made before the moment."""

    order: Order
    person: Person
    choice: str | int  # an emoji, or a position in the poll
    certain: bool  # False if it has no time of its own, and may have come after the moment
    removed_at: float | None = None


class View:
    """What came before `moment`. With `hindsight`, later edits, deletions and strikes apply too."""

    def __init__(
        self,
        ledger: Ledger,
        moment: Order = END,
        *,
        hindsight: bool = False,
        window: int | None = WINDOW,
        without: str | None = None,
    ) -> None:
        self._ledger = ledger
        self._moment = moment
        self._revised_until = END if hindsight else moment
        self._window = window
        self._without = without
        self.name_words = ledger.names.words
        self.bookmarks = ledger.bookmarks

    @cached_property
    def _first_wordings(self) -> list[Said]:
        end = self._ledger.position(self._moment)
        return self._ledger.messages[max(0, end - self._window) if self._window else 0 : end]

    @cached_property
    def history(self) -> list[Said]:
        """The messages in the window, oldest first."""
        return self._as_worded(self._first_wordings)

    def recent(self, messages: int, seconds: float) -> list[Said]:
        """The last of the history, within both bounds."""
        end = self._ledger.position(self._moment)
        start = self._ledger.position((self._moment[0] - seconds, 0))
        return self._as_worded(self._ledger.messages[max(start, end - messages) : end])

    def _as_worded(self, first_wordings: list[Said]) -> list[Said]:
        revised = self._ledger.revised
        if not revised:
            return first_wordings
        wordings = (
            self._ledger.wording(said, self._revised_until) if said.id in revised else said for said in first_wordings
        )
        return [said for said in wordings if said and said.id != self._without]

    def position_of(self, said: Said) -> int:
        return bisect_left(self.history, said.order, key=order_of)

    def get(self, message_id: str | None) -> Said | None:
        said = self._ledger.get(message_id) if message_id else None
        if said is None or not self._first_wordings or not self._first_wordings[0].order <= said.order < self._moment:
            return None
        return self._ledger.wording(said, self._revised_until)

    @property
    def oldest(self) -> Said | None:
        """The window's first message, if the channel has older ones."""
        if not self._first_wordings:
            return None
        first = self._first_wordings[0]
        return first if self._ledger.horizon != START or first is not self._ledger.messages[0] else None

    @cached_property
    def notices(self) -> list[tuple[Order, Notice]]:
        notices = self._ledger.notices
        return notices[: bisect_left(notices, self._moment, key=itemgetter(0))]

    @cached_property
    def recorded_gaps(self) -> list[Gap]:
        return [event for _, event in self._ledger.notices if isinstance(event, Gap) and event.at <= self._moment[0]]

    def is_heard_since(self, since: float) -> bool:
        """Whether the window and the archive between them hold all that was said from then on."""
        return not any(gap.until > since for gap in self.recorded_gaps)

    @cached_property
    def gaps(self) -> list[Gap]:
        """The stretches that this view cannot see, the one before its window included."""
        gaps = list(self.recorded_gaps)
        if self.oldest:
            until = max(self.oldest.at, self._ledger.horizon[0])
            gaps.append(Gap(at=NO_TIME, until=until, reason="older than the messages in hand"))
        return gaps

    def is_whole(self, since: float, *, thread: str | None = None) -> bool:
        """Whether we heard everything from `since` on, in the channel itself and in that thread."""
        return not any(gap.until >= since and gap.thread in (None, thread) for gap in self.gaps)

    def unrecorded(self, since: float) -> list[Person]:
        """Those who were opted out at any time from `since` on."""
        people: dict[str, Person] = {}
        for _, event in self.notices:
            if isinstance(event, OptOut):
                if event.out:
                    people[event.person.id] = event.person
                elif event.at < since:
                    people.pop(event.person.id, None)
        return list(people.values())

    def reactors(self) -> Iterator[Person]:
        if self._ledger.annotations:
            for said in self._first_wordings:
                if said.id in self._ledger.annotations:
                    yield from (mark.person for mark in self.marks(said.id))

    @property
    def has_annotations(self) -> bool:
        return bool(self._ledger.annotations)

    def is_annotated(self, message_id: str) -> bool:
        return message_id in self._ledger.annotations

    @cached_property
    def strikes(self) -> frozenset[tuple[str, str]]:
        """Each struck message's id, with whose ballot or decision in it is struck."""
        standing = (strike for order, strike in self._ledger.strikes if order < self._revised_until)
        return frozenset((strike.message_id, strike.author_id) for strike in standing)

    def is_struck(self, message_id: str, author_id: str) -> bool:
        return (message_id, author_id) in self.strikes

    def marks(self, message_id: str) -> Iterator[Mark]:
        """The reactions to a message and the answers to its poll, those since taken back included."""
        standing: dict[tuple[str, str | int], Mark] = {}
        for order, event in self._ledger.annotations.get(message_id, ()):
            if order >= self._moment:
                break
            ended = []
            if isinstance(event, ReactionsCleared):
                ended = [key for key in standing if isinstance(key[1], str) and event.emoji in (None, key[1])]
            elif isinstance(event, Reaction | PollVote):
                key = (event.person.id, event.emoji if isinstance(event, Reaction) else event.option)
                certain = (event.seen_at or -inf) <= self._moment[0]
                if not event.added:
                    ended = [key] if key in standing else []
                elif key not in standing or (certain and not standing[key].certain):
                    standing[key] = Mark(order, event.person, key[1], certain)
            for key in ended:
                mark = standing.pop(key)
                yield Mark(mark.order, mark.person, mark.choice, mark.certain, event.at)
        yield from standing.values()
