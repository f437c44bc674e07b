"""Entries with their salts and hashes, as they lie in the store."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection, Integer, bindparam, select, type_coerce
from sqlalchemy.exc import OperationalError

from adapters.store.database import tables
from adapters.store.log.entries import HERE
from core.trail.seals import Content

PAGE = 500

_log, _words = tables.log.c, tables.words.c
_BOUND = 2**62
# As numbers: read as a flag, a 2 would pass for the 1 that queries look for.
_FLAGS = type_coerce(_log.standing, Integer).label("standing"), type_coerce(_log.imported, Integer).label("imported")
_CONTENT = _log.key, _log.type, _log.at, _log.message_id, _log.person_id, *_FLAGS, _log.body
_SEALED = select(_log.seq, _log.recorded_at, _log.salt, _log.commitments, _log.link, _log.node, *_CONTENT)
_ENTRIES = _SEALED.where(HERE, _log.seq > bindparam("after")).order_by(_log.seq).limit(bindparam("count"))
_WORDS = select(_words.seq, _words.slot, _words.person_id, _words.text, _words.salt).where(
    _words.channel_id == bindparam("channel"), _words.seq.between(bindparam("first"), bindparam("last"))
)


class SaltedWords(NamedTuple):
    slot: str
    person_id: str | None
    text: str
    salt: bytes


class Sealed(NamedTuple):
    seq: int
    recorded_at: float
    salt: bytes
    commitments: bytes
    link: bytes
    node: bytes | None
    content: Content
    words: list[SaltedWords]


class UnreadableError(Exception):
    """A row holds something that we never write."""


@contextmanager
def reading() -> Iterator[None]:
    """SQLite lets another program put anything in any column, and that is tampering too."""
    try:
        yield
    except (TypeError, ValueError, OperationalError) as error:
        if isinstance(error, OperationalError) and "Could not decode" not in str(error.orig):
            raise
        raise UnreadableError from error


def after(db: Connection, channel_id: int, seq: int, count: int) -> list[Sealed]:
    with reading():
        rows = db.execute(_ENTRIES, {"channel": channel_id, "after": seq, "count": count}).all()
        entries = {row[0]: Sealed._make((*row[:6], Content._make(row[6:]), [])) for row in rows}
        if rows:
            for words in db.execute(_WORDS, {"channel": channel_id, "first": rows[0][0], "last": rows[-1][0]}):
                if entry := entries.get(words[0]):
                    entry.words.append(SaltedWords._make(words[1:]))
    return list(entries.values())


def pages(db: Connection, channel_id: int) -> Iterator[list[Sealed]]:
    """The whole log, up to an entry that cannot be read."""
    seq, count = -_BOUND, PAGE
    while True:
        try:
            page = after(db, channel_id, seq, count)
        except UnreadableError:
            if count == 1:
                raise
            count = 1
            continue
        if page:
            yield page
        if len(page) < count:
            return
        seq = page[-1].seq
