"""Erase the words of deleted messages, and the wordings that an edit has replaced."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from sqlalchemy import Connection, and_, bindparam, delete, func, or_, select, true

from adapters.store.database import tables
from adapters.store.database.privacy_tables import sweeps
from adapters.store.database.tables import channels, web_cache, words
from adapters.store.erasing import quotes
from adapters.store.erasing.eraser import Eraser, note_sweeps
from adapters.store.log.encoding import FINDING
from adapters.store.log.entries import Entry, Log, chunks
from adapters.store.state import shares
from adapters.store.trail import receipts
from core.events import Amendment, Channel, Deletion, Edit, Message, Remark
from core.findings import Evidence, Finding, Status, Withdrawal
from core.record.entries import ELLIPSIS

_EVIDENCE_ERASED = "What this rested on has since been edited or deleted."
_WORD = re.compile(r"\w+")
# A search may still be running when its claim is deleted, and the platform's clock is not ours.
_CACHE_SLACK = 600

_log, _other = tables.log.c, tables.log.alias("other").c
# The types are compared as expressions, so that the planner keeps to the index on message ids.
_IS_REVISED = select(_other.seq).where(
    _other.channel_id == _log.channel_id,
    _other.message_id == _log.message_id,
    (_other.type + "").in_(["edit", "deletion"]),
)
# Not only new edits and deletions: a message, or a model's reading of it, can arrive after its deletion.
_REVISED = (
    select(_log.message_id)
    .where(_log.channel_id == bindparam("channel"), _log.seq.between(bindparam("first"), bindparam("last")))
    .where(_IS_REVISED.exists())
)


class Revision(NamedTuple):
    """A message was deleted, or got its last wording, at some time."""

    message_id: str
    at: float
    deleted: bool


class Stretch(NamedTuple):
    """What a channel's log has gained since it was last swept."""

    channel: Channel
    number: int  # the channel's
    head: int
    revised: list[str]  # the ids of the messages that were edited or deleted


class _Loss(NamedTuple):
    revision: Revision
    said_at: float
    wording: str  # what is left
    numbers: list[int]  # of the entries whose words go
    words: set[str]  # those that only the erased wordings had


class Revisions:
    def __init__(self, eraser: Eraser) -> None:
        self._eraser = eraser
        self._database = eraser.database

    async def unswept(self) -> list[Stretch]:
        swept = func.coalesce(sweeps.c.seq, 0)
        grown = select(channels, swept.label("swept")).outerjoin(sweeps).where(channels.c.head > swept)

        def read(db: Connection) -> list[Stretch]:
            stretches = []
            for row in db.execute(grown).all():
                channel = Channel(platform=row.platform, workspace=row.workspace, id=row.platform_id, name=row.name)
                ids = db.scalars(_REVISED, {"channel": row.id, "first": row.swept + 1, "last": row.head})
                stretches.append(Stretch(channel, row.id, row.head, list(dict.fromkeys(filter(None, ids)))))
            return stretches

        return await self._database.read_apart(read)

    async def with_old_words(self, channel: Channel, message_ids: Sequence[str]) -> list[Revision]:
        losses = await self._database.read(lambda db: _losses(Log.for_reading(db, channel), message_ids))
        return [loss.revision for loss in losses.values() if loss.numbers]

    async def missed(self, channel: Channel, revisions: Sequence[Revision]) -> list[Revision]:
        """Those of these whose message the log holds as it was before."""

        def read(db: Connection) -> list[Revision]:
            losses = _losses(Log.for_reading(db, channel), [each.message_id for each in revisions])
            known = {message_id: loss.revision for message_id, loss in losses.items()}
            return [
                each
                for each in revisions
                if (last := known.get(each.message_id)) and not last.deleted and (each.deleted or last.at < each.at)
            ]

        return await self._database.read(read)

    async def erase(self, channel: Channel, message_ids: Sequence[str]) -> None:
        await self._eraser.write(channel, lambda log: _erase(log, _losses(log, message_ids)))

    async def note_swept(self, stretches: Sequence[Stretch]) -> None:
        for chunk in chunks(stretches):
            await self._database.write(partial(note_sweeps, heads={each.number: each.head for each in chunk}))


def _losses(log: Log, message_ids: Sequence[str]) -> dict[str, _Loss]:
    histories: dict[str, list[Entry]] = {}
    for entry in log.where(_log.message_id.in_(message_ids), _log.type + "" != FINDING):
        if isinstance(event := entry.event, Message | Edit | Deletion | Amendment | Remark):
            histories.setdefault(event.id if isinstance(event, Message) else event.message_id, []).append(entry)
    numbers = (entry.seq for history in histories.values() for entry in history)
    worded = select(words.c.seq).where(words.c.channel_id == log.channel_id, words.c.text != "")
    with_words = {seq for chunk in chunks(numbers) for seq in log.db.scalars(worded.where(words.c.seq.in_(chunk)))}
    losses = (_loss(message_id, history, with_words) for message_id, history in histories.items())
    return {loss.revision.message_id: loss for loss in losses if loss}


def _loss(message_id: str, history: Sequence[Entry], with_words: Collection[int]) -> _Loss | None:
    wordings = [(seq, event) for seq, _, event in history if isinstance(event, Message | Edit)]
    deletion = next((event for _, _, event in history if isinstance(event, Deletion)), None)
    if deletion:
        revision, wording = Revision(message_id, deletion.at, deleted=True), ""
        numbers = [seq for seq, _, _ in history if seq in with_words]
    else:
        # As in the record: a message that was first seen after an edit has the wording of that time.
        last, event = max(
            wordings, key=lambda each: (_worded_at(each[1]), isinstance(each[1], Edit)), default=(0, None)
        )
        if event is None:
            return None
        revision, wording = Revision(message_id, _worded_at(event), deleted=False), event.text
        numbers = [seq for seq, older in wordings if seq != last and older.text]
        remarks = [(seq, remark) for seq, _, remark in history if isinstance(remark, Remark) and seq in with_words]
        edited_at = event.at if isinstance(event, Edit) else event.edited_at
        numbers += [seq for seq, remark in remarks if (remark.edited_at or 0) < (edited_at or 0)]
    polls = (event.poll.options for _, event in wordings if deletion and isinstance(event, Message) and event.poll)
    lost = _words_in(*(event.text for _, event in wordings), *chain(*polls)) - _words_in(wording)
    return _Loss(revision, min(entry.event.at for entry in history), wording, numbers, lost)


def _worded_at(event: Message | Edit) -> float:
    return (isinstance(event, Message) and event.edited_at) or event.at


def _erase(log: Log, losses: dict[str, _Loss]) -> None:
    near = quotes.ever_about(log, losses)
    revisions = quotes.worded_revisions(log, near)
    cleaned = [each for finding in near if (each := _cleaned(finding, revisions[finding.id].values(), losses))]
    stale = quotes.supersede(log, cleaned)
    for deleted in (True, False):
        numbers = (seq for loss in losses.values() if loss.revision.deleted is deleted for seq in loss.numbers)
        # An edit leaves a poll's options and a tool's run as they were.
        parts = true() if deleted else and_(~words.c.slot.startswith("option."), words.c.slot != "tool")
        stale += (and_(words.c.seq.in_(chunk), parts) for chunk in chunks(numbers))
    if not receipts.erase(log, "deleted", words=stale):
        return
    shares.drop_waiting(log, before=max(loss.revision.at for loss in losses.values()) + _CACHE_SLACK)
    # A cached verdict may repeat a claim, and does not say whose: those from while the words stood go.
    stood = (
        web_cache.c.at.between(each.said_at - _CACHE_SLACK, each.revision.at + _CACHE_SLACK) for each in losses.values()
    )
    log.db.execute(delete(web_cache).where(or_(*stood)))


def _cleaned(finding: Finding, revisions: Collection[Finding], losses: dict[str, _Loss]) -> Finding | None:
    """What may be kept of a finding; None if no revision of it holds any of the lost words."""

    def is_lost(item: Evidence) -> bool:
        loss = losses.get(item.message_id or "")
        if loss is None or not item.quote:
            return False
        return loss.revision.deleted or (item.is_verbatim and item.quote.strip(ELLIPSIS) not in loss.wording)

    own = losses.get(finding.message_id)
    if own and revisions and (own.revision.deleted or not finding.claim or finding.claim not in own.wording):
        return quotes.taken_back(finding, Withdrawal.CLAIM_DELETED if own.revision.deleted else Withdrawal.CLAIM_EDITED)
    evidence = tuple(item for item in finding.evidence if not is_lost(item))
    lost = set().union(*(loss.words for loss in losses.values()))
    lost -= _words_in(finding.claim, *(item.quote for item in evidence))

    def repeats_them(revision: Finding) -> bool:
        return not lost.isdisjoint(_words_in(revision.explanation, str(revision.actual), str(revision.claimed)))

    if not any(repeats_them(each) or any(map(is_lost, each.evidence)) for each in revisions):
        return None
    if finding.status is not Status.WITHDRAWN and evidence == finding.evidence:
        return finding  # it was judged again without the words
    if finding.is_contradiction:
        return quotes.taken_back(finding, Withdrawal.EVIDENCE_CHANGED)
    if not repeats_them(finding):
        return replace(finding, evidence=evidence)
    return replace(quotes.unexplained(finding), evidence=evidence, explanation=_EVIDENCE_ERASED)


def _words_in(*texts: str) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text.casefold())}
