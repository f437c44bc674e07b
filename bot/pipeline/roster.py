"""Where the bot is switched on, and what each channel and person has chosen."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from adapters.store.state.channels import ChannelState
from adapters.store.state.modes import Mode, Preference
from adapters.store.state.preferences import Member
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.features.privacy.erasure_list import ErasureList, ModeChange
from core.errors import InputError
from core.events import NO_TIME, Channel, Event, Gap, OptOut, Person

logger = logging.getLogger(__name__)

PAUSED = "OnRecord was off here"


class Roster:
    """A copy of the store's, since every event asks it. Each change is committed before it shows here.

    What another process changes shows at the next `refresh`.
    """

    def __init__(
        self,
        store: Store,
        settings: Settings,
        *,
        is_caught_up: Callable[[Channel], bool],
        on_change: Callable[[Channel], None],
    ) -> None:
        self._store = store
        self._settings = settings
        self._is_caught_up = is_caught_up
        self._on_change = on_change
        self._states: dict[str, ChannelState] = {}
        self._preferences: dict[Member, Preference] = {}
        self._anyone_is_out = False
        self._defaults: tuple[Mode, Mode | None] | None = None
        self._changing = asyncio.Lock()
        self.revision = 0
        self.unheard: dict[Channel, set[str]] = {}  # who is in a meeting there, and is left out of it

    async def load(self) -> None:
        self.revision = (await self._store.channels.changes_since(self.revision)).revision
        self._states = {state.channel.key: state for state in await self._store.channels.all()}
        self._take_preferences(await self._store.preferences.all())

    async def refresh(self) -> None:
        async with self._changing:
            await self._refresh()

    async def apply_defaults(self) -> None:
        """Start or stop recording wherever the default modes, if they have changed, call for it."""
        defaults = self._settings.mode, self._settings.bot_mode
        if defaults != self._defaults:
            async with self._changing:
                await self._refresh()
                for state in list(self._states.values()):
                    await self._commit(state)
                    if self._defaults and self._is_caught_up(state.channel):
                        await self.note_returns(state.channel)
            self._defaults = defaults

    def find(self, key: str) -> Channel | None:
        state = self._states.get(key)
        return state.channel if state else None

    @property
    def channels(self) -> list[Channel]:
        """Those that the bot can read, switched on or not."""
        return [state.channel for state in self._states.values() if state.readable]

    def named(self, channel: Channel) -> Channel:
        """With the name that we have for it, which not every event carries."""
        return self._state(channel).channel

    def is_readable(self, channel: Channel) -> bool:
        return self._state(channel).readable

    def is_recording(self, channel: Channel) -> bool:
        return self._state(channel).recording

    def mode(self, channel: Channel, *, bots: bool = False) -> Mode:
        return self._mode(self._state(channel), bots)

    def chosen_modes(self, channel: Channel) -> dict[str, Mode | None]:
        """As `set_modes` takes them."""
        state = self._state(channel)
        return {"people": state.people_mode, "bots": state.bots_mode}

    def default_mode(self, channel: Channel, *, bots: bool = False) -> Mode:
        return self._mode(replace(self._state(channel), people_mode=None, bots_mode=None), bots)

    def preference(self, channel: Channel, person_id: str) -> Preference:
        return self._preferences.get(Member(channel.platform, channel.workspace, person_id), Preference.ON)

    def mode_for(self, channel: Channel, person_id: str, *, bot: bool) -> Mode:
        """The channel's mode, or the person's own choice where that is quieter."""
        mode, preference = self.mode(channel, bots=bot), self.preference(channel, person_id)
        if preference is Preference.OFF:
            return Mode.OFF
        return Mode.PRIVATE if (mode, preference) == (Mode.REPLY, Preference.PRIVATE) else mode

    def records(self, channel: Channel, person: Person) -> bool:
        return self.mode_for(channel, person.id, bot=person.bot) is not Mode.OFF

    def records_everyone(self, channel: Channel) -> bool:
        """False as soon as anyone anywhere has opted out: it only spares a closer look."""
        return Mode.OFF not in (self.mode(channel), self.mode(channel, bots=True)) and not self._anyone_is_out

    async def set_modes(self, channel: Channel, **modes: Mode | None) -> None:
        """Set the mode for `people`, `bots` or both; None follows the default. Its private threads change with it."""
        async with self._changing:
            await self._refresh()
            threads = [state for state in self._states.values() if state.parent_key == channel.key]
            for state in [self._state(channel), *threads]:
                people, bots = modes.get("people", state.people_mode), modes.get("bots", state.bots_mode)
                await self._commit(replace(state, people_mode=people, bots_mode=bots))
                await self.note_returns(state.channel)

    async def set_preference(self, channel: Channel, person: Person, preference: Preference) -> None:
        """For the whole of the channel's workspace."""
        member = Member(channel.platform, channel.workspace, person.id)
        async with self._changing:
            await self._refresh()
            was = self.preference(channel, person.id)
            await self._store.preferences.save(member, preference)
            self._take_preferences({**self._preferences, member: preference})
            if was is Preference.OFF:
                for other in self.channels:
                    if member.belongs_to(other):
                        await self.note_returns(other)

    async def discovered(self, channel: Channel, *, switch_on: bool, parent: Channel | None) -> None:
        def as_discovered() -> ChannelState:
            state = self._state(channel)
            if parent and state.parent_key is None:
                like = self._state(parent)
                state = replace(like, channel=state.channel, parent_key=parent.key, recording=False, paused_at=None)
            invited = state.invited or (switch_on and state.parent_key is None)
            return replace(state, channel=channel if channel.name else state.channel, readable=True, invited=invited)

        async with self._changing:
            # Every connection lists every channel, and few of them are news.
            if not _is_same(as_discovered(), self._state(channel)):
                await self._refresh()
                await self._commit(as_discovered())

    async def shared(self, channel: Channel) -> bool:
        """Another organisation has joined the channel, so switch the bot off there. True if that stops recording."""
        if not self._state(channel).invited:
            return False
        async with self._changing:
            await self._refresh()
            state = self._state(channel)
            if state.invited:
                await self._commit(replace(state, invited=False, people_mode=Mode.OFF, bots_mode=None))
            return state.invited and state.recording

    async def removed(self, channel: Channel) -> None:
        async with self._changing:
            await self._refresh()
            if channel.key in self._states:
                await self._commit(replace(self._state(channel), readable=False))

    async def note_returns(self, channel: Channel) -> None:
        """Log that those who went unrecorded here, and no longer do, are back."""
        if not self.is_recording(channel):
            return
        absent = absent_in(await self._store.standing_events(channel)).values()
        now = time.time()
        back = [OptOut(at=max(now, out.at), person=out.person, out=False) for out in absent]
        back = [event for event in back if event.person.id not in self.unheard.get(channel, ())]
        if back := [event for event in back if self.records(channel, event.person)]:
            await self._store.record(channel, back)

    async def _refresh(self) -> None:
        changes = await self._store.channels.changes_since(self.revision)
        if changes.preferences:
            self._take_preferences(await self._store.preferences.all())
        if changes.channel_keys:
            for state in await self._store.channels.with_keys(changes.channel_keys):
                self._take(state)
        self.revision = changes.revision

    def _take_preferences(self, preferences: dict[Member, Preference]) -> None:
        self._preferences = preferences
        self._anyone_is_out = Preference.OFF in preferences.values()

    def _take(self, state: ChannelState) -> None:
        channel, was_recording = state.channel, self.is_recording(state.channel)
        self._states[channel.key] = state
        if state.recording != was_recording:
            logger.info("%s %s", "recording" if state.recording else "no longer recording", channel.key)
            self._on_change(channel)

    def _state(self, channel: Channel) -> ChannelState:
        return self._states.get(channel.key) or ChannelState(channel=channel)

    def _mode(self, state: ChannelState, bots: bool) -> Mode:
        if chosen := state.bots_mode if bots else state.people_mode:
            return chosen
        if not state.invited:
            return Mode.OFF
        return (bots and self._settings.bot_mode) or self._settings.mode

    async def _commit(self, state: ChannelState) -> None:
        """Save a state, and account for the time in which the channel went unrecorded."""
        channel, before, now = state.channel, self._state(state.channel), time.time()
        recording = state.readable and {self._mode(state, bots=False), self._mode(state, bots=True)} != {Mode.OFF}
        state = replace(state, recording=recording)
        if _is_same(state, before):
            return
        gaps = []
        if before.recording and not recording:
            heard = now if self._is_caught_up(channel) else await self._store.channels.heard_until(channel)
            state = replace(state, paused_at=heard or NO_TIME)
        elif recording and not before.recording and state.paused_at is not None:
            gaps.append(Gap(at=state.paused_at, until=now, reason=PAUSED))
        await self._store.channels.save(state, gaps, heard_until=now if gaps else None)
        await self._refresh()
        if (state.people_mode, state.bots_mode) != (before.people_mode, before.bots_mode):
            change = ModeChange(at=now, people=state.people_mode, bots=state.bots_mode, channel_key=channel.key)
            try:
                await asyncio.to_thread(ErasureList.of(self._settings).add, [change])
            except InputError as error:
                logger.error("a restore would undo the new modes of %s: %s", channel.key, error)


def _is_same(one: ChannelState, other: ChannelState) -> bool:
    return one == other and one.channel.name == other.channel.name


def absent_in(events: Sequence[Event]) -> dict[str, OptOut]:
    """Those whom a channel's standing events show as going unrecorded, by id."""
    last = {event.person.id: event for event in events if isinstance(event, OptOut)}
    return {person_id: event for person_id, event in last.items() if event.out}
