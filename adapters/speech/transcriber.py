"""The queue in front of the engine: oldest first, packed when it is behind, and bounded."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass

from adapters.speech.options import EngineOptions
from adapters.speech.passes import pack
from adapters.speech.process import EngineProcess
from core.events import Gap, Person
from core.speech import Spoken, Utterance

log = logging.getLogger(__name__)

MOST_WAITING = 120.0  # seconds of sound


class UnheardError(Exception):
    """An utterance was not transcribed. The message says why, in words fit for the record."""


@dataclass(frozen=True, slots=True)
class _Job:
    utterance: Utterance
    names: Sequence[str]
    source: object
    result: asyncio.Future[Spoken | None]


class Transcriber:
    def __init__(self, options: EngineOptions, *, most_waiting: float = MOST_WAITING) -> None:
        self.engine = EngineProcess(options)
        self._most_waiting = most_waiting
        self._waiting: list[_Job] = []
        self._working: asyncio.Task[None] | None = None

    def submit(self, utterance: Utterance, names: Sequence[str], *, source: object) -> asyncio.Future[Spoken | None]:
        """Its words, None if it has none, or UnheardError. Only utterances of one source are packed together."""
        job = _Job(utterance, names, source, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        while len(self._waiting) > 1 and sum(each.utterance.seconds for each in self._waiting) > self._most_waiting:
            _fail([self._waiting.pop(0)], "speech came faster than it could be transcribed")
        if self._working is None or self._working.done():
            self._working = asyncio.create_task(self._work())
        return job.result

    async def hear_file(
        self, content: bytes, speaker: Person, names: Sequence[str], *, longest: float
    ) -> list[Spoken | Gap]:
        """Raises InputError where the file cannot be read, or lasts more than `longest` seconds."""
        utterances, gaps = await self.engine.ask("cut", content, speaker, longest)
        heard: list[Spoken | Gap] = []
        # One at a time, so that a long recording does not keep a live meeting waiting.
        for utterance in utterances:
            try:
                heard += filter(None, [await self.submit(utterance, names, source=utterances)])
            except UnheardError as error:
                heard.append(Gap(at=utterance.at, until=utterance.until, reason=str(error)))
        return [*heard, *gaps]

    async def close(self) -> None:
        if self._working:
            self._working.cancel()
            await asyncio.wait([self._working])
        await self.engine.close()

    async def _work(self) -> None:
        while jobs := self._next():
            try:
                results = await self.engine.ask("transcribe", [job.utterance for job in jobs], list(jobs[0].names))
            except Exception as error:
                log.warning("could not transcribe (%s: %s)", type(error).__name__, error)
                _fail(jobs, "speech could not be transcribed")
                continue
            for job, result in zip(jobs, results, strict=True):
                if isinstance(result, Gap):
                    _fail([job], result.reason)
                elif not job.result.done():
                    job.result.set_result(result)

    def _next(self) -> list[_Job]:
        wanted = [job for job in self._waiting if not job.result.done()]
        packed = {id(each) for each in pack(job.utterance for job in wanted if job.source is wanted[0].source)}
        self._waiting = [job for job in wanted if id(job.utterance) not in packed]
        return [job for job in wanted if id(job.utterance) in packed]


def _fail(jobs: Sequence[_Job], reason: str) -> None:
    for job in jobs:
        if not job.result.done():
            job.result.set_exception(UnheardError(reason))
