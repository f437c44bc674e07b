"""Record who is in a voice channel as attendance, in the text channels whose readers can all see it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

import discord
from cachetools import LRUCache

from adapters.discord.clock import INSTANT
from adapters.discord.messages import url_of
from adapters.discord.people import person_of
from adapters.discord.permissions import VoiceRoom, shows_no_more_than
from adapters.discord.rooms import channel_of
from adapters.discord.session import Session
from core.events import Attendance, Channel, Event, Gap, Join, Leave, MeetingEnd, MeetingStart, Person

_PREFIX = "call"
_HEARD = "heard"
_GRACE_PERIOD = 5 * 60  # seconds for which those who stay on after a transcribed meeting are not in a new one
_SAME_CALL = 30 * 60  # after a longer absence, the same people in the same room may be in another meeting


@dataclass
class _Call:
    """A call, as one channel's record has it."""

    meeting: str
    present: dict[str, Person] = field(default_factory=dict)
    latest: float = 0.0

    @property
    def voice_id(self) -> int:
        return int(self.meeting.split(":")[1])

    def update(self, people: dict[str, Person], *, left_at: float, joined_at: float) -> list[Attendance]:
        gone = [person for person in self.present.values() if person.id not in people]
        new = [person for person in people.values() if person.id not in self.present]
        self.present = dict(people)
        return [
            *(Leave(at=left_at, person=person, meeting=self.meeting) for person in gone),
            *(Join(at=joined_at, person=person, meeting=self.meeting) for person in new),
            *([] if people else [MeetingEnd(at=left_at, meeting=self.meeting)]),
        ]


def heard_meeting(room: VoiceRoom, at: float) -> str:
    """The id of a meeting that is transcribed. If the bot dies during it, `catch_up` ends it."""
    return f"{_PREFIX}:{room.id}:{at:.3f}:{_HEARD}"


class Calls:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._occupants: dict[int, dict[str, Person]] = {}
        self._recorded: dict[int, dict[Channel, _Call]] = {}
        self._ended: LRUCache[tuple[Channel, str], bool] = LRUCache(5_000)
        self._handed_over: set[tuple[int, Channel]] = set()
        self._grace_periods: dict[tuple[int, Channel], asyncio.Task[None]] = {}

    def hand_over(self, room: VoiceRoom, channel: Channel) -> None:
        """A transcribed meeting takes the call's place in that channel's record, until `take_back`."""
        if waiting := self._grace_periods.pop((room.id, channel), None):
            waiting.cancel()
        self._handed_over.add((room.id, channel))
        self._report_in_turn(room)

    def take_back(self, room: VoiceRoom, channel: Channel) -> None:
        """Resume after a grace period, or the few seconds in which people hang up would count as a new call."""

        async def later() -> None:
            await asyncio.sleep(_GRACE_PERIOD)
            self._end_grace_periods(room)
            self._report_in_turn(room)

        self._grace_periods[room.id, channel] = self._session.inbox.spawn(later())

    def on_guild_available(self, guild: discord.Guild) -> None:
        """Start afresh from who is there now; `catch_up` reconciles that with each channel's record."""
        found = {
            room.id: {str(member.id): person_of(member) for member in room.members if not member.bot}
            for room in (*guild.voice_channels, *guild.stage_channels)
        }

        def step() -> None:
            for voice_id, people in found.items():
                self._occupants[voice_id] = people
                self._recorded.pop(voice_id, None)

        self._session.inbox.in_turn(step)

    on_guild_join = on_guild_available

    def on_voice_state_update(
        self, member: discord.Member, before: discord.VoiceState, after: discord.VoiceState
    ) -> None:
        left, entered = before.channel, after.channel
        # A music bot that stays behind would keep a meeting open for ever.
        if left == entered or member.bot:
            return
        person, at = person_of(member), self._session.clock.stamp()

        def step() -> None:
            if left:
                self._occupants.get(left.id, {}).pop(person.id, None)
                self._report(left, at)
            if entered:
                self._occupants.setdefault(entered.id, {})[person.id] = person
                self._end_grace_periods(entered)
                self._report(entered, at, newcomer=person)

        self._session.inbox.in_turn(step)

    def on_guild_channel_delete(self, room: discord.abc.GuildChannel) -> None:
        if not isinstance(room, VoiceRoom):
            return
        at = self._session.clock.stamp()

        def step() -> None:
            self._occupants.pop(room.id, None)
            self._report(room, at)

        self._session.inbox.in_turn(step)

    def catch_up(self, channel: Channel, *, since: float | None, known: Sequence[Event]) -> list[Event]:
        """End the calls that ended while we were away, and take up those that are going on."""
        guild = self._session.client.get_guild(int(channel.workspace))
        if guild is None or guild.unavailable:
            return []
        now = self._session.clock.stamp()
        rooms: list[VoiceRoom] = [*guild.voice_channels, *guild.stage_channels]
        going_on = {room.id: room for room in rooms if self._occupants.get(room.id) and channel in self._audience(room)}
        events: list[Event] = []
        for call in _unfinished(known):
            recorded = self._recorded.get(call.voice_id, {}).get(channel)
            if (recorded and recorded.meeting == call.meeting) or (channel, call.meeting) in self._ended:
                continue
            is_heard = call.meeting.endswith(_HEARD)
            if is_heard and (call.voice_id, channel) in self._handed_over:
                continue
            last_seen = max(call.latest + INSTANT, min(since or 0.0, now))
            people = self._occupants[call.voice_id] if call.voice_id in going_on and not recorded else {}
            if is_heard:
                events.append(Gap(at=last_seen, until=now, reason="OnRecord stopped during a meeting"))
            if is_heard or now - last_seen > _SAME_CALL or not people.keys() & call.present.keys():
                people = {}
            events += call.update(people, left_at=last_seen, joined_at=now)
            if people:
                self._recorded.setdefault(call.voice_id, {})[channel] = call
        for room in going_on.values():
            if channel not in self._recorded.get(room.id, {}):
                events += self._start(room, channel, now)
        # Later joins and leaves build on these, so they are recorded even if the bot drops this reading of history.
        self._session.inbox.deliver(channel, events)
        return events

    def _end_grace_periods(self, room: VoiceRoom) -> None:
        for key in [key for key in self._grace_periods if key[0] == room.id]:
            self._grace_periods.pop(key).cancel()
            self._handed_over.discard(key)

    def _report_in_turn(self, room: VoiceRoom) -> None:
        self._session.inbox.in_turn(lambda: self._report(room, self._session.clock.now()))

    def _report(self, room: VoiceRoom, at: float, newcomer: Person | None = None) -> None:
        people = self._occupants.get(room.id, {})
        audience = self._audience(room) if people else []
        recorded = self._recorded.setdefault(room.id, {})
        for channel, call in list(recorded.items()):
            # A channel that may no longer follow the call hears that it is over, and nothing of who comes next.
            self._session.inbox.deliver(
                channel, call.update(people if channel in audience else {}, left_at=at, joined_at=at)
            )
            if not call.present:
                self._ended[channel, recorded.pop(channel).meeting] = True
        for channel in audience:
            if channel not in recorded:
                self._session.inbox.deliver(channel, self._start(room, channel, at, newcomer))

    def _start(self, room: VoiceRoom, channel: Channel, at: float, newcomer: Person | None = None) -> list[Attendance]:
        call = _Call(f"{_PREFIX}:{room.id}:{at:.6f}", dict(self._occupants[room.id]))
        self._recorded.setdefault(room.id, {})[channel] = call
        return [
            MeetingStart(at=at, meeting=call.meeting, title=room.name, url=url_of(channel.workspace, room.id)),
            *(Join(at=at, person=each, meeting=call.meeting, timed=each == newcomer) for each in call.present.values()),
        ]

    def _audience(self, room: VoiceRoom) -> list[Channel]:
        """The recorded channels whose readers can all see this voice channel."""
        if room == room.guild.afk_channel or not room.permissions_for(room.guild.me).view_channel:
            return []
        is_recording, can_read = self._session.listener.is_recording, self._session.discovery.can_read
        texts = [
            text
            for text in room.guild.text_channels
            if is_recording(channel_of(text)) and can_read(text) and shows_no_more_than(text, room)
        ]
        nearby = [text for text in texts if text.category_id == room.category_id]
        own_chat = [channel_of(room)] if is_recording(channel_of(room)) else []
        audience = own_chat + [channel_of(text) for text in nearby or texts]
        return [channel for channel in audience if (room.id, channel) not in self._handed_over]


def _unfinished(known: Sequence[Event]) -> list[_Call]:
    calls: dict[str, _Call] = {}
    ended = {event.meeting for event in known if isinstance(event, MeetingEnd)}
    for event in sorted(known, key=lambda event: event.at):
        if not isinstance(event, Attendance) or not event.meeting or not event.meeting.startswith(f"{_PREFIX}:"):
            continue
        call = calls.setdefault(event.meeting, _Call(event.meeting))
        call.latest = event.at
        if isinstance(event, Join):
            call.present[event.person.id] = event.person
        elif isinstance(event, Leave):
            call.present.pop(event.person.id, None)
    return [call for call in reversed(calls.values()) if call.meeting not in ended]
