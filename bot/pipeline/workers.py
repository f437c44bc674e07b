"""The processes that share a store, as one of them sees the rest."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from enum import StrEnum
from typing import NamedTuple, Protocol

from core.chat.platform import Listener, Platform
from core.events import Channel


class Queue(StrEnum):
    CHANNELS = "channels"  # judging by the rules
    WITNESSES = "witnesses"  # models, the web and work checks
    RECORDINGS = "recordings"  # voice messages and clips


class Job(NamedTuple):
    """Work that finds all it needs in the store, given a channel, and can be cut short and done again."""

    queue: Queue
    name: str
    work: Callable[[Channel], Awaitable[float | None]]  # as a ChannelTask's


class Participant(Protocol):
    """The service, as the other processes see it."""

    @property
    def roster_revision(self) -> int: ...

    def start_over(self, platform: str) -> None:
        """This process has gained or lost the lead there, or another may have lost events."""


class Workers:
    """One process, which leads everywhere and does every job itself. `bot.ops.workers` has the case of several."""

    is_shared = False

    def leads(self, platform: str) -> bool:
        """Whether this is the one process that reads history and posts corrections on that platform."""
        return True

    def is_covered(self, platform: str) -> bool:
        """Whether this process stands by while another is connected in its place."""
        return False

    def others_are_heard(self, platform: str, moment: float) -> bool:
        """Whether the others have recorded all that the platform gave them up to that moment."""
        return True

    def is_in_doubt(self, platform: str) -> bool:
        """Whether the platform may still be giving events to a process that has gone."""
        return False

    async def until_others_are_heard(self, platform: str) -> None:
        """Up to now."""

    async def have_done(self, job: Job, channel: Channel) -> float | None:
        return await job.work(channel)

    async def run(self, platform: Platform, listener: Listener) -> None:
        await platform.run(listener)

    def receiving(self, platform: str) -> AbstractContextManager[None]:
        """Around the recording of events. If that raises, they may be lost."""
        return nullcontext()

    def note_connection(self, platform: str, *, connected: bool) -> None:
        """So that the lead goes to a process that is connected."""

    async def keep_in_step(self, member: Participant) -> None:
        """Run until cancelled, if there is anyone to keep in step with."""
