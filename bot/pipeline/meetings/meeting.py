"""One call that the bot hears, from its announcement to its end."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress

from adapters.speech.cutting import Cutter
from adapters.speech.options import Preset
from bot.config.logs import describe
from bot.features import meeting_cards as wording
from bot.pipeline.meetings.context import SpeechContext
from bot.pipeline.meetings.requests import MinutesKey
from bot.pipeline.meetings.transcript import TranscriptWriter
from bot.pipeline.meetings.vocabulary import RECENT, Vocabulary
from bot.pipeline.roster import Roster
from core.chat.cards import Card
from core.events import Channel, Gap, Join, Leave, MeetingEnd, MeetingStart, OptOut, Person
from core.speech import Call, Utterance

logger = logging.getLogger(__name__)

_TICK = 0.05  # seconds
_LAST_WORDS = 60.0  # seconds for which the end waits for what is still to be transcribed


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


class LiveMeeting:
    """Implements `core.speech.Ear`."""

    def __init__(self, context: SpeechContext, channel: Channel, call: Call, host: Person) -> None:
        self.channel = channel
        self.call = call
        self.host = host
        self.vocabulary = Vocabulary()
        self.minutes: MinutesKey  # set by `open`
        self._context = context
        self._consent = Consent(context.roster, channel, opt_in=context.settings.meeting_opt_in)
        self._writer = TranscriptWriter(context, channel, call)
        self._cutters: dict[str, Cutter] = {}
        self._telling: set[asyncio.Task[None]] = set()
        self._deaf: tuple[float, Callable[[], object]] | None = None
        self._is_open = False
        self._ending: str | None = None
        self._patience = _LAST_WORDS

    async def open(self) -> str:
        """Join and announce, and return the announcement's address. Nothing is heard before that is up."""
        self.vocabulary.note(await self._context.store.recent_events(self.channel, RECENT))
        await self.call.join(self)
        self.minutes = MinutesKey(self.channel, int(self.call.now() * 1000), self.host.id)
        try:
            posted = await self.call.announce(self._notice())
        except BaseException:
            await self.call.leave()
            raise
        at, people, meeting = self.minutes.start, self.call.people, self.call.meeting
        self._writer.url, self._is_open = posted.url, True
        self._writer.note(
            MeetingStart(
                at=at, meeting=meeting, title=self.call.title, message_id=posted.id, url=posted.url, heard=True
            ),
            *(Join(at=at, person=person, meeting=meeting) for person in people),
        )
        await self._tell(people, self._notice(), directly=False)
        return posted.url

    async def run(self) -> None:
        """Return once the meeting is over and all of it is on record."""
        try:
            while self._ending is None:
                self._look_around()
                await asyncio.sleep(_TICK)
        except Exception:
            logger.exception("a meeting failed in %s", self.channel.key)
            self.ended("something went wrong, and the cause is in OnRecord's log")
        await self._close()

    def choose(self, person: Person, *, heard: bool) -> None:
        self._consent.choose(person, heard=heard)
        self._drop_the_unwilling()

    def hurry(self, patience: float) -> None:
        self._patience = patience

    def may_hear(self, person: Person) -> bool:
        return self._is_open and self._consent.allows(person)

    def hear(self, person: Person, at: float, sound: bytes, *, lost: bool = False) -> None:
        if person.id not in self._cutters:
            self._cutters[person.id] = Cutter(person, Preset.MEETING.pacing)
        self._transcribe(self._cutters[person.id].hear(at, sound, lost=lost))

    def joined(self, person: Person, at: float) -> None:
        if self._is_open:
            self._writer.note(Join(at=at, person=person, meeting=self.call.meeting))
            telling = asyncio.create_task(self._tell([person], self._notice(person), directly=True))
            self._telling.add(telling)
            telling.add_done_callback(self._telling.discard)

    def left(self, person: Person, at: float) -> None:
        if self._is_open:
            self._writer.note(Leave(at=at, person=person, meeting=self.call.meeting))

    def missed(self, at: float, until: float, reason: str) -> None:
        if self._is_open:
            self._writer.note_gap(Gap(at=at, until=until, reason=reason))

    def deafened(self, at: float) -> None:
        if self._is_open and self._deaf is None:
            self._deaf = at, self._context.backlog.add(self.channel)
            self._writer.say(wording.DEAFENED)

    def restored(self, at: float) -> None:
        if self._deaf:
            (since, settle), self._deaf = self._deaf, None
            self._writer.note_gap(Gap(at=since, until=at, reason="the voice connection was lost"), always_say=True)
            settle()

    def ended(self, reason: str) -> None:
        self._ending = self._ending or reason

    def _look_around(self) -> None:
        self._drop_the_unwilling()
        for cutter in self._cutters.values():
            self._transcribe(cutter.idle(self.call.now()))
        if not self.call.people:
            self.ended("everyone has left")
        elif not self._context.roster.is_recording(self.channel):
            self.ended("OnRecord was switched off here")

    def _drop_the_unwilling(self) -> None:
        marks = self._consent.marks(self.call.now())
        for mark in marks:
            if mark.out:
                self._cutters.pop(mark.person.id, None)
                self._writer.forget(mark.person.id)
        self._writer.note(*marks)

    def _transcribe(self, utterances: Sequence[Utterance]) -> None:
        for utterance in utterances:
            self._writer.transcribe(utterance, self.vocabulary.expected(self.call.people))

    def _notice(self, newcomer: Person | None = None) -> Card:
        where = self.call.title, self._context.roster.named(self.channel).label
        return wording.notice_card(*where, self.host, self.call.meeting, opt_in=self._consent.opt_in, newcomer=newcomer)

    async def _tell(self, people: Sequence[Person], notice: Card, *, directly: bool) -> None:
        """In the call's own chat; and by direct message if that fails, or for one who may not look there."""
        reached = False
        try:
            await self.call.tell(notice)
            reached = True
        except Exception as error:
            logger.warning("could not post in the chat of a call in %s (%s)", self.channel.key, describe(error))
        for person in people:
            self._consent.told(person, reached=reached or person.id == self.host.id)
        for person in people if directly or not reached else ():
            with suppress(Exception):  # many people accept no direct messages
                platform = self._context.platforms[self.channel.platform]
                await platform.send_direct(self.channel.workspace, person.id, notice)
                self._consent.told(person, reached=True)

    async def _close(self) -> None:
        with suppress(Exception):
            await self.call.leave()
        for telling in self._telling:
            telling.cancel()
        for cutter in self._cutters.values():
            self._transcribe(cutter.finish())
        at, self._is_open = self.call.now(), False
        self.restored(at)
        await self._writer.finish(self._patience)
        self._writer.note(*self._consent.marks(at, ending=True), MeetingEnd(at=at, meeting=self.call.meeting))
        self._writer.say(wording.ending_card(self._ending or "", self.minutes.value))
        await self._writer.finish(self._patience)
