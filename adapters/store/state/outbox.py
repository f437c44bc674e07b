"""What the bot has put before people, and when each of those things must next be compared with the findings."""

import time
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, fields
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, Double, case, insert, literal, select, update

from adapters.store.database import tables
from adapters.store.database.tables import channels, outbox
from adapters.store.database.transactions import Database
from adapters.store.log.entries import Log, chunks, message_keys
from core.events import Channel
from core.findings import WORK, Finding

# A correction that comes later than this only reopens a conversation that has moved on.
ANSWER_WITHIN = 600.0
# A claim of work waits for its check, which may be slow and is run twice.
LONGEST_WAIT = 3600.0
_ANNOUNCEMENT = "announcement"


class State(StrEnum):
    UNSENT = "unsent"  # nothing is in sight
    SENDING = "sending"  # a post was begun, and may or may not have landed
    POSTED = "posted"
    WHISPERED = "whispered"
    CLOSED = "closed"  # nothing is in sight, and nothing will be sent


@dataclass(frozen=True, slots=True, kw_only=True)
class Delivery:
    """The reply to one message or, with no `message_id`, the channel's announcement or a post of a formal vote."""

    subject: str
    message_id: str | None
    thread: str | None
    revision: int  # goes up whenever the message's findings change
    due_at: float | None
    failures: int
    state: State
    tag: str | None
    handle: str | None
    shown: str | None  # a digest of the card that is in sight
    corrections: str  # a digest of each correction on it, with spaces between
    only_for: str | None
    sends: int
    sent_at: float | None
    doubted_at: float | None  # when we last found that a post's fate was unknown


def is_fresh(finding: Finding, now: float) -> bool:
    return now - finding.at <= (LONGEST_WAIT if finding.kind == WORK else ANSWER_WITHIN)


def note_changes(log: Log, changed: Sequence[Finding], *, quiet: Collection[str] = ()) -> None:
    """Make due the replies to these findings' messages, and open one for each fresh contradiction that was heard.

    None is opened for the messages in `quiet`.
    """
    now = time.time()
    here = outbox.c.channel_id == log.channel_id
    for chunk in chunks(changed):
        subjects = dict(zip(message_keys(finding.message_id for finding in chunk), chunk, strict=True))
        touch = update(outbox).where(here, outbox.c.subject.in_(subjects))
        known = set(
            log.db.scalars(touch.values(revision=outbox.c.revision + 1, due_at=now).returning(outbox.c.subject))
        )
        fresh = message_keys(
            f.message_id for f in chunk if f.is_contradiction and is_fresh(f, now) and f.message_id not in quiet
        )
        if unanswered := set(fresh) - known:
            heard = select(tables.log.c.key).filter_by(channel_id=log.channel_id, imported=False)
            for key in log.db.scalars(heard.where(tables.log.c.key.in_(unanswered))).all():
                claim = subjects[key]
                add(log, subject=key, message_id=claim.message_id, thread=claim.thread)


def announce(log: Log) -> None:
    """Once in a channel's life."""
    if not log.db.scalar(select(outbox.c.subject).filter_by(channel_id=log.channel_id, subject=_ANNOUNCEMENT)):
        add(log, subject=_ANNOUNCEMENT)


def add(log: Log, **values: object) -> None:
    log.db.execute(insert(outbox).values({"channel_id": log.channel_id, "due_at": time.time(), **values}))


def touch(log: Log, *which: ColumnElement[bool]) -> None:
    """Make them due."""
    these = update(outbox).where(outbox.c.channel_id == log.channel_id, *which)
    log.db.execute(these.values(revision=outbox.c.revision + 1, due_at=time.time()))


def touch_votes(log: Log, card_ids: Collection[str]) -> None:
    for chunk in chunks(card_ids):
        touch(log, outbox.c.message_id.is_(None), outbox.c.thread.in_(chunk))


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def channels_waiting(self) -> list[str]:
        """The keys of the channels in which something is due now or later."""
        query = select(channels.c.key).join(outbox).where(outbox.c.due_at > 0).distinct()
        return await self._database.read(lambda db: list(db.scalars(query)))

    async def next(self, channel: Channel) -> Delivery | None:
        """The delivery that is due soonest."""
        waiting = await self._where(channel, outbox.c.due_at > 0)
        return min(waiting, key=lambda delivery: (delivery.due_at, delivery.subject), default=None)

    async def sent_since(self, channel: Channel, since: float) -> list[Delivery]:
        """The replies, withdrawn ones included."""
        return await self._where(channel, outbox.c.sent_at >= since, outbox.c.message_id.is_not(None))

    async def save(self, channel: Channel, delivery: Delivery, *, sent_at: float | None) -> bool:
        """False if another process has sent it since `sent_at`. If the findings have changed, it stays due."""
        values = asdict(delivery)
        unchanged = outbox.c.revision == values.pop("revision")
        values["due_at"] = case((unchanged, literal(delivery.due_at, Double)), else_=outbox.c.due_at)
        this = _in(channel), outbox.c.subject == delivery.subject, outbox.c.sent_at == sent_at
        change = update(outbox).where(*this).values(values)
        if delivery.state is State.SENDING:
            self._database.hurry()
        return await self._database.write(lambda db: db.execute(change).rowcount > 0, channel=channel)

    async def _where(self, channel: Channel, *conditions: ColumnElement[bool]) -> list[Delivery]:
        query = select(*(outbox.c[field.name] for field in fields(Delivery))).where(_in(channel), *conditions)

        def read(db: Connection) -> list[Delivery]:
            return [Delivery(**{**row._asdict(), "state": State(row.state)}) for row in db.execute(query)]

        return await self._database.look_up(read)


def _in(channel: Channel) -> ColumnElement[bool]:
    return outbox.c.channel_id == select(channels.c.id).where(channels.c.key == channel.key).scalar_subquery()
