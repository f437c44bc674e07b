"""Erase whole what is past the retention period, and leave a gap in its place."""

from collections.abc import Sequence
from functools import partial
from math import inf

from sqlalchemy import Connection, delete, select

from adapters.store import outbox, receipts, search, shares, tables
from adapters.store.encoding import EVENT_LAYOUTS, MESSAGE
from adapters.store.erasing import quotes
from adapters.store.erasing.eraser import BATCH, Eraser, note_expiry
from adapters.store.log import Log, chunks
from adapters.store.privacy_tables import sweeps
from adapters.store.tables import channels, citations, findings, web_cache
from core.events import NO_TIME, Channel, Gap
from core.findings import Finding, Withdrawal
from core.report import has_date

EXPIRED = "older than the retention period"

_log = tables.log.c
# Any other entry comes with one of these, or stands for as long as the channel does.
_TELLING = (MESSAGE, "edit", "reaction", "poll_vote", "meeting_start", "meeting_end")


class Expiry:
    def __init__(self, eraser: Eraser) -> None:
        self._eraser = eraser
        self._database = eraser.database

    async def due(self, cutoff: float) -> list[Channel]:
        """The channels with anything from before then. What has no date counts from when it was imported."""
        first = tables.log.alias("first").c

        def read(db: Connection) -> list[Channel]:
            due = {}
            for name in _TELLING:
                oldest = select(first.id).where(first.channel_id == channels.c.id, first.type == name)
                oldest = oldest.order_by(first.at, first.seq).limit(1).correlate(channels)
                query = select(channels, _log.at, _log.recorded_at).join(
                    tables.log, _log.id == oldest.scalar_subquery()
                )
                for row in db.execute(query):
                    if (row.at if has_date(row.at) else row.recorded_at) <= cutoff:
                        place = {"platform": row.platform, "workspace": row.workspace, "id": row.platform_id}
                        due[row.id] = Channel(name=row.name, **place)
            return list(due.values())

        return await self._database.read_apart(read)

    async def expired_until(self, channel: Channel) -> float:
        query = select(sweeps.c.expired_until).join(channels).where(channels.c.key == channel.key)
        until: float | None = await self._database.read(lambda db: db.scalar(query))
        return -inf if until is None else until

    async def step(self, channel: Channel, cutoff: float, *, gap_until: float) -> bool:
        """Erase a batch of what is from up to `cutoff`. True if there may be more."""
        return await self._eraser.write(channel, partial(_expire, cutoff=cutoff, gap_until=gap_until))


def _expire(log: Log, cutoff: float, gap_until: float) -> bool:
    note_expiry(log, cutoff)
    old = select(_log.seq, _log.id, _log.message_id).where(_log.channel_id == log.channel_id, _log.at <= cutoff)
    messages = log.db.execute(old.where(_log.type == MESSAGE).order_by(_log.at, _log.seq).limit(BATCH)).all()
    ids = [row.message_id for row in messages]
    shares.keep_transcripts(log, ids)
    search.remove(log.db, [row.id for row in messages])
    stale = quotes.supersede(log, _remove_findings(log, ids))

    about = select(_log.seq, _log.recorded_at).where(_log.channel_id == log.channel_id, _log.message_id.in_(ids))
    entries = log.db.execute(about).all()
    numbers = [entry.seq for entry in entries]
    rest: Sequence[int] = []
    if len(messages) < BATCH:
        passing = _log.type.in_(EVENT_LAYOUTS), _log.standing.is_(False)
        rest = log.db.scalars(old.where(*passing).limit(BATCH + len(numbers))).all()
    gaps = {seq: gap for seq, _, gap in log.where(_log.type == "gap", _log.at == NO_TIME) if isinstance(gap, Gap)}
    ours = {seq: gap.until for seq, gap in gaps.items() if gap.reason == EXPIRED}
    narrower = [seq for seq, until in ours.items() if until < gap_until]
    receipts.erase(log, "expired", words=stale, entries=[*numbers, *rest, *narrower])
    if len(narrower) == len(ours):
        log.append([Gap(at=NO_TIME, until=gap_until, reason=EXPIRED)])

    if entries:
        # Neither says which messages it was made from.
        shares.drop_waiting(log)
        log.db.execute(delete(web_cache).where(web_cache.c.at <= max(cutoff, *(each.recorded_at for each in entries))))
    return len(messages) == BATCH or len(rest) == BATCH + len(numbers)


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
