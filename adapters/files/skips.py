"""Count what was not read as a message, so that nothing is dropped silently."""

from core.errors import InputError
from core.report import Skipped

HEADING = "a title or a heading"
NOTICE = "a join or another notice"
UNPARSED = "a line whose speaker could not be told"
REPEAT = "a repeat of an earlier message"
UNREADABLE = "a record that could not be read"

_PLACES_KEPT = 3


class BadRecordError(InputError):
    """A record that cannot be read. The message gives the cause; whoever knows the place adds it."""


class Skips:
    def __init__(self, file: str, *, skip_bad: bool = False) -> None:
        self.file = file
        self._skip_bad = skip_bad
        self._counts: dict[str, int] = {}
        self._places: dict[str, list[str]] = {}

    def add(self, reason: str, place: str = "") -> None:
        self._counts[reason] = self._counts.get(reason, 0) + 1
        places = self._places.setdefault(reason, [])
        if place and len(places) < _PLACES_KEPT and place not in places:
            places.append(place)

    def damaged(self, place: str, cause: object) -> None:
        """Refuse the file for a record that cannot be read or, if the user said so, go on without it."""
        if not self._skip_bad:
            raise InputError(f"{self.file}, {place}: {cause} (--skip-bad reads on without such records)")
        self.add(UNREADABLE, f"{place}: {cause}")

    @property
    def skipped(self) -> list[Skipped]:
        return [
            Skipped(file=self.file, reason=reason, count=count, places=tuple(self._places[reason]))
            for reason, count in self._counts.items()
        ]
