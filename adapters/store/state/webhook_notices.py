"""What one webhook is still to be told. What it says of a finding is read when it is sent."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, delete, insert, select, update

from adapters.store.database.api_tables import findings, webhook_notices
from adapters.store.database.tables import channels, log
from adapters.store.database.transactions import Database
from adapters.store.log.browsing import findings_at
from adapters.store.record.feed import held_position, move_position
from core.findings import Finding, Status, Verdict

_NOTED_AT_ONCE = 500
# What came to light longer ago than this, while the webhook was switched off, is no news.
_NEWS_FOR = 3 * 86_400

_notice, _found = webhook_notices.c, findings.c
_ITS_FINDING = and_(_notice.channel_id == _found.channel_id, _notice.finding_id == _found.id)
_STANDS = and_(_found.status == Status.DONE, _found.verdict == Verdict.CONTRADICTED)


@dataclass(frozen=True, slots=True, kw_only=True)
class Notice:
    """That a finding is a contradiction, or no longer is."""

    channel_id: int
    position: int
    noted_at: float
    failures: int
    finding: Finding


class WebhookNotices:
    def __init__(self, database: Database, webhook: str, *, except_platform: str) -> None:
        self._except_platform = except_platform
        self._database = database
        self._webhook = webhook
        self._ours = _notice.webhook == webhook

    async def note_changes(self, head: int, *, hold: float) -> None:
        """Take in the feed up to `head`. A webhook that is new begins there."""
        while await self._database.write(lambda db: self._note_some(db, head, hold)):
            pass

    async def take_due(self, most: int, *, seconds: float) -> list[Notice]:
        """No other process takes them for that long."""
        now = time.time()
        # One whose finding has just changed is left until that change is noted.
        due = (
            select(_found.channel_id, _found.id, _notice.position, _notice.noted_at, _notice.failures)
            .join_from(webhook_notices, findings, _ITS_FINDING)
            .where(self._ours, _notice.due_at <= now, _notice.taken_until <= now)
            .where(_notice.contradicted == _STANDS.is_(True))
            .order_by(_notice.due_at, _notice.position)
            .limit(most)
        )

        def take(db: Connection) -> list[Notice]:
            held_position(db, self._webhook, at_first=0)
            taken = []
            for row in db.execute(due).all():
                this = self._about(row.channel_id, row.id)
                db.execute(update(webhook_notices).where(this).values(taken_until=now + seconds))
                values = {name: getattr(row, name) for name in ("channel_id", "position", "noted_at", "failures")}
                taken += [Notice(finding=finding, **values) for finding in findings_at(db, [row[:2]]).values()]
            return taken

        return await self._database.write(take) if await self._database.read(lambda db: db.execute(due).all()) else []

    async def settle(self, notice: Notice, *, retry_at: float | None) -> None:
        """If the finding has changed since the notice was taken, the newer notice stays due."""
        this = self._about(notice.channel_id, notice.finding.id)
        unchanged = this, _notice.position == notice.position

        def write(db: Connection) -> None:
            held_position(db, self._webhook, at_first=0)
            db.execute(update(webhook_notices).where(this).values(taken_until=time.time()))
            failures = 0 if retry_at is None else notice.failures + 1
            db.execute(update(webhook_notices).where(*unchanged).values(due_at=retry_at, failures=failures))
            db.execute(delete(webhook_notices).where(*unchanged, _notice.due_at.is_(None), ~_notice.contradicted))

        await self._database.write(write)

    async def drop_orphans(self) -> None:
        """Those whose findings have left the record."""
        orphans = delete(webhook_notices).where(~select(_found.id).where(_ITS_FINDING).exists())
        await self._database.write(lambda db: db.execute(orphans))

    def _note_some(self, db: Connection, head: int, hold: float) -> bool:
        """Whether there is more."""
        after = held_position(db, self._webhook, at_first=head)
        if after >= head:
            return False
        message, revision = log.alias(), log.alias()
        rows = db.execute(
            select(_found.channel_id, _found.id, _found.position, _STANDS.is_(True).label("stands"))
            .add_columns((message.c.imported | revision.c.imported).label("imported"))
            .add_columns(revision.c.recorded_at, _notice.contradicted, _notice.taken_until)
            .select_from(findings)
            .join(message, and_(message.c.channel_id == _found.channel_id, message.c.seq == _found.message_seq))
            .join(revision, and_(revision.c.channel_id == _found.channel_id, revision.c.seq == _found.seq))
            .join(channels, and_(channels.c.id == _found.channel_id, channels.c.platform != self._except_platform))
            .outerjoin(webhook_notices, and_(self._ours, _ITS_FINDING))
            .where(_found.position.between(after + 1, head))
            .order_by(_found.position)
            .limit(_NOTED_AT_ONCE)
        ).all()
        for row in rows:
            self._note(db, row, hold)
        reached = rows[-1].position if len(rows) == _NOTED_AT_ONCE else head
        move_position(db, self._webhook, reached)
        return bool(reached < head)

    def _note(self, db: Connection, row: Row[Any], hold: float) -> None:
        now, this = time.time(), self._about(row.channel_id, row.id)
        news = {"contradicted": row.stands, "position": row.position, "noted_at": now, "due_at": now + hold}
        if row.contradicted is None:
            if row.stands and not row.imported and now - row.recorded_at < _NEWS_FOR:
                key = {"webhook": self._webhook, "channel_id": row.channel_id, "finding_id": row.id}
                db.execute(insert(webhook_notices).values(**key, **news, taken_until=0, failures=0))
        elif not row.stands and not row.taken_until:
            db.execute(delete(webhook_notices).where(this))  # it was never told, so there is nothing to take back
        elif row.contradicted != row.stands:
            db.execute(update(webhook_notices).where(this).values(**news, failures=0))

    def _about(self, channel_id: int, finding_id: str) -> ColumnElement[bool]:
        return and_(self._ours, _notice.channel_id == channel_id, _notice.finding_id == finding_id)
