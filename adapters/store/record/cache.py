"""The judges that are kept in memory: those used last, up to a stated size."""

from collections.abc import Iterable
from dataclasses import dataclass

from adapters.store.record.archive import SqlArchive
from core.events import Event
from core.judge import Judge

# Room for 200 channels with a full window of ordinary chat in each.
MOST_BYTES = 190_000_000
# Roughly: an empty judge, and a held event apart from its text.
_JUDGE = 8_000
_EVENT = 600


@dataclass(slots=True)
class Seat:
    judge: Judge
    archive: SqlArchive
    cursor: int
    size: int = 0
    batch: int = 50  # how many entries its next step may take
    _events: int = 0
    _characters: int = 0

    def note(self, events: Iterable[Event]) -> None:
        for event in events:
            self._events += 1
            self._characters += len(getattr(event, "text", ""))

    def estimate(self) -> int:
        """In bytes. It runs at every step, so it goes by the mean length of the texts and adds nothing up."""
        ledger = self.judge.ledger
        held = len(ledger.messages) + len(ledger.annotations) + len(ledger.notices)
        return _JUDGE + held * (_EVENT + self._characters // (self._events or 1))


class Seats:
    def __init__(self) -> None:
        self._seats: dict[str, Seat] = {}  # the least recently used first
        self._size = 0

    def take(self, key: str) -> Seat | None:
        if seat := self._seats.pop(key, None):
            self._size -= seat.size
        return seat

    def keep(self, key: str, seat: Seat) -> None:
        seat.size = seat.estimate()
        while self._seats and self._size + seat.size > MOST_BYTES:
            self.take(next(iter(self._seats)))
        self._seats[key] = seat
        self._size += seat.size
