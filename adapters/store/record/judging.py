"""Take each channel's judge through the log, and keep the judges that were used last."""

import logging
import time
from typing import NamedTuple

from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from adapters.store.database.transactions import Database
from adapters.store.log.entries import Log
from adapters.store.record import findings
from adapters.store.record.archive import SqlArchive
from adapters.store.record.cache import Seat, Seats
from adapters.store.state import outbox
from core.events import END_OF_TIME, Channel, Message
from core.findings import Finding
from core.judge import HELD_MESSAGES, Judge
from core.rules import Rules

logger = logging.getLogger(__name__)

# The most entries that one transaction judges, which bounds how long other channels wait.
BATCH = 200
# Claims cost far more than chat, so a batch that takes more seconds than this makes the channel's next one smaller.
LONGEST_STEP = 0.03
_SMALLEST_BATCH = 20


class Step(NamedTuple):
    changed: list[Finding]
    finished: bool


class Stride(NamedTuple):
    step: Step
    head: int  # before it
    last_event: int = 0  # the number of the last that it judged
    seconds: float = 0


class Judges:
    def __init__(self, database: Database, rules: Rules) -> None:
        self._database = database
        self._rules = rules
        self._seats = Seats()

    def step(self, db: Connection, channel: Channel) -> Step:
        """Judge the next batch, and write the cursor, the findings and the outbox in the caller's transaction."""
        return self.stride(db, channel, smallest=BATCH).step

    def stride(self, db: Connection, channel: Channel, *, smallest: int = _SMALLEST_BATCH) -> Stride:
        """A step that should take no longer than LONGEST_STEP, to go by the channel's last."""
        log = Log.for_writing(db, channel)
        if log.cursor == log.head:
            return Stride(Step([], finished=True), log.head)
        seat = self._seat(log, channel)
        last = min(log.head, log.cursor + min(BATCH, max(smallest, seat.batch)))
        head, started = log.head, time.thread_time()
        finished = last == log.head
        batch = log.between(log.cursor + 1, last)
        log.move_cursor(last)
        seat.archive.index(batch)
        events = [entry.event for entry in batch]
        if changed := seat.judge.advance(events):
            findings.save(log, changed)
            outbox.note_changes(log, changed)
            if finished:
                log.move_cursor(log.head)
        seat.cursor = log.cursor
        seat.note(events)
        self._seats.keep(channel.key, seat)
        seconds = time.thread_time() - started
        if batch:
            seat.batch = int(len(batch) * LONGEST_STEP / max(seconds, 1e-4))
        return Stride(Step(changed, finished), head, batch[-1].seq if batch else 0, seconds)

    def judge(self, db: Connection, channel: Channel) -> Judge:
        """The channel's judge, whose archive works until the caller's transaction ends."""
        seat = self._seat(Log.for_writing(db, channel), channel)
        self._seats.keep(channel.key, seat)
        return seat.judge

    def dismiss(self, channel: Channel) -> None:
        """Drop the channel's judge, and with it the words that it holds."""
        self._seats.take(channel.key)

    def _seat(self, log: Log, channel: Channel) -> Seat:
        seat = self._seats.take(channel.key)
        if seat is None or seat.cursor != log.cursor:
            seat = self._load(log, channel)
        seat.archive.log = log
        if channel.name:
            seat.judge.channel = channel
        self._database.if_rolled_back(lambda: self._seats.take(channel.key))
        return seat

    def _load(self, log: Log, channel: Channel) -> Seat:
        archive = SqlArchive(log)
        judge = Judge(channel, rules=self._rules, archive=archive, on_failure=log_failure)
        events, partial = log.newest(HELD_MESSAGES, upto=log.cursor)
        times = {event.id: event.at for event in events if isinstance(event, Message)}
        since = findings.in_period(log, min(times.values(), default=END_OF_TIME), END_OF_TIME)
        judge.restore(events, (finding for finding in since if finding.message_id in times), partial=partial)
        seat = Seat(judge, archive, log.cursor)
        seat.note(events)
        return seat


def log_failure(error: Exception, note: str) -> None:
    """The database's troubles pass, so those are tried again."""
    if isinstance(error, SQLAlchemyError | MemoryError):
        raise error
    logger.error("%s", note)
