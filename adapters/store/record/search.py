"""The search index: for each message in the log, a hash of each term of its last wording.

It is an FTS5 table in SQLite, and a table with a GIN index in PostgreSQL. Both match whole terms and nothing else.
Neither drops a removed row's entries until it is compacted, which is why the index holds no words.
"""

from collections.abc import Collection, Mapping
from zlib import crc32

from sqlalchemy import (
    BigInteger,
    Connection,
    Select,
    Text,
    bindparam,
    column,
    delete,
    func,
    insert,
    select,
    table,
    text,
)

from adapters.store.database.prepared import Prepared

index = table("search", column("rowid", BigInteger), column("terms", Text))
_INSERT = Prepared(insert(index))
_DELETE = delete(index).where(index.c.rowid == bindparam("row"))
# Spelt out, since the planner uses an index on an expression only for the very same expression.
_SPACE = text("' '")


def add(db: Connection, channel_id: int, terms_by_row: Mapping[int, Collection[str]]) -> None:
    rows = sorted(terms_by_row.items())
    _INSERT.run(db, *({"rowid": row, "terms": tokens(channel_id, terms)} for row, terms in rows))


def remove(db: Connection, rows: Collection[int]) -> None:
    if rows:
        db.execute(_DELETE, [{"row": row} for row in rows])


def rows_with(dialect: str) -> Select[int]:
    """The ids in the log of the messages that have all the terms. Its parameter `wanted` is their `tokens`."""
    given = bindparam("wanted", type_=Text)
    if dialect == "sqlite":
        return select(index.c.rowid).where(column("search").match(given))
    held = func.string_to_array(index.c.terms, _SPACE)
    return select(index.c.rowid).where(held.bool_op("@>")(func.string_to_array(given, _SPACE)))


def tokens(channel_id: int, terms: Collection[str]) -> str:
    """Each channel has tokens of its own, so that a search never reads another channel's postings."""
    return " ".join(sorted([f"{channel_id}x{crc32(term.encode(errors='surrogatepass')):08x}" for term in terms]))
