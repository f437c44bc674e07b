"""Answers that may be shared, kept for their button; and those that were, so that they can be taken down."""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import astuple, dataclass
from math import inf
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from adapters.store.database import tables
from adapters.store.database.tables import channels, erasures, shares
from adapters.store.database.transactions import Database
from adapters.store.log.entries import Log, chunks, message_keys
from core.chat.cards import Card, Code, Link, Moment, Section, Span, Strong
from core.events import END_OF_TIME, Channel, Message
from core.findings import Evidence, Finding, Verdict

TRANSCRIPT = "transcript-"  # before the id of a post that shows lines of one
_TRANSCRIPT_LINE = re.compile(r"\d+\.\d")

_SPANS: dict[str, type[Strong | Code | Link | Moment]] = {
    "strong": Strong,
    "code": Code,
    "link": Link,
    "moment": Moment,
}
_SPAN_NAMES = {kind: name for name, kind in _SPANS.items()}


@dataclass(frozen=True, slots=True, kw_only=True)
class Share:
    id: str
    channel: Channel
    thread: str | None
    person_id: str  # who asked
    at: float
    card: Card | None  # None once it is posted or recalled; never with buttons or a file
    tried: bool = False  # a post was begun, and may have landed
    handle: str | None = None
    quoted: str = ""  # as it is stored


def drop_waiting(log: Log, *, before: float = END_OF_TIME) -> None:
    """Take the text from the channel's answers that were never posted, since they may quote what is being erased."""
    older = shares.c.channel_id == log.channel_id, shares.c.at <= before
    log.db.execute(delete(shares).where(*older, ~shares.c.tried))
    log.db.execute(update(shares).where(*older, shares.c.card.is_not(None)).values(card=None))


def keep_transcripts(log: Log, message_ids: Collection[str]) -> None:
    """Note whose words each transcript's post shows, for those of these messages that are lines of one."""
    lines = message_keys(filter(_TRANSCRIPT_LINE.fullmatch, message_ids))
    for keys in chunks(lines):
        for _, _, line in log.where(tables.log.c.key.in_(keys), ~tables.log.c.imported):
            if isinstance(line, Message) and line.spoken and line.meeting:
                post = TRANSCRIPT + line.id.partition(".")[0]
                quoted = line.sender.id, line.key
                _note_post(log, post, quoted, thread=line.thread, person_id=line.sender.id, at=line.at)


def _note_post(log: Log, post: str, quoted: Collection[str], **values: object) -> None:
    known = log.db.scalar(select(shares.c.quoted).where(shares.c.id == post))
    everyone = json.dumps(sorted({*quoted, *json.loads(known or "[]")}))
    if known:
        log.db.execute(update(shares).where(shares.c.id == post).values(quoted=everyone))
    else:
        log.db.execute(insert(shares).values(id=post, channel_id=log.channel_id, quoted=everyone, tried=True, **values))


def quoted_in(findings: Collection[Finding], sources: Iterable[Evidence]) -> set[str]:
    """The ids of the people, and the keys of the messages, whose words a post of these holds."""
    quotes: list[Finding | Evidence] = [*findings, *sources, *(item for each in findings for item in each.evidence)]
    messages = message_keys(each.message_id for each in quotes if each.message_id)
    return {*messages, *(each.sender_id for each in quotes if each.sender_id)}


def recall(log: Log, gone: Collection[str], *, until: float = -inf) -> None:
    """Mark for taking down the posts that quote any of these people or messages, or anything at all before `until`."""
    posts = select(shares.c.id, shares.c.at, shares.c.quoted).filter_by(channel_id=log.channel_id, recalled=False)
    rows = [(row.id, row.at, set(json.loads(row.quoted))) for row in log.db.execute(posts)]
    for ids in chunks(post for post, at, quoted in rows if not quoted.isdisjoint(gone) or (quoted and at <= until)):
        log.db.execute(update(shares).where(shares.c.id.in_(ids)).values(card=None, recalled=True))


class Shares:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def offer(self, share: Share, quoted: Collection[str]) -> bool:
        """False if someone was being forgotten while the answer was made, since it may hold their words."""
        erasing = select(erasures.c.at).filter_by(platform=share.channel.platform, workspace=share.channel.workspace)
        erasing = erasing.where(erasures.c.finished_at.is_(None) | (erasures.c.finished_at >= share.at))
        values = {"id": share.id, "thread": share.thread, "person_id": share.person_id, "at": share.at}
        values |= {"card": _encode(share.card) if share.card else None, "quoted": json.dumps(sorted(quoted))}

        def write(db: Connection) -> bool:
            if db.execute(erasing).first():
                return False
            db.execute(insert(shares).values(channel_id=Log.for_writing(db, share.channel).channel_id, **values))
            return True

        return await self._database.write(write, channel=share.channel)

    async def expect(self, share: Share, quoted: Collection[str]) -> None:
        """Note a post that is about to be made with the share's id as its tag, so that it can be taken down."""
        values = {"thread": share.thread, "person_id": share.person_id, "at": share.at}

        def write(db: Connection) -> None:
            _note_post(Log.for_writing(db, share.channel), share.id, quoted, **values)

        await self._database.write(write, channel=share.channel)

    async def get(self, channel: Channel, share_id: str) -> Share | None:
        return next(iter(await self._where(shares.c.id == share_id, channels.c.key == channel.key)), None)

    async def recalled(self) -> list[Share]:
        return await self._where(shares.c.recalled.is_(True))

    async def note_try(self, share: Share) -> bool:
        """False if it was dropped or recalled meanwhile, or if a message there has since been edited or deleted."""
        entry = tables.log.c
        revised = select(entry.seq).where(
            entry.channel_id == shares.c.channel_id, entry.type.in_(["edit", "deletion"]), entry.at >= share.at
        )
        change = update(shares).where(shares.c.id == share.id, ~shares.c.recalled, ~revised.exists()).values(tried=True)
        return await self._database.write(lambda db: db.execute(change).rowcount > 0)

    async def note_posted(self, share: Share, handle: str) -> None:
        change = update(shares).where(shares.c.id == share.id).values(handle=handle, card=None)
        await self._database.write(lambda db: db.execute(change))

    async def drop(self, share: Share) -> None:
        """It stays if more of its lines were recalled since it was read."""
        await self._database.write(lambda db: db.execute(delete(shares).filter_by(id=share.id, quoted=share.quoted)))

    async def drop_offers(self, *, before: float, quoting: str | None = None) -> None:
        """Take the text from the older answers that were never posted; with `quoting`, only if they quote that id."""
        query = select(shares.c.id, shares.c.quoted).where(shares.c.card.is_not(None), shares.c.at < before)
        rows = await self._database.read(lambda db: db.execute(query).all())
        stale = [row.id for row in rows if quoting is None or quoting in json.loads(row.quoted)]

        def write(db: Connection) -> None:
            for ids in chunks(stale):
                db.execute(delete(shares).where(shares.c.id.in_(ids), ~shares.c.tried))
                db.execute(update(shares).where(shares.c.id.in_(ids)).values(card=None))

        if stale:
            await self._database.write(write)

    async def _where(self, *conditions: ColumnElement[bool]) -> list[Share]:
        place = channels.c.platform, channels.c.workspace, channels.c.platform_id, channels.c.name
        query = select(shares, *place).join(channels).where(*conditions)
        return [
            Share(
                id=row.id,
                channel=Channel(platform=row.platform, workspace=row.workspace, id=row.platform_id, name=row.name),
                thread=row.thread,
                person_id=row.person_id,
                at=row.at,
                card=row.card and _decode(row.card),
                tried=row.tried,
                handle=row.handle,
                quoted=row.quoted,
            )
            for row in await self._database.read(lambda db: db.execute(query).all())
        ]


def _encode(card: Card) -> str:
    def plain(span: Span) -> object:
        return span if isinstance(span, str) else [_SPAN_NAMES[type(span)], *astuple(span)]

    sections = [[each.heading, [list(map(plain, line)) for line in each.lines]] for each in card.sections]
    return json.dumps({"title": card.title, "verdict": card.verdict, "sections": sections}, ensure_ascii=False)


def _decode(text: str) -> Card:
    def span(plain: Any) -> Span:
        return plain if isinstance(plain, str) else _SPANS[plain[0]](*plain[1:])

    fields = json.loads(text)
    sections = (
        Section(heading=heading, lines=tuple(tuple(map(span, line)) for line in lines))
        for heading, lines in fields["sections"]
    )
    return Card(
        title=fields["title"], sections=tuple(sections), verdict=fields["verdict"] and Verdict(fields["verdict"])
    )
