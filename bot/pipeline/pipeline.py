"""An event's way to a reply: admit and store it (`keep`), judge it, run models and checks, and deliver the reply."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial

from adapters.speech.transcriber import Transcriber
from adapters.store.store import Store
from bot.config.settings import Settings
from bot.features.check.world import WorldChecker
from bot.pipeline import counters
from bot.pipeline.admission import admitted
from bot.pipeline.background import Background
from bot.pipeline.catch_up import CatchUp
from bot.pipeline.delivery import ReplySender
from bot.pipeline.meetings.context import Backlog, SpeechContext
from bot.pipeline.meetings.speech import Speech
from bot.pipeline.pace import Pace
from bot.pipeline.roster import Roster
from bot.pipeline.tasks import ChannelTask
from bot.pipeline.vote_delivery import VoteAttempt
from bot.pipeline.workers import Job, Queue, Workers
from core.chat.platform import Platform
from core.events import Channel, Event
from core.speech import ClipSource, VoiceMessage


class Pipeline:
    """Only the process that leads a platform hears it, so in any other these tasks find nothing to do there."""

    def __init__(
        self,
        store: Store,
        platforms: Mapping[str, Platform],
        settings: Settings,
        world: WorldChecker,
        workers: Workers,
        pace: Pace,
    ) -> None:
        self._store = store
        self._workers = workers
        self._pace = pace
        self.jobs: dict[str, Job] = {}
        self.catch_up = CatchUp(store, platforms, workers, pace, keep=self.keep, on_caught_up=self._resume)
        self.roster = Roster(store, settings, is_caught_up=self.catch_up.is_caught_up, on_change=self.follow)
        self.speech = Speech(
            SpeechContext(store, self.roster, settings, platforms, self.keep, Transcriber(settings.speech), Backlog())
        )
        self._background = Background(store, world, pace, keep=self.keep, records=self.roster.records)
        sender = ReplySender(
            store=store,
            roster=self.roster,
            settings=settings,
            platforms=platforms,
            pace=pace,
            may_speak=self._may_speak,
            awaits_stragglers=self._awaits_stragglers,
            judge=self._judge_the_rest,
            awaits_model_until=self._background.awaits_model_until,
            for_votes=VoteAttempt,
        )
        self._delivering = ChannelTask("replying", sender.deliver, pace)
        self._judging = ChannelTask("checking", self._judge, pace)
        self._have_advanced = self._as_job(Queue.CHANNELS, "advance", self._advance)
        for channel_task in self._background.channel_tasks:
            channel_task.work = self._as_job(Queue.WITNESSES, channel_task.name, channel_task.work)
        self._transcribing = {
            name: self._transcribing_on(name) for name, each in platforms.items() if isinstance(each, ClipSource)
        }
        slow = *self._background.channel_tasks, *self._transcribing.values()
        self.channel_tasks = self.catch_up.backfill, self._judging, self._delivering, *slow

    def follow(self, channel: Channel) -> None:
        if self.roster.is_recording(channel):
            self.catch_up.follow(channel)
        else:
            self.catch_up.drop(channel)

    async def keep(self, channel: Channel, events: Sequence[Event]) -> None:
        allowed = await admitted(self._store, self.roster, channel, events)
        events = await self.speech.sift(channel, allowed)
        if any(isinstance(event, VoiceMessage) for event in allowed) and self.catch_up.is_connected(channel.platform):
            self._transcribing[channel.platform].wake(channel)
        if events and self.roster.is_recording(channel) and (new := await self._store.record(channel, events)):
            counters.count_events(channel.platform, new)
            if self.catch_up.is_caught_up(channel):
                self._judging.wake(channel)

    async def apply(self, channel: Channel, events: Sequence[Event]) -> None:
        await self._store.record(channel, events)
        await self._store.advance(self.roster.named(channel))
        self._delivering.wake(channel)

    async def pick_up(self, *, unjudged: bool) -> None:
        """Start the work that another process, a command or a crash has left in the store."""
        found = await self._store.pending_work(revision=self.roster.revision, unjudged=unjudged)
        if found.roster_changes:
            await self.roster.refresh()
        for channel in self._heard(found.unjudged):
            if self.catch_up.is_caught_up(channel):
                self._judging.start(channel)
            else:
                self.catch_up.hurry(channel)
        for channel in filter(self._may_speak, self._heard(found.replies)):
            self._delivering.wake(channel)
        for channel in self._heard(found.recordings):
            self._transcribing[channel.platform].start(channel)

    async def until_idle(self) -> None:
        while tasks := [task for channel_task in self.channel_tasks for task in channel_task.tasks]:
            await asyncio.wait(tasks)

    async def end_speech(self) -> None:
        """A voice message that is cut short stays in the store, where the engine's going would make it a gap."""
        for channel_task in self._transcribing.values():
            await channel_task.stop()
        await self.speech.close()

    async def close(self) -> None:
        await self.end_speech()
        for channel_task in self.channel_tasks:
            await channel_task.stop()

    def _heard(self, keys: Iterable[str]) -> list[Channel]:
        return [each for each in map(self.roster.find, keys) if each and self.catch_up.is_connected(each.platform)]

    def _as_job(
        self, queue: Queue, name: str, work: Callable[[Channel], Awaitable[float | None]]
    ) -> Callable[[Channel], Awaitable[float | None]]:
        """The same work, done by a worker if there is one for it."""
        self.jobs[name] = Job(queue, name, work)
        return partial(self._workers.have_done, self.jobs[name])

    def _transcribing_on(self, platform: str) -> ChannelTask:
        name = f"transcribing on {platform}"
        return ChannelTask(name, self._as_job(Queue.RECORDINGS, name, self.speech.clips.transcribe), self._pace)

    async def _resume(self, channel: Channel) -> None:
        self._judging.wake(channel)
        self._delivering.wake(channel)
        await self.roster.note_returns(channel)

    async def _judge(self, channel: Channel) -> None:
        # Until the backfill is in, and what other processes hold, a claim would be judged against a record with a hole.
        await self._workers.until_others_are_heard(channel.platform)
        if self.catch_up.is_caught_up(channel):
            await self._have_advanced(channel)
            self._background.wake(self.roster.named(channel))

    async def _advance(self, channel: Channel) -> None:
        if await self._store.advance(self.roster.named(channel)):
            self._delivering.wake(channel)

    async def _judge_the_rest(self, channel: Channel) -> None:
        self._store.hurry()
        if not self._workers.is_shared:
            await self._store.advance(channel)
        elif not await self._store.is_judged(channel):
            await self._have_advanced(channel)

    def _may_speak(self, channel: Channel) -> bool:
        if not (self.catch_up.is_connected(channel.platform) and self._workers.leads(channel.platform)):
            return False
        if self.roster.is_recording(channel):
            return self.catch_up.is_caught_up(channel)
        # Nothing new is said where the bot is off, but a reply that is called wrong must still be taken back.
        return self.roster.is_readable(channel)

    async def _awaits_stragglers(self, channel: Channel, moment: float) -> bool:
        is_in_doubt = self._workers.is_in_doubt(channel.platform) and self.catch_up.is_caught_up(channel)
        if is_in_doubt and not self.catch_up.was_read_since(channel, moment):
            self.catch_up.missed(channel)
            return True
        return not self._workers.others_are_heard(channel.platform, moment) or await self.speech.is_owed(
            channel, moment
        )
