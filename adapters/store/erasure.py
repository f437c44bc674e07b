"""Forget a person: erase their words, leave tombstones, and keep the words from coming back."""

import json
import time
from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, and_, delete, insert, select, update

from adapters.store import findings, outbox, shares, sqlite_search, tables
from adapters.store.database import Database
from adapters.store.encoding import FINDING, MESSAGE, person_of
from adapters.store.judging import Judges
from adapters.store.log import Log, chunks
from adapters.store.preferences import Member
from adapters.store.tables import erasures, web_cache, words
from adapters.store.tombstones import BEFORE
from core.events import Channel, Deletion, OptOut
from core.findings import Withdrawal
from core.withdrawal import withdrawn

_log = tables.log.c
# A message stays as a tombstone, and an objection or a strike protects somebody else.
_STAYING = (MESSAGE, FINDING, "objection", "strike")
_CLAIMANTS_OWN = ("claim", "claimed")


class Erasures:
    """An erasure is begun, done in each channel, and finished. Every step may be repeated."""

    def __init__(self, database: Database, judges: Judges) -> None:
        self._database = database
        self._judges = judges

    async def begin(self, member: Member) -> None:
        def write(db: Connection) -> None:
            db.execute(delete(erasures).filter_by(**member._asdict()))
            db.execute(insert(erasures).values(at=time.time(), **member._asdict()))

        await self._database.write(write)

    async def unfinished(self) -> list[Member]:
        query = select(erasures.c.platform, erasures.c.workspace, erasures.c.person_id).filter_by(finished_at=None)
        return await self._database.read(lambda db: [Member(*row) for row in db.execute(query)])

    async def erase(self, channel: Channel, person_id: str) -> int:
        """Returns how many messages still had their words. The channel has to be judged afterwards."""

        def write(db: Connection) -> int:
            self._judges.dismiss(channel)
            return _erase(Log.for_writing(db, channel), person_id)

        return await self._database.write(write)

    async def finish(self, member: Member) -> None:
        """Make the erased bytes leave the files."""
        # A cached verdict may repeat the claim, and does not say whose that was.
        await self._database.write(lambda db: db.execute(delete(web_cache)))
        await self._database.write(sqlite_search.compact)
        await self._database.scrub()
        done = update(erasures).filter_by(**member._asdict()).values(finished_at=time.time())
        await self._database.write(lambda db: db.execute(done))


def _erase(log: Log, person_id: str) -> int:
    db, here = log.db, _log.channel_id == log.channel_id
    shares.recall(log, person_id)
    theirs = select(_log.seq, _log.id, _log.type, _log.at, _log.message_id).where(here, _log.person_id == person_id)
    rows = db.execute(theirs.where(_log.type != FINDING).order_by(_log.seq)).all()
    if not rows:
        return 0
    person = person_of(log.between(rows[-1].seq, rows[-1].seq)[0].event)
    messages = {row.message_id: row for row in rows if row.type == MESSAGE}
    worded = set(db.scalars(select(words.c.seq).filter_by(channel_id=log.channel_id, person_id=person_id)))

    _erase_findings(log, person_id, messages)
    sqlite_search.remove(db, [row.id for row in messages.values()])
    edits = db.execute(select(_log.seq, _log.message_id).where(here, _log.type == "edit"))
    gone = [seq for seq, message_id in edits if message_id in messages]
    gone += [row.seq for row in rows if row.type not in _STAYING]
    _erase_words(log, words.c.person_id == person_id)
    for numbers in chunks(gone):
        _erase_words(log, words.c.seq.in_(numbers))
        db.execute(delete(tables.log).where(here, _log.seq.in_(numbers)))

    # One absence, from before all that they did, takes the place of any earlier comings and goings.
    absence = [OptOut(at=min(row.at for row in rows) - BEFORE, person=person)] if person else []
    log.append([*absence, *(Deletion(at=row.at, message_id=message_id) for message_id, row in messages.items())])
    return sum(row.seq in worded for row in messages.values())


def _erase_findings(log: Log, person_id: str, message_ids: Collection[str]) -> None:
    """Withdraw those that are theirs or ever cited them. Explanations go too, since they are made of the evidence."""
    revisions: dict[str, list[int]] = {}
    touched: set[str] = set()
    query = select(_log.seq, _log.body).where(_log.channel_id == log.channel_id, _log.type == FINDING)
    for seq, body in log.db.execute(query):
        fields = json.loads(body)
        revisions.setdefault(fields["id"], []).append(seq)
        parts: Sequence[dict[str, object]] = [fields, *fields["evidence"]]
        if any(part.get("sender_id") == person_id or part.get("message_id") in message_ids for part in parts):
            touched.add(fields["id"])
    for numbers in chunks(seq for finding_id in touched for seq in revisions[finding_id]):
        others_claim = and_(words.c.slot.in_(_CLAIMANTS_OWN), words.c.person_id != person_id)
        _erase_words(log, words.c.seq.in_(numbers), ~others_claim)
    changed = [
        replace(
            withdrawn(each, Withdrawal.CLAIM_DELETED if each.sender_id == person_id else Withdrawal.EVIDENCE_CHANGED),
            evidence=(),
        )
        for ids in chunks(touched)
        for each in findings.with_ids(log, ids)
    ]
    findings.save(log, changed)
    outbox.note_changes(log, changed)


def _erase_words(log: Log, *conditions: ColumnElement[bool]) -> None:
    log.db.execute(delete(words).where(words.c.channel_id == log.channel_id, *conditions))
