"""`onrecord listen`: transcribe a sound device onto a channel's record, where the running bot judges the words."""

import asyncio
import signal
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack

from adapters.speech.capture import Capture
from adapters.speech.cutting import Cutter
from adapters.speech.options import Preset
from adapters.speech.transcriber import Transcriber, UnheardError
from adapters.speech.transcripts import speaker_named
from adapters.store.log.encoding import person_of
from adapters.store.state.modes import Mode, Preference
from adapters.store.state.preferences import Member
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.config.storage import configured_store
from bot.features.scope import only_channel
from bot.pipeline.meetings.vocabulary import RECENT, Vocabulary
from core.errors import InputError
from core.events import UNKNOWN_SPEAKER, Channel, Event, Gap, MeetingEnd, MeetingStart, Person
from core.report import is_called
from core.speech import Spoken, Utterance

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


async def listen_until_stopped(
    capture: Capture,
    settings: Settings,
    *,
    channel: str | None,
    speaker: str | None,
    names: Sequence[str],
    preset: Preset,
    show: Callable[[Spoken], None],
    tell: Callable[[str], None],
) -> None:
    """Return on SIGINT or SIGTERM, once the last words are out."""
    async with AsyncExitStack() as stack:
        feed = None
        if channel:
            store = await stack.enter_async_context(configured_store(settings))
            feed = await ChannelFeed.open(store, channel, speaker)
        transcriber = Transcriber(settings.speech)
        stack.push_async_callback(transcriber.close)
        await transcriber.engine.start()

        hearing = _Hearing(capture, transcriber, feed.speaker if feed else speaker_named(speaker), preset)
        stack.callback(hearing.stop.set)
        hearing.names = [hearing.speaker.name, *names, *(await feed.expected() if feed else ())]
        capturing = hearing.start()
        tell(f"Listening to {capture.name}{f', for #{feed.channel.label}' if feed else ''}. Press Ctrl-C to stop.")
        while entry := await hearing.said.get():
            heard = await _outcome(*entry)
            if isinstance(heard, Gap):
                tell(f"Missed {heard.until - heard.at:.0f} s: {heard.reason}.")
            elif heard:
                show(heard)
            if feed and heard:
                await feed.add(heard)
                hearing.names = [*names, *await feed.expected()]
        await capturing


async def _outcome(utterance: Utterance, words: asyncio.Future[Spoken | None]) -> Spoken | Gap | None:
    try:
        return await words
    except UnheardError as error:
        return Gap(at=utterance.at, until=utterance.until, reason=str(error))


class _Hearing:
    def __init__(self, capture: Capture, transcriber: Transcriber, speaker: Person, preset: Preset) -> None:
        self.speaker = speaker
        self.names: Sequence[str] = ()
        self.stop = threading.Event()
        self.said: asyncio.Queue[tuple[Utterance, asyncio.Future[Spoken | None]] | None] = asyncio.Queue()
        self._capture = capture
        self._transcriber = transcriber
        self._cutter = Cutter(speaker, preset.pacing)
        self._loop = asyncio.get_running_loop()

    def start(self) -> asyncio.Task[None]:
        def ask_to_stop(number: int, _: object) -> None:
            signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once
            self.stop.set()

        signal.signal(signal.SIGINT, ask_to_stop)
        signal.signal(signal.SIGTERM, ask_to_stop)
        return asyncio.create_task(self._run())

    async def _run(self) -> None:
        try:
            await asyncio.to_thread(self._capture.run, self._hear, self.stop)
        finally:
            self._submit(self._cutter.finish())
            self.said.put_nowait(None)

    def _hear(self, at: float, sound: bytes) -> None:
        """Called on the capturing thread."""
        if utterances := self._cutter.hear(at, sound):
            self._loop.call_soon_threadsafe(self._submit, utterances)

    def _submit(self, utterances: Sequence[Utterance]) -> None:
        for utterance in utterances:
            self.said.put_nowait((utterance, self._transcriber.submit(utterance, self.names, source=self)))
