"""The writes of formal votes. Each tests its condition under the channel's lock, so it holds among processes."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from adapters.store.database import tables
from adapters.store.database.transactions import Database
from adapters.store.erasing.tombstones import without_the_forgotten
from adapters.store.log.entries import EVENTS_ONLY, Log
from adapters.store.state import outbox
from core.events import Channel, Event, Message, RequestStep, VoteCall
from core.text.periods import DAY

# The subjects of a vote's deliveries are these, followed by its id.
CARD, REMINDER, RESULT = "vote-", "vote-reminder-", "vote-result-"

_log, _outbox = tables.log.c, tables.outbox.c


class Called(NamedTuple):
    call: VoteCall | None  # None once it is erased
    steps: dict[str, RequestStep]  # by their action
    card_id: str | None  # None until the card is posted
    due_at: float | None  # when the service is next to look at it
    is_closed: bool


def result_key(vote_id: str) -> str:
    """The message that holds a vote's result has the subject of its announcement for an id."""
    return f"message:{RESULT}{vote_id}"


class FormalVotes:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def open(
        self, channel: Channel, call: VoteCall, instead: Callable[[list[Called]], VoteCall | None]
    ) -> VoteCall:
        """`instead` is given the last two days' calls, and may return one of them or raise."""

        def write(db: Connection) -> VoteCall | Exception:
            log = Log.for_writing(db, channel)
            ids = select(_log.message_id).filter_by(channel_id=log.channel_id, type="vote_call")
            try:
                earlier = instead([_called(log, each) for each in db.scalars(ids.where(_log.at > call.at - 2 * DAY))])
            except Exception as error:
                return error
            if earlier is None:
                log.append([call])
                outbox.add(log, subject=CARD + call.message_id)
                if call.terms.voters:
                    ahead = min(DAY, (call.terms.deadline - call.at) / 4)
                    outbox.add(log, subject=REMINDER + call.message_id, due_at=call.terms.deadline - ahead)
            return earlier or call

        if isinstance(outcome := await self._database.write(write, channel=channel), Exception):
            raise outcome
        return outcome

    async def called(self, channel: Channel, vote_id: str) -> Called:
        return await self._database.look_up(lambda db: _called(Log.for_reading(db, channel), vote_id))

    async def posted(self, channel: Channel, vote_id: str) -> Called:
        """The same, after waiting a few seconds if need be for its card to be logged, or to fail."""
        for _ in range(50):
            called = await self.called(channel, vote_id)
            if called.card_id or "failed" in called.steps or not called.call:
                break
            await asyncio.sleep(0.1)
        return called

    async def add(self, channel: Channel, vote_id: str, events: Sequence[Event], *, unless: Sequence[str] = ()) -> bool:
        """Log events, unless one with any of those keys is there, and have the card looked at. True if any was new."""

        def write(db: Connection) -> bool:
            log = Log.for_writing(db, channel)
            if log.known(unless):
                return False
            outbox.touch(log, _outbox.subject == CARD + vote_id)
            return log.append(without_the_forgotten(log, channel, events)) > 0

        return await self._database.write(write, channel=channel)

    async def close(self, channel: Channel, vote_id: str, result: Message, *, seen: int, announce: bool) -> None:
        """Nothing happens if the card has more events than the `seen` ones from which the result was worked out."""

        def write(db: Connection) -> None:
            log = Log.for_writing(db, channel)
            about = select(func.count()).where(_log.channel_id == log.channel_id, _log.message_id == result.thread)
            if db.scalar(about.where(*EVENTS_ONLY)) == seen and log.append([result]) and announce:
                outbox.add(log, subject=RESULT + vote_id, thread=result.thread)

        await self._database.write(write, channel=channel)


def _called(log: Log, vote_id: str) -> Called:
    events = [entry.event for entry in log.where(_log.message_id == vote_id, *EVENTS_ONLY)]
    row = select(_outbox.thread, _outbox.due_at).filter_by(channel_id=log.channel_id, subject=CARD + vote_id)
    card_id, due_at = log.db.execute(row).first() or (None, None)
    return Called(
        next((event for event in events if isinstance(event, VoteCall)), None),
        {event.action: event for event in events if isinstance(event, RequestStep)},
        card_id,
        due_at,
        bool(log.known([result_key(vote_id)])),
    )
