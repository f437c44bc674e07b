"""The trail, as the application reads it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from adapters.store.database import tables, trail_tables
from adapters.store.database.transactions import Database
from adapters.store.log.encoding import FINDING
from adapters.store.log.entries import Log
from adapters.store.record import findings
from adapters.store.trail import branches, checkpoints, sealed
from adapters.store.trail.receipts import Receipts
from adapters.store.trail.sealed import Sealed
from adapters.store.trail.verification import Doubt, Kept, Verification, verify
from core.events import Channel
from core.trail import seals
from core.trail.checkpoint import Checkpoint, Head, tree_of
from core.trail.seals import ENTRY

_log, _channels, _findings = tables.log.c, tables.channels.c, tables.findings.c


class Listed(NamedTuple):
    channel_key: str
    channel_name: str
    seq: int
    recorded_at: float
    type: str
    body: str
    link: bytes


class Anchor(NamedTuple):
    """What ties an entry to a checkpoint."""

    checkpoint: Checkpoint
    head: Head
    entry_path: list[bytes]
    place: int
    head_path: list[bytes]


class Traced(NamedTuple):
    entry: Sealed
    erased: dict[str, bytes]  # the commitments to its words that are gone
    previous: bytes
    anchor: Anchor | None  # None until a checkpoint covers the entry


class Trail:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def newest(self, count: int, channel_keys: Collection[str] | None = None) -> list[Listed]:
        """The oldest of them first."""
        query = select(_channels.key, _channels.name, _log.seq, _log.recorded_at, _log.type, _log.body, _log.link)
        query = query.join_from(tables.log, tables.channels).order_by(_log.id.desc()).limit(count)
        if channel_keys is not None:
            query = query.where(_channels.key.in_(channel_keys))

        def read(db: Connection) -> list[Listed]:
            with sealed.reading():
                return [Listed(*row) for row in db.execute(query)][::-1]

        return await self._database.read_apart(read)

    async def signers(self) -> list[str]:
        """The keys that the checkpoints name, trusted or not."""
        query = select(trail_tables.checkpoints.c.key).distinct()
        return await self._database.read(lambda db: list(map(str, db.scalars(query))))

    async def verify(self, doubt: Doubt, kept: Sequence[Kept] = ()) -> Verification:
        return await self._database.read_apart(lambda db: verify(db, doubt, kept))

    async def trace(self, finding_id: str, channel_keys: Collection[str] | None) -> Traced | None:
        """A finding's last revision. Raises UnreadableError if the log does not bear it out."""
        return await self._database.read_apart(lambda db: _trace(db, finding_id, channel_keys))


@sealed.reading()
def _trace(db: Connection, finding_id: str, channel_keys: Collection[str] | None) -> Traced | None:
    # Asked of each channel in turn, since no index starts with a finding's id.
    its_seq = select(_findings.seq).where(_findings.channel_id == _channels.id, _findings.id == finding_id)
    query = select(_channels.platform, _channels.workspace, _channels.platform_id, its_seq.scalar_subquery())
    for platform, workspace, platform_id, seq in db.execute(query.where(its_seq.exists())).all():
        channel = Channel(platform=platform, workspace=workspace, id=platform_id)
        if channel_keys is not None and channel.key not in channel_keys:
            continue
        log = Log.for_reading(db, channel)
        entries = {entry.seq: entry for entry in sealed.after(db, log.channel_id, seq - 2, 2)}
        if not entries.keys() >= {seq - 1, seq}:  # its message always comes before a finding
            raise sealed.UnreadableError
        later = _log.channel_id == log.channel_id, _log.message_id == entries[seq].content.message_id
        keys = db.execute(select(_log.seq, _log.key).where(*later))
        if any(number > seq and key == f"{FINDING}:{finding_id}:{number}" for number, key in keys.all()):
            raise sealed.UnreadableError
        if findings.with_id(log, finding_id):
            return Traced(entries[seq], _erased(log, entries[seq]), entries[seq - 1].link, _anchor(log, channel, seq))
    return None


def _erased(log: Log, entry: Sealed) -> dict[str, bytes]:
    """Words that went with no receipt are left out, so that the proof fails."""
    present = {ENTRY, *(words.slot for words in entry.words)}
    absent = {slot: hashed for slot, hashed in seals.unpacked(entry.commitments).items() if slot not in present}
    if not absent:
        return {}
    receipts = Receipts(log.db, log.channel_id)
    return {slot: hashed for slot, hashed in absent.items() if receipts.cover(entry.seq, slot)}


def _anchor(log: Log, channel: Channel, seq: int) -> Anchor | None:
    if checkpoint := checkpoints.last(log.db):
        heads = checkpoints.heads_of(log.db, checkpoint)
        for place, head in enumerate(heads, 1):
            if head.channel_key == channel.key and head.size >= seq:
                path = branches.path(log.db, log.channel_id, seq, head.size)
                return Anchor(checkpoint, head, path, place, tree_of(heads).path(place))
    return None
