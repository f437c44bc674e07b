"""Erase whole what is past the retention period, and leave a gap in its place."""

from collections.abc import Sequence
from functools import partial
from math import ceil, inf

from sqlalchemy import Connection, delete, select

from adapters.store.database import tables
from adapters.store.database.privacy_tables import sweeps
from adapters.store.database.tables import channels, citations, findings, web_cache
from adapters.store.erasing import quotes
from adapters.store.erasing.eraser import BATCH, Eraser, note_expiry
from adapters.store.erasing.unfiling import drop_names, unfile
from adapters.store.log.encoding import EVENT_LAYOUTS, MESSAGE
from adapters.store.log.entries import Log, chunks, message_keys
from adapters.store.record import search
from adapters.store.state import marks, outbox, shares
from adapters.store.trail import receipts
from core.events import NO_TIME, Channel, Gap
from core.findings import Finding, Withdrawal
from core.record.record import EXPIRED
from core.report import has_date

_log = tables.log.c
# Any other entry comes with one of these, or stands for as long as the channel does.
_TELLING = (MESSAGE, "edit", "reaction", "poll_vote", "meeting_start", "meeting_end")
_CLOCK = "clock"


class Expiry:
    def __init__(self, eraser: Eraser) -> None:
        self._eraser = eraser
        self._database = eraser.database

    async def clock(self) -> float | None:
        """The last time that was taken to be right. Until one is set, that of the first entry."""
        first = select(_log.recorded_at).where(_log.recorded_at > 0).order_by(_log.id).limit(1)
        return await self._database.read(lambda db: marks.get(db, _CLOCK) or db.scalar(first))

    async def set_clock(self, now: float) -> None:
        await self._database.write(lambda db: marks.put(db, _CLOCK, now))

    async def due(self, cutoff: float) -> list[Channel]:
        """The channels with anything from before then. What has no date counts from when it was imported."""
        first = tables.log.alias("first").c

        def read(db: Connection) -> list[Channel]:
            due = {}
            for name in _TELLING:
                oldest = select(first.id).where(first.channel_id == channels.c.id, first.type == name)
                each = select(oldest.order_by(first.at, first.seq).limit(1).scalar_subquery()).select_from(channels)
                query = select(channels, _log.at, _log.recorded_at).join(tables.log)
                query = query.where(_log.id.in_(each.correlate(None)), _log.at <= cutoff)
                for row in db.execute(query):
                    if has_date(row.at) or row.recorded_at <= cutoff:
                        place = {"platform": row.platform, "workspace": row.workspace, "id": row.platform_id}
                        due[row.id] = Channel(name=row.name, **place)
            return list(due.values())

        return await self._database.read_apart(read)

    async def expired_until(self, channel: Channel) -> float:
        query = select(sweeps.c.expired_until).join(channels).where(channels.c.key == channel.key)
        until: float | None = await self._database.read(lambda db: db.scalar(query))
        return -inf if until is None else until

    async def step(self, channel: Channel, cutoff: float, *, stride: float, refused: float = -inf) -> bool:
        """Erase a batch of what is from up to `cutoff`, and return True if there may be more.

        A wider gap has the newest claims judged again, so it grows `stride` seconds at a time, ahead of what is erased.
        `refused` is the time of the last event that is too old to be taken in at all.
        """
        return await self._eraser.write(channel, partial(_expire, cutoff=cutoff, stride=stride, refused=refused))


def _expire(log: Log, cutoff: float, stride: float, refused: float) -> bool:
    here = _log.channel_id == log.channel_id
    old = select(_log.seq, _log.id, _log.at, _log.message_id).where(here, _log.at <= cutoff).limit(BATCH)
    messages = log.db.execute(old.where(_log.type == MESSAGE).order_by(_log.at, _log.seq)).all()
    # The rest waits until the messages are gone, with all that belongs to them.
    batch = messages or log.db.execute(old.where(_log.type.in_(EVENT_LAYOUTS), _log.standing.is_(False))).all()
    until = max([refused, *(row.at for row in batch)])
    if until == -inf:
        return False
    note_expiry(log, until)

    ids = [row.message_id for row in messages]
    shares.keep_transcripts(log, ids)
    shares.recall(log, message_keys(ids), until=cutoff)
    outbox.touch_votes(log, ids)
    search.remove(log.db, [row.id for row in messages])
    taken_back = _remove_findings(log, ids)
    stale = quotes.supersede(log, taken_back)
    about = log.db.execute(select(_log.seq, _log.recorded_at).where(here, _log.message_id.in_(ids))).all()
    gap = Gap(at=NO_TIME, until=ceil(until / stride) * stride, reason=EXPIRED)
    earlier = _earlier_gaps(log)
    narrower = [seq for seq, end in earlier.items() if end < gap.until]
    going = [*(row.seq for row in (*batch, *about)), *narrower]
    events = unfile(log, going, (finding.message_id for finding in taken_back))
    receipts.erase(log, "expired", words=stale, entries=going)
    drop_names(log, events, until)
    if len(narrower) == len(earlier):
        log.append([gap])

    if about:
        # Neither says which messages it was made from.
        shares.drop_waiting(log)
        log.db.execute(delete(web_cache).where(web_cache.c.at <= max(cutoff, *(row.recorded_at for row in about))))
    return bool(batch)


def _earlier_gaps(log: Log) -> dict[int, float]:
    gaps = log.where(_log.type == "gap", _log.at == NO_TIME)
    return {seq: gap.until for seq, _, gap in gaps if isinstance(gap, Gap) and gap.reason == EXPIRED}


def _remove_findings(log: Log, message_ids: Sequence[str]) -> list[Finding]:
    """Drop those on these messages. Returns the others that ever cited one, taken back."""
    expiring = set(message_ids)
    near = quotes.ever_about(log, expiring)
    going = [finding for finding in near if finding.message_id in expiring]
    outbox.note_changes(log, [quotes.taken_back(finding, Withdrawal.CLAIM_DELETED) for finding in going])
    for ids in chunks(finding.id for finding in going):
        log.db.execute(delete(findings).filter_by(channel_id=log.channel_id).where(findings.c.id.in_(ids)))
        log.db.execute(delete(citations).filter_by(channel_id=log.channel_id).where(citations.c.finding_id.in_(ids)))
    return [quotes.taken_back(each, Withdrawal.EVIDENCE_CHANGED) for each in near if each.message_id not in expiring]
