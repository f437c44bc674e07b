"""Whose voice may be heard in a meeting: only someone who was told, and has not said no."""

from bot.pipeline.roster import Roster
from core.events import Channel, OptOut, Person


class Consent:
    def __init__(self, roster: Roster, channel: Channel, *, opt_in: bool) -> None:
        self.opt_in = opt_in
        self._roster = roster
        self._channel = channel
        self._attendees: dict[str, Person] = {}
        self._informed: set[str] = set()
        self._chosen: dict[str, bool] = {}
        self._marked: set[str] = set()

    def allows(self, person: Person) -> bool:
        agrees = self._chosen.get(person.id, person.id in self._informed and not self.opt_in)
        return agrees and not person.bot and self._roster.records(self._channel, person)

    def told(self, person: Person, *, reached: bool) -> None:
        self._attendees[person.id] = person
        if reached:
            self._informed.add(person.id)

    def choose(self, person: Person, *, heard: bool) -> None:
        self._chosen[person.id] = heard

    def marks(self, at: float, *, ending: bool = False) -> list[OptOut]:
        """Changes in who goes unheard. They may be voting aloud, so no count may be held against what they said."""
        marks = []
        for person in self._attendees.values():
            is_out = not (self._roster.records(self._channel, person) if ending else self.allows(person))
            if is_out != (person.id in self._marked):
                marks.append(OptOut(at=at, person=person, out=is_out))
                self._marked ^= {person.id}
        self._roster.unheard[self._channel] = set() if ending else set(self._marked)
        return marks
