"""The search index, in SQLite's FTS5: for each message in the log, the terms of its last wording."""

import re
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, Select, bindparam, column, delete, insert, select, table

_search = table("search", column("rowid"), column("terms"), column("search"))
_INSERT = insert(_search)
_DELETE = delete(_search).where(_search.c.rowid == bindparam("row"))
# The tokeniser would fold or split anything else, and terms must match exactly.
_TERM = re.compile(r"[^\W_A-Z]+")


def add(db: Connection, channel_id: int, terms_by_row: Mapping[int, Collection[str]]) -> None:
    if terms_by_row:
        rows = [
            {"rowid": row, "terms": " ".join(_tokens(channel_id, terms))} for row, terms in sorted(terms_by_row.items())
        ]
        db.execute(_INSERT, rows)


def remove(db: Connection, rows: Collection[int]) -> None:
    if rows:
        db.execute(_DELETE, [{"row": row} for row in rows])


def compact(db: Connection) -> None:
    """A removed row's terms stay in the index until its segments are merged."""
    db.execute(_INSERT, {"search": "optimize"})


def rows_with(channel_id: int, terms: Collection[str]) -> Select[int] | None:
    """The ids in the log of the messages that have all the terms; None where there can be none."""
    if not terms or not all(map(_TERM.fullmatch, terms)):
        return None
    query = " AND ".join(f'"{token}"' for token in _tokens(channel_id, terms))
    return select(_search.c.rowid).where(_search.c.search.match(query))


def _tokens(channel_id: int, terms: Collection[str]) -> list[str]:
    """Each channel has tokens of its own, so that a search never reads another channel's postings."""
    return [f"{channel_id}x{term}" for term in sorted(terms)]
