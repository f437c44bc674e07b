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
    _INSERT.run(db, *({"rowid": row, "terms": " ".join(_tokens(channel_id, terms))} for row, terms in rows))


def remove(db: Connection, rows: Collection[int]) -> None:
    if rows:
        db.execute(_DELETE, [{"row": row} for row in rows])


def rows_with(db: Connection, channel_id: int, terms: Collection[str]) -> Select[int] | None:
    """The ids in the log of the messages that have all the terms; None where there can be none."""
    if not terms:
        return None
    tokens = _tokens(channel_id, terms)
    if db.dialect.name == "sqlite":
        return select(index.c.rowid).where(column("search").match(" AND ".join(f'"{token}"' for token in tokens)))
    wanted = func.string_to_array(" ".join(tokens), _SPACE)
    return select(index.c.rowid).where(func.string_to_array(index.c.terms, _SPACE).bool_op("@>")(wanted))


def _tokens(channel_id: int, terms: Collection[str]) -> list[str]:
    """Each channel has tokens of its own, so that a search never reads another channel's postings."""
    return sorted([f"{channel_id}x{crc32(term.encode(errors='surrogatepass')):08x}" for term in terms])
