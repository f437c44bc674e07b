"""Copy a whole store into an empty one, from either database to either."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, cast

from sqlalchemy import Connection, TableClause, Text, column, func, insert, literal, select, table
from sqlalchemy.exc import DBAPIError
from sqlalchemy.types import TypeEngine

from adapters.store.database.schema import every_table
from adapters.store.database.text import AnyText
from adapters.store.database.transactions import Database
from adapters.store.errors import StoreError
from adapters.store.record import search
from core.errors import InputError

_BATCH = 2000

Rows = Iterable[Sequence[Any]]


@dataclass(slots=True)
class _Checksum:
    """Of rows in any order, since the two databases do not sort text alike. It holds within one process."""

    rows: int = 0
    hashes: int = 0

    def passing(self, rows: Rows) -> Iterator[tuple[Any, ...]]:
        for row in map(tuple, rows):
            self.rows += 1
            self.hashes += hash(row)
            yield row


async def copy_store(
    source: Database, target: Database, *, freeze: bool = False, on_table: Callable[[str], object] | None = None
) -> dict[str, int]:
    """Copy one snapshot, compare the copy with it, and only then commit. Returns each table's number of rows.

    With `freeze`, nothing can write to the source meanwhile. `on_table` is called, from a thread, as each is begun.
    """
    cancelled = False

    def rows_of(db: Connection, each: TableClause) -> Iterator[Sequence[Any]]:
        # Faults are named here, or they would be put down to the other database.
        with source.explaining(), db.execute(select(each), execution_options={"yield_per": _BATCH}) as result:
            for batch in result.partitions():
                if cancelled:
                    raise InterruptedError
                yield from batch

    def copy() -> dict[str, int]:
        counts = {}
        with source.exclusively() if freeze else source.snapshot() as old, target.exclusively() as new:
            _refuse_unless_empty(new, target.name)
            for each in _tables():
                if on_table:
                    on_table(each.name)
                written = _Checksum()
                _write(new, each, written.passing(rows_of(old, each)))
                if _checksum_of(new, each) != written:
                    raise StoreError(f"the copy of {each.name} in {target.name} differs, so nothing was kept there")
                counts[each.name] = written.rows
            if new.dialect.name == "postgresql":
                _carry_on_numbering(new)
                new.exec_driver_sql("ANALYZE")  # or its queries are planned as if the tables were empty
            if cancelled:
                raise InterruptedError
        return counts

    try:
        return await asyncio.to_thread(copy)
    finally:
        cancelled = True


def _tables() -> list[TableClause]:
    """Each after those that it refers to."""

    def as_stored(kind: TypeEngine[Any]) -> TypeEngine[Any]:
        return Text() if isinstance(kind, AnyText) else kind

    declared = every_table().sorted_tables
    return [
        *(table(each.name, *(column(c.name, as_stored(c.type)) for c in each.c)) for each in declared),
        search.index,
    ]


def _refuse_unless_empty(db: Connection, name: str) -> None:
    if any(db.scalar(select(literal(1)).select_from(each).limit(1)) for each in _tables()):
        raise InputError(f"{name} already holds a record, which would be mixed with this one: use an empty database")


def _write(db: Connection, each: TableClause, rows: Iterator[tuple[Any, ...]]) -> None:
    names = each.c.keys()
    if db.dialect.name == "sqlite":
        while batch := list(islice(rows, _BATCH)):
            db.execute(insert(each), [dict(zip(names, row, strict=True)) for row in batch])
        return
    import psycopg

    quote, driver = db.dialect.identifier_preparer.quote, cast(psycopg.Connection, db.connection.driver_connection)
    statement = f"COPY {quote(each.name)} ({', '.join(map(quote, names))}) FROM STDIN"
    try:
        with driver.cursor().copy(statement) as copying:
            for row in rows:
                copying.write_row(row)
    except psycopg.Error as error:
        raise DBAPIError(statement, None, error) from None


def _checksum_of(db: Connection, each: TableClause) -> _Checksum:
    checksum = _Checksum()
    for _ in checksum.passing(db.execute(select(each), execution_options={"yield_per": _BATCH})):
        pass
    return checksum


def _carry_on_numbering(db: Connection) -> None:
    """SQLite numbers a new row after the highest. PostgreSQL has a sequence, which copying does not move."""
    for each in every_table().sorted_tables:
        if (numbered := each.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(each.name, numbered.name)
            db.execute(select(func.setval(sequence, func.coalesce(func.max(numbered), 0) + 1, False)))
