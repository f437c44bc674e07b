"""Forget a person: erase their words, leave tombstones, and mark them as absent for all that time."""

import time
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from adapters.store.database import tables
from adapters.store.database.tables import channels, digests, erasures, web_cache, words
from adapters.store.database.worker_tables import recordings
from adapters.store.erasing import quotes
from adapters.store.erasing.eraser import BATCH, Eraser
from adapters.store.erasing.holdings import holdings_on
from adapters.store.erasing.tombstones import BEFORE
from adapters.store.erasing.traces import Trace, everyone, traces_of
from adapters.store.erasing.unfiling import unfile
from adapters.store.log.encoding import FINDING, MESSAGE, person_of
from adapters.store.log.entries import Log, chunks
from adapters.store.state import outbox, preferences, shares
from adapters.store.state.modes import Preference
from adapters.store.state.preferences import Member
from adapters.store.trail import receipts
from core.events import Channel, Deletion, OptOut, Person
from core.findings import Finding, Status, Withdrawal

_log = tables.log.c
# A message stays as a tombstone, and an objection, a strike or an amendment protects somebody else.
_STAYING = (MESSAGE, FINDING, "objection", "strike", "amendment", "opt_out")


class Erasures:
    """An erasure is begun, then carried out. One that was cut short may be carried out again."""

    def __init__(self, eraser: Eraser) -> None:
        self._eraser = eraser
        self._database = eraser.database

    async def everyone(self) -> dict[Member, list[Person]]:
        return await self._database.read_apart(everyone)

    async def holdings(self, member: Member) -> dict[str, Any]:
        """All that is held on one person, as JSON."""
        return await self._database.read_apart(partial(holdings_on, member=member))

    async def begin(self, member: Member, at: float) -> None:
        """From now on they are opted out, and nothing that they did up to `at` is ever taken in again."""

        def write(db: Connection) -> None:
            preferences.save(db, member, Preference.OFF)
            db.execute(delete(digests).filter_by(**member._asdict()))
            there = select(channels.c.key).filter_by(platform=member.platform, workspace=member.workspace)
            db.execute(
                delete(recordings).filter_by(person_id=member.person_id).where(recordings.c.channel_key.in_(there))
            )
            db.execute(delete(erasures).filter_by(**member._asdict()))
            db.execute(insert(erasures).values(at=at, **member._asdict()))

        await self._database.write(write)

    async def all(self) -> dict[Member, float]:
        """When each person was last forgotten."""
        rows = await self._database.read(lambda db: db.execute(select(erasures)).all())
        return {Member(row.platform, row.workspace, row.person_id): row.at for row in rows}

    async def unfinished(self, *, begun_before: float) -> list[Member]:
        query = select(erasures.c.platform, erasures.c.workspace, erasures.c.person_id)
        query = query.where(erasures.c.finished_at.is_(None), erasures.c.at < begun_before)
        return await self._database.read(lambda db: [Member(*row) for row in db.execute(query)])

    async def last_finished(self) -> float | None:
        at: float | None = await self._database.read(lambda db: db.scalar(select(func.max(erasures.c.finished_at))))
        return at

    async def erase(self, member: Member) -> dict[Channel, int]:
        """Returns how many messages still had their words, in each channel that holds any trace of the person."""
        erased = {}
        for channel, traces in (await self._database.read_apart(lambda db: traces_of(db, member))).items():
            erased[channel] = await self._erase_in(channel, member.person_id, traces)
        # A cached verdict may repeat the claim, and does not say whose that was.
        await self._database.write(lambda db: db.execute(delete(web_cache)))
        return erased

    async def finish(self, members: Sequence[Member]) -> None:
        """Make the erased bytes leave the files."""
        await self._eraser.scrub(thorough=True)

        def write(db: Connection) -> None:
            for member in members:
                db.execute(update(erasures).filter_by(**member._asdict()).values(finished_at=time.time()))

        await self._database.write(write)

    async def _erase_in(self, channel: Channel, person_id: str, traces: Sequence[Trace]) -> int:
        """Their absence is marked first, so that no finding is made from half of what they said and did."""
        erased = await self._eraser.write(channel, partial(_mark_absent, person_id=person_id, traces=traces))
        said = [trace for trace in traces if (trace.type, trace.person_id) == (MESSAGE, person_id)]
        for start in range(0, len(said), BATCH):
            await self._eraser.write(channel, partial(_bury, messages=said[start : start + BATCH]))
        await self._eraser.write(channel, partial(_erase_words, person_id=person_id, traces=traces))
        return erased


def _mark_absent(log: Log, person_id: str, traces: Sequence[Trace]) -> int:
    """Returns how many of their messages still have words."""
    theirs = [trace for trace in traces if trace.person_id == person_id]
    said = {trace.message_id or "": trace.seq for trace in theirs if trace.type == MESSAGE}
    shares.drop_waiting(log)
    outdated, absence = _absence(log, theirs)
    unfile(log, outdated)
    receipts.erase(log, "forgotten", entries=outdated)
    log.append(absence)
    worded = select(words.c.seq).filter_by(channel_id=log.channel_id, person_id=person_id)
    return len(set(log.db.scalars(worded)).intersection(said.values()))


def _bury(log: Log, messages: Sequence[Trace]) -> None:
    log.append([Deletion(at=trace.at, message_id=trace.message_id or "") for trace in messages])


def _erase_words(log: Log, person_id: str, traces: Sequence[Trace]) -> None:
    theirs = [trace for trace in traces if trace.person_id == person_id]
    said = {trace.message_id or "" for trace in theirs if trace.type == MESSAGE}
    cleaned = _without_them(log, person_id, said, traces)
    stale = quotes.supersede(log, cleaned)
    going = [*_edits_of(log, said), *(trace.seq for trace in theirs if trace.type not in _STAYING)]
    amended = [trace.message_id or "" for trace in theirs if trace.type == "amendment"]
    unfile(log, going, [*amended, *(each.message_id for each in cleaned if each.status is Status.WITHDRAWN)])
    receipts.erase(log, "forgotten", words=[words.c.person_id == person_id, *stale], entries=going)
    shares.keep_transcripts(log, said)
    shares.recall(log, [person_id])
    outbox.touch(log, tables.outbox.c.message_id.is_(None), tables.outbox.c.thread.is_not(None))  # votes name voters


def _without_them(log: Log, person_id: str, said: Collection[str], traces: Sequence[Trace]) -> list[Finding]:
    """The findings that are theirs or ever rested on their words: taken back, unless they now stand without them."""

    def involves_them(finding: Finding) -> bool:
        quoted = (item for item in finding.evidence if item.quote)
        return finding.sender_id == person_id or any(i.sender_id == person_id or i.message_id in said for i in quoted)

    near = quotes.ever_about(log, {*said, *(trace.message_id or "" for trace in traces if trace.type == FINDING)})

    def cleaned(finding: Finding) -> Finding:
        if finding.sender_id == person_id:
            return quotes.taken_back(finding, Withdrawal.CLAIM_DELETED)
        if finding.status is Status.WITHDRAWN or involves_them(finding):
            return quotes.taken_back(finding, Withdrawal.EVIDENCE_CHANGED)
        return finding

    return list(map(cleaned, near))


def _absence(log: Log, theirs: Sequence[Trace]) -> tuple[list[int], list[OptOut]]:
    """One absence, from before all that they did, takes the place of any earlier comings and goings."""
    events = [trace for trace in theirs if trace.type != FINDING]
    if not events:
        return [], []
    marks = [trace for trace in events if trace.type == "opt_out"]
    first = min(events, key=lambda trace: trace.at)
    latest = [entry.event for entry in log.between(events[-1].seq, events[-1].seq)]
    # It is there already if the erasure was cut short, and the entry is gone if another process is ahead of this one.
    if marks == [first] or not latest or (person := person_of(latest[0])) is None:
        return [], []
    return [mark.seq for mark in marks], [OptOut(at=first.at - BEFORE, person=person)]


def _edits_of(log: Log, message_ids: Collection[str]) -> list[int]:
    # The type is compared as an expression, so that the planner keeps to the index on message ids.
    edits = select(_log.seq).where(_log.channel_id == log.channel_id, _log.type + "" == "edit")
    return [seq for ids in chunks(message_ids) for seq in log.db.scalars(edits.where(_log.message_id.in_(ids)))]
