"""What people ask about meetings: to start or stop one, to be left out of it, and for its minutes."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from adapters.speech.options import NoSpeechError
from adapters.store.state.shares import Share, quoted_in
from adapters.store.store import Store
from bot.config.logs import describe
from bot.features import meeting_cards as wording
from bot.features.meeting_cards import DISCARD_MINUTES, POST_MINUTES, UNCLEAR
from bot.pipeline.meetings.context import SpeechContext
from core.chat.cards import Button, Card, Code, File, Link
from core.chat.minutes import minutes_card, sources_in
from core.chat.platform import Destination, SendRefusedError
from core.chat.requests import Press
from core.errors import InputError
from core.events import END_OF_TIME, Channel, Event, Gap, Message
from core.findings import Finding
from core.judge import Judge
from core.record import minutes
from core.record.entries import LAST_ARRIVAL
from core.record.meetings import find_meeting, openings
from core.record.record import Record
from core.speech import START_MEETING, STOP_MEETING, CallSource

if TYPE_CHECKING:
    from bot.pipeline.meetings.meeting import LiveMeeting

logger = logging.getLogger(__name__)

_AT_SHUTDOWN = 3.0  # seconds for which a stopping bot waits for a meeting's last words
_OVER = Card.saying("That meeting is over.")


@dataclass(frozen=True, slots=True)
class MinutesKey:
    """What a button must carry, since it may be pressed in a direct message, and after a restart."""

    channel: Channel
    milliseconds: int
    host_id: str

    @property
    def start(self) -> float:
        return self.milliseconds / 1000

    @property
    def value(self) -> str:
        return f"{self.channel.workspace}/{self.channel.id}/{self.milliseconds}/{self.host_id}"

    @classmethod
    def of(cls, platform: str, value: str) -> "MinutesKey":
        workspace, channel_id, milliseconds, host_id = value.split("/")
        return cls(Channel(platform=platform, workspace=workspace, id=channel_id), int(milliseconds), host_id)


def as_draft(minutes: Card, key: MinutesKey) -> Card:
    buttons = (
        Button(label="Post the minutes", action=POST_MINUTES, value=key.value),
        Button(label="Discard", action=DISCARD_MINUTES, value=key.value),
    )
    return replace(minutes, buttons=buttons)


async def call_minutes(store: Store, channel: Channel, start: float) -> tuple[Card, set[str]] | None:
    """With what they and their transcript quote. None where no such meeting is on record."""
    return await store.consult(channel, partial(_card, start, await store.findings(channel, since=start)))


def _card(start: float, findings: list[Finding], judge: Judge) -> tuple[Card, set[str]] | None:
    record = judge.record
    calls = (each for each in openings(record, (start, 0), (start, LAST_ARRIVAL)) if each.turn is None)
    meeting = next((find_meeting(record, each.meeting) for each in calls), None)
    if meeting is None:
        return None
    said = [turn.message for turn in meeting.turns]
    end = max([meeting.end or END_OF_TIME, *(message.at for message in said)])
    gaps = [gap for gap in reversed(record.gaps(start)) if gap.until > start and gap.at <= end]
    unheard = {person.id for person in Record(judge.storage, judge.rules, (end, 0)).unrecorded(start)}
    held = minutes.minutes_of(record, meeting)
    card = minutes_card(held, findings, gaps=gaps, unheard=unheard)
    quoted = quoted_in(held.corrections(findings), [*sources_in(held), *(turn.cite() for turn in meeting.turns)])
    name = f"transcript-{datetime.fromtimestamp(start, UTC):%Y-%m-%d-%H%M}.txt"
    return replace(card, file=File(name=name, content=_transcript([*said, *gaps]).encode())) if said else card, quoted


def _transcript(events: list[Message | Gap]) -> str:
    def line(event: Message | Gap) -> str:
        when = datetime.fromtimestamp(event.at, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
        if isinstance(event, Gap):
            return f"[{when}] (not heard for {event.until - event.at:.0f} s)\n"
        return f"[{when}] {event.sender.name}: {event.text}{UNCLEAR if event.unsure else ''}\n"

    return "".join(map(line, sorted(events, key=lambda event: event.at)))


class MeetingRequests:
    def __init__(self, context: SpeechContext) -> None:
        self._context = context
        self._meetings: dict[LiveMeeting, asyncio.Task[None] | None] = {}  # None while it is opening
        self._starting: set[tuple[str, str]] = set()
        self._minutes_asked: set[LiveMeeting] = set()
        self._posting = asyncio.Lock()
        self.actions: dict[str, Callable[[Press], Awaitable[Card | None]]] = {
            START_MEETING: self._start,
            STOP_MEETING: self._stop,
            wording.HEAR_ME: partial(self._choose, heard=True),
            wording.LEAVE_ME_OUT: partial(self._choose, heard=False),
            wording.SHOW_MINUTES: partial(self._minutes, post=False),
            wording.POST_MINUTES: partial(self._minutes, post=True),
            wording.DISCARD_MINUTES: self._discard,
        }

    def overhear(self, channel: Channel, events: Sequence[Event]) -> None:
        for meeting in self._meetings:
            if meeting.channel == channel:
                meeting.vocabulary.note(events)

    async def close(self) -> None:
        for meeting in self._meetings:
            meeting.hurry(_AT_SHUTDOWN)
            meeting.ended("OnRecord is stopping")
        if running := [task for task in self._meetings.values() if task]:
            for task in (await asyncio.wait(running, timeout=3 * _AT_SHUTDOWN))[1]:
                task.cancel()

    def _in_workspace_of(self, channel: Channel) -> "LiveMeeting | None":
        return next((meeting for meeting in self._meetings if _workspace(meeting.channel) == _workspace(channel)), None)

    async def _start(self, press: Press) -> Card:
        platform = self._context.platforms[press.channel.platform]
        assert isinstance(platform, CallSource)
        if not press.bot_is_member or not self._context.roster.is_recording(press.channel):
            return Card.saying("OnRecord is off here. An admin can switch it on with ", Code("/audit mode"), ".")
        if _workspace(press.channel) in self._starting or self._in_workspace_of(press.channel):
            return Card.saying("I am already in a call in this server, and can be in only one at a time.")
        self._starting.add(_workspace(press.channel))
        try:
            return Card.saying("Transcribing. ", Link("Follow the transcript here", await self._open(platform, press)))
        except (InputError, SendRefusedError) as error:
            return Card.saying(str(error))
        finally:
            self._starting.remove(_workspace(press.channel))

    async def _open(self, platform: CallSource, press: Press) -> str:
        find_call = partial(platform.call_of, press.channel, press.person.id, thread=press.thread)
        await find_call()
        try:
            await self._context.transcriber.engine.start()
        except NoSpeechError:
            raise
        except InputError as error:
            logger.error("%s", error)  # it may name the server's folders
            raise InputError("The speech model could not be loaded. The cause is in OnRecord's log.") from None
        await asyncio.to_thread(lambda: import_module("adapters.speech.cutting").voice_model())
        from bot.pipeline.meetings.meeting import LiveMeeting

        # The model may have taken minutes to download, and people to move.
        meeting = LiveMeeting(self._context, press.channel, await find_call(), press.person)
        self._meetings[meeting] = None
        try:
            url = await meeting.open()
        except BaseException:
            del self._meetings[meeting]
            raise
        self._meetings[meeting] = asyncio.create_task(self._hold(meeting))
        logger.info("hearing %s for %s", meeting.call.meeting, press.channel.key)
        return url

    async def _hold(self, meeting: "LiveMeeting") -> None:
        try:
            await meeting.run()
        finally:
            del self._meetings[meeting]
        if meeting in self._minutes_asked:
            self._minutes_asked.remove(meeting)
            return
        try:
            platform = self._context.platforms[meeting.channel.platform]
            await platform.send_direct(meeting.channel.workspace, meeting.host.id, await self._draft(meeting.minutes))
        except Exception as error:
            # The thread's last message has a button for them.
            logger.info("could not send a host the minutes of %s (%s)", meeting.call.meeting, describe(error))

    async def _stop(self, press: Press) -> Card:
        meeting = self._in_workspace_of(press.channel)
        if meeting is None or (holding := self._meetings[meeting]) is None:
            return Card.saying("I am not transcribing any call here.")
        is_host = press.person.id == meeting.host.id
        is_in_it = any(person.id == press.person.id for person in meeting.call.people)
        if not (is_host or is_in_it or await self._is_moderator(meeting.channel, press)):
            return Card.saying("Only someone in the call, its host or a moderator can stop it.")
        if is_host:
            self._minutes_asked.add(meeting)
        meeting.ended(f"{press.person.name} asked me to")
        await asyncio.wait([holding])
        return await self._draft(meeting.minutes) if is_host else Card.saying("Stopped. The host gets the minutes.")

    async def _choose(self, press: Press, *, heard: bool) -> Card:
        meeting = next((each for each in self._meetings if each.call.meeting == press.value), None)
        if meeting is None:
            return _OVER
        meeting.choose(press.person, heard=heard)
        if not heard:
            return Card.saying("You are left out of this meeting from now on: your audio is dropped unheard.")
        if not self._context.roster.records(meeting.channel, press.person):
            return Card.saying("You have opted out of OnRecord altogether. ", Code("/audit me on"), " undoes that.")
        return Card.saying("What you say in this meeting is transcribed from now on.")

    async def _minutes(self, press: Press, *, post: bool) -> Card:
        key = MinutesKey.of(press.channel.platform, press.value)
        platform, channel = self._context.platforms[key.channel.platform], self._context.roster.named(key.channel)
        is_theirs = press.person.id == key.host_id or await self._is_moderator(channel, press)
        if not is_theirs or not await platform.can_read(channel, press.person.id):
            return Card.saying("The minutes are for the meeting's host, or a moderator, to post or discard.")
        if not post or (found := await call_minutes(self._context.store, channel, key.start)) is None:
            return await self._draft(key)
        (minutes, quoted), to, tag = found, Destination(channel=channel), f"minutes-{key.milliseconds}"
        async with self._posting:
            with suppress(SendRefusedError):
                if await platform.find(to, tag=tag, since=key.start):
                    return Card.saying(f"The minutes are already in #{channel.label}.")
            share = Share(id=tag, channel=channel, thread=None, person_id=key.host_id, at=time.time(), card=None)
            await self._context.store.shares.expect(share, quoted)
            try:
                await self._context.store.shares.note_posted(share, await platform.post(to, minutes, tag=tag))
            except SendRefusedError as error:
                return Card.saying(str(error))
        return Card.saying(f"The minutes are posted in #{channel.label}.")

    async def _discard(self, _press: Press) -> Card:
        return Card.saying("Discarded: no minutes are posted. The transcript stays in its thread, and on record.")

    async def _draft(self, key: MinutesKey) -> Card:
        minutes = await call_minutes(self._context.store, self._context.roster.named(key.channel), key.start)
        return as_draft(minutes[0], key) if minutes else Card.saying("That meeting is not on record.")

    async def _is_moderator(self, channel: Channel, press: Press) -> bool:
        return await self._context.platforms[channel.platform].is_moderator(channel, press.person.id)


def _workspace(channel: Channel) -> tuple[str, str]:
    return channel.platform, channel.workspace
