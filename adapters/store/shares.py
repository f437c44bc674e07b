"""Answers that may be shared, kept for their button; and those that were, so that they can be taken down."""

import json
from collections.abc import Collection
from dataclasses import astuple, dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from adapters.store.database import Database
from adapters.store.log import Log, chunks
from adapters.store.tables import channels, erasures, shares
from core.chat.cards import Card, Code, Link, Moment, Section, Span, Strong
from core.events import Channel
from core.findings import Verdict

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


def recall(log: Log, person_id: str) -> None:
    """Drop the answers that wait in a channel, and mark for taking down the posted ones that quote this person."""
    here = shares.c.channel_id == log.channel_id
    log.db.execute(delete(shares).where(here, ~shares.c.tried))
    rows = log.db.execute(select(shares.c.id, shares.c.quoted).where(here)).all()
    for ids in chunks(row.id for row in rows if person_id in json.loads(row.quoted)):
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

        return await self._database.write(write)

    async def get(self, channel: Channel, share_id: str) -> Share | None:
        return next(iter(await self._where(shares.c.id == share_id, channels.c.key == channel.key)), None)

    async def recalled(self) -> list[Share]:
        return await self._where(shares.c.recalled.is_(True))

    async def note_try(self, share: Share) -> bool:
        """False if it was dropped or recalled meanwhile."""
        change = update(shares).where(shares.c.id == share.id, ~shares.c.recalled).values(tried=True)
        return await self._database.write(lambda db: db.execute(change).rowcount > 0)

    async def note_posted(self, share: Share, handle: str) -> None:
        change = update(shares).where(shares.c.id == share.id).values(handle=handle, card=None)
        await self._database.write(lambda db: db.execute(change))

    async def drop(self, share: Share) -> None:
        await self._database.write(lambda db: db.execute(delete(shares).where(shares.c.id == share.id)))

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
