"""Put words that were heard elsewhere on a channel's record. The running bot finds them there, and judges them."""

import time
from collections.abc import Sequence

from adapters.store.log.encoding import person_of
from adapters.store.state.modes import Mode, Preference
from adapters.store.state.preferences import Member
from adapters.store.store import Store
from bot.features.scope import only_channel
from bot.pipeline.meetings.vocabulary import RECENT, Vocabulary
from core.errors import InputError
from core.events import UNKNOWN_SPEAKER, Channel, Event, Gap, MeetingEnd, MeetingStart, Person
from core.report import is_called
from core.speech import Spoken

_LONGEST_MEETING = 12 * 3600


class ChannelFeed:
    def __init__(self, store: Store, channel: Channel, speaker: Person) -> None:
        self.channel = channel
        self.speaker = speaker
        self._store = store

    @classmethod
    async def open(cls, store: Store, name: str, speaker: str | None) -> "ChannelFeed":
        known = [state.channel for state in await store.channels.all() if state.recording]
        found = [channel for channel in known if is_called(channel, name)]
        there = ", ".join(sorted(channel.label for channel in known)[:10]) or "none; is --home the bot's?"
        channel = only_channel(
            name, found, f"--channel: the bot is not on in {name!r}; the channels where it is: {there}"
        )
        events = await store.recent_events(channel, RECENT)
        feed = cls(store, channel, _person_called(speaker, events) if speaker else UNKNOWN_SPEAKER)
        await feed._check_allowed()
        return feed

    async def expected(self) -> list[str]:
        return Vocabulary(await self._store.recent_events(self.channel, RECENT)).expected([self.speaker])

    async def add(self, heard: Spoken | Gap) -> None:
        await self._check_allowed()
        event: Event
        if isinstance(heard, Spoken):
            huddle = _going_on(await self._store.recent_events(self.channel, RECENT))
            meeting, thread, url = (huddle.meeting, huddle.message_id, huddle.url) if huddle else (None, None, None)
            event = heard.as_message(f"said-{heard.at:.6f}", at=heard.until, meeting=meeting, thread=thread, url=url)
        else:
            event = heard
        await self._store.record(self.channel, [event])

    async def _check_allowed(self) -> None:
        """Asked anew each time, since the bot may be switched off, or the speaker opt out, while this runs."""
        states = [state for state in await self._store.channels.all() if state.channel == self.channel]
        if not any(state.recording and state.people_mode is not Mode.OFF for state in states):
            raise InputError(f"--channel: the bot does not record people in {self.channel.label} now")
        member = Member(self.channel.platform, self.channel.workspace, self.speaker.id)
        if (await self._store.preferences.all()).get(member) is Preference.OFF:
            raise InputError(f"--speaker: {self.speaker.name} has opted out of being recorded")


def _person_called(name: str, events: Sequence[Event]) -> Person:
    people = {person.id: person for person in map(person_of, events) if person and person != UNKNOWN_SPEAKER}
    wanted = name.removeprefix("@").casefold()
    found = [each for each in people.values() if wanted in map(str.casefold, (each.id, each.name, *each.aliases))]
    if len(found) != 1:
        problem = "more than one person goes" if found else "nobody who has been active there goes"
        raise InputError(f"--speaker: {problem} by {name!r}; give their display name or their id")
    return found[0]


def _going_on(events: Sequence[Event]) -> MeetingStart | None:
    """The huddle or call that the words belong to, if there is just one."""
    over = {event.meeting for event in events if isinstance(event, MeetingEnd)}
    starts = (event for event in events if isinstance(event, MeetingStart))
    open_ones = [start for start in starts if start.meeting not in over and time.time() - start.at < _LONGEST_MEETING]
    return open_ones[0] if len(open_ones) == 1 else None
