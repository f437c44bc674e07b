"""What every kind of erasing needs: a transaction that outdates the judges, and a scrub afterwards."""

import time
from collections.abc import Callable, Collection, Mapping
from math import inf
from secrets import token_hex
from typing import TypeVar

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from adapters.store.database.privacy_tables import scrubs_owed, sweeps
from adapters.store.database.statements import insert_new
from adapters.store.database.transactions import Database
from adapters.store.log.entries import Log, chunks
from adapters.store.record.judging import Judges
from adapters.store.record.progress import outdate_steps
from adapters.store.state import marks
from core.events import Channel
from core.text.periods import DAY

T = TypeVar("T")

# How many messages one transaction erases, which bounds how long live events wait.
BATCH = 200
# Since when the search index has held hashes of erased words. Compacting reads all of it, so that is done once a day.
_STALE_INDEX = "stale index"

_SWEPT = update(sweeps).where(sweeps.c.channel_id == bindparam("channel")).values(seq=bindparam("head"))


class Eraser:
    def __init__(self, database: Database, judges: Judges) -> None:
        self.database = database
        self._judges = judges

    async def write(self, channel: Channel, work: Callable[[Log], T]) -> T:
        """Run `work` under the channel's lock, and bring the record up to date with what it did."""

        def write(db: Connection) -> T:
            log = Log.for_writing(db, channel)
            head = log.head
            result = work(log)
            if log.head != head:
                db.execute(insert(scrubs_owed).values(id=token_hex(8), at=time.time()))
                outdate_steps(log)
            return result

        await self._judges.advance(channel)
        result = await self.database.write(write, channel=channel, apart=True)
        await self._judges.advance(channel)
        return result

    async def owes_a_scrub(self) -> bool:
        def read(db: Connection) -> bool:
            return db.scalar(select(scrubs_owed.c.id).limit(1)) is not None or _is_index_due(db)

        return await self.database.read(read)

    async def scrub(self, *, thorough: bool = False) -> None:
        """Make the text that was erased so far leave the files. Its hashes follow in a day, or now if `thorough`."""
        owed = await self.database.read(lambda db: db.scalars(select(scrubs_owed.c.id)).all())
        compacts = thorough or await self.database.read(_is_index_due)
        if compacts:
            await self.database.compact_index()
        await self.database.scrub()

        def settle(db: Connection) -> None:
            if compacts:
                marks.drop(db, _STALE_INDEX, until=inf)
            elif owed:
                marks.put(db, _STALE_INDEX, time.time(), replace=False)
            for ids in chunks(owed):
                db.execute(delete(scrubs_owed).where(scrubs_owed.c.id.in_(ids)))

        await self.database.write(settle)


def _is_index_due(db: Connection) -> bool:
    since = marks.get(db, _STALE_INDEX)
    return since is not None and abs(time.time() - since) > DAY


def note_sweeps(db: Connection, heads: Mapping[int, int]) -> None:
    """For each channel's number, the entry up to which it is swept."""
    _add_missing(db, heads)
    db.execute(_SWEPT, [{"channel": number, "head": head} for number, head in sorted(heads.items())])


def note_expiry(log: Log, until: float) -> None:
    _add_missing(log.db, [log.channel_id])
    is_later = sweeps.c.expired_until.is_(None) | (sweeps.c.expired_until < until)
    log.db.execute(update(sweeps).filter_by(channel_id=log.channel_id).where(is_later).values(expired_until=until))


def _add_missing(db: Connection, numbers: Collection[int]) -> None:
    db.execute(insert_new(db, sweeps), [{"channel_id": number} for number in sorted(numbers)])
