"""Transcribe a sound device until told to stop."""

import asyncio
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack

from adapters.speech.capture import Capture
from adapters.speech.cutting import Cutter
from adapters.speech.options import Preset
from adapters.speech.transcriber import Transcriber, UnheardError
from adapters.speech.transcripts import speaker_named
from bot.config.settings import Settings
from bot.config.storage import configured_store
from bot.pipeline.meetings.feed import ChannelFeed
from core.events import Gap, Person
from core.speech import Spoken, Utterance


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
