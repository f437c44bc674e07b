"""One step through a channel's log: worked out on a snapshot, then committed in one short write."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from adapters.store.errors import StoreError
from adapters.store.log.entries import Log, message_keys
from adapters.store.record import findings, progress, withheld
from adapters.store.record.changes import Changes
from adapters.store.record.progress import Progress
from adapters.store.record.storage import SqlStorage
from adapters.store.record.stored import StoredRecord
from adapters.store.state import outbox, shares
from core.acts.base import Claim
from core.events import Channel, Deletion
from core.findings import Finding
from core.judge import Judge
from core.readers.reading import READER_VERSION
from core.record.entries import Order, Turn
from core.record.record import turns_among
from core.rules import Rules

logger = logging.getLogger(__name__)

# The most entries of the log that one step takes, which bounds how long other channels wait.
BATCH = 200


class OpenRecord:
    """A channel's judge, on the record as it was at one revision."""

    def __init__(self, db: Connection, channel: Channel, rules: Rules, at: Progress) -> None:
        if at.reader_version > READER_VERSION:
            raise StoreError(f"the record of {channel.label} was made by a newer OnRecord: upgrade this one")
        self.revision = at.record_revision
        self.may_have_rereads = self.may_withhold = True
        self.storage = SqlStorage(StoredRecord(_log_at(db, at), at.filed), at.horizon)
        self.judge = Judge(channel, rules=rules, storage=self.storage, on_failure=log_failure)


@dataclass(slots=True, kw_only=True)
class Step:
    start: Progress
    last: int  # the number of the last entry that it took
    horizon: Order
    changes: Changes
    changed: list[Finding]
    sources: list[tuple[str, str]]  # findings' ids, each with a message that it was made from but may not quote
    reread: set[str]  # the ids of the messages that were judged again for no event's sake
    unjudged: list[int]  # the numbers of those whose claims wait until the whole log is in
    postponed: list[tuple[Order, Order]]  # stretches to be read again then
    cards: set[str]  # the ids of the formal votes whose cards may be out of date
    deleted: list[str]  # messages' ids
    waiting: dict[str, list[str]]  # see `withheld.withhold`
    wait_ends_at: float
    released: list[str]  # the ids of the messages whose wait for a model is over

    @property
    def is_refiling(self) -> bool:
        return self.start.reread_upto is not None

    def commit(self, db: Connection, channel: Channel) -> int | None:
        """Returns the number up to which the record now holds the log; None if the step must be worked out again."""
        start, filed = self.start, self.last
        log = Log.for_writing(db, channel) if self.changed else _log_at(db, start)
        if self.changed and log.head == filed:
            filed += len(self.changed)  # their revisions need no step of their own
        cursor = start.cursor if self.is_refiling else filed
        if not progress.move(
            db, start, cursor=cursor, reread_upto=filed if filed < cursor else None, horizon=self.horizon
        ):
            return None
        self.changes.write(log, reindexing=self.is_refiling)
        progress.reread(log, self.unjudged)
        if self.postponed:
            progress.reread_between(
                log, min(self.postponed)[0][0], max(end[0] for _, end in self.postponed), start.filed
            )
        outbox.touch_votes(log, self.cards)
        if self.deleted:
            shares.recall(log, message_keys(self.deleted))
        withheld.save(log, self.waiting, ended=self.released, until=self.wait_ends_at)
        if self.changed:
            findings.save(log, self.changed, quiet=self.reread)
            findings.cite(log, self.sources)
            outbox.note_changes(log, self.changed, quiet=self.reread)
        return filed


def work_out(db: Connection, record: OpenRecord, start: Progress) -> Step | None:
    """None if there is nothing to do."""
    storage, judge, log = record.storage, record.judge, _log_at(db, start)
    storage.stored.log = log
    is_refiling = start.reread_upto is not None
    last = min(start.cursor if is_refiling else start.head, start.filed + BATCH)
    again: dict[int, str] = {}
    # They wait for the gap or the opt-out that an erasure has logged in the place of what it took.
    is_last = last == start.head and not is_refiling
    if record.may_have_rereads and is_last:
        again = progress.waiting_rereads(log, BATCH)
        record.may_have_rereads = len(again) == BATCH
    deadlines = withheld.deadlines(log) if record.may_withhold and not is_refiling else {}
    released = [message_id for message_id, until in deadlines.items() if until <= time.time()]
    record.may_withhold = bool(deadlines) or is_refiling
    if last == start.filed and not again and not released:
        return None
    batch, first_heard = log.batch(start.filed + 1, last)
    storage.expect(batch, first_heard)
    postponed: list[tuple[Order, Order]] = []
    read = judge.read_all(
        (each.event for each in batch), again=[*again.values(), *released], postponed=None if is_last else postponed
    )
    record.may_have_rereads |= bool(postponed)
    changed, unjudged = [], []
    if is_refiling:
        # Nothing is judged until the whole log is in: a later edit or objection would only undo it.
        for turn, needs in read:
            storage.put_needs(turn, needs)
        unjudged = [turn.order[1] for turn, _ in read if any(isinstance(act, Claim) for act in turn.acts)]
    else:
        changed = judge.judge_all(read)
    reread = {turn.id for turn, _ in read if turn.order[1] <= start.filed}.difference(released) if again else set()
    waiting: dict[str, list[str]] = {}
    if judge.rules.model_patience:
        changed, waiting = withheld.withhold(log, judge, changed, ended=released, quiet=reread)
        record.may_withhold |= bool(waiting)
    changes, needs_of = storage.changes(), {turn.id: needs for turn, needs in read}
    sources = [(each.id, source) for each in changed for source in turns_among(needs_of[each.message_id])]
    for seq in again:
        changes.note_reread(seq)
    return Step(
        start=start,
        last=last,
        horizon=storage.horizon,
        changes=changes,
        changed=changed,
        sources=sources,
        reread=reread,
        unjudged=unjudged,
        postponed=postponed,
        cards=set() if is_refiling else {card for turn, _ in read for card in _cards_near(turn, storage)},
        deleted=[event.message_id for _, _, event in batch if isinstance(event, Deletion)],
        waiting=waiting,
        wait_ends_at=time.time() + judge.rules.model_patience,
        released=released,
    )


def _cards_near(turn: Turn, storage: SqlStorage) -> Iterator[str]:
    """A card that was erased no longer shows that it was one."""
    if turn.deleted:
        yield turn.id
    for root in map(storage.turn, filter(None, (turn.message.thread, turn.message.reply_to))):
        if root and root.message.terms:
            yield root.id


def log_failure(error: Exception, note: str) -> None:
    """The database's troubles pass, so those are tried again."""
    if isinstance(error, SQLAlchemyError | MemoryError):
        raise error
    logger.error("%s", note)


def _log_at(db: Connection, at: Progress) -> Log:
    """It cannot be appended to."""
    return Log(db, at.id, at.head, at.cursor, b"")
