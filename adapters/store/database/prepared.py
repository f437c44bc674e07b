"""Statements that every event needs, compiled once.

SQLAlchemy spends several times as long on running a statement as SQLite does, so there these go straight to the driver.
"""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Delete, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError

Values = Mapping[str, Any]
_Conversions = list[tuple[int, Callable[[Any], Any]]]


class Prepared:
    """Each parameter must be a single value, and each run of an insert or an update must set the same columns."""

    def __init__(self, statement: Select[Any] | Insert | Update | Delete) -> None:
        self._statement = statement
        self._compiled: _Compiled | None = None

    def rows(self, db: Connection, values: Values) -> Sequence[Sequence[Any]]:
        if compiled := self._for(db, values):
            return compiled.run(db, [values])[0]
        return db.execute(self._statement, values).all()

    def run(self, db: Connection, *each: Values) -> int:
        """Once for each set of values. Returns how many rows an update changed."""
        if not each:
            return 0
        if compiled := self._for(db, each[0]):
            return compiled.run(db, each)[1]
        return db.execute(self._statement, each).rowcount

    def _for(self, db: Connection, values: Values) -> "_Compiled | None":
        if db.dialect.driver != "pysqlite":
            return None
        self._compiled = self._compiled or _Compiled(self._statement, db.dialect, list(values))
        return self._compiled


class _Compiled:
    def __init__(self, statement: Select[Any] | Insert | Update | Delete, dialect: Dialect, names: list[str]) -> None:
        compiled: Any = statement.compile(dialect=dialect, column_keys=names)
        self._sql: str = compiled.string
        self._order: list[str] = compiled.positiontup
        binds = [compiled.binds[name] for name in self._order]
        self._constants = {name: bind.value for name, bind in zip(self._order, binds, strict=True) if name not in names}
        self._inward = _present([bind.type.dialect_impl(dialect).bind_processor(dialect) for bind in binds])
        columns = statement.selected_columns if isinstance(statement, Select) else ()
        self._outward = _present([each.type.dialect_impl(dialect).result_processor(dialect, None) for each in columns])

    def run(self, db: Connection, each: Sequence[Values]) -> tuple[list[Any], int]:
        """The rows that were found, and how many were changed."""
        driver: Any = db.connection.dbapi_connection
        given = [{**self._constants, **values} for values in each] if self._constants else each
        rows = _converted([[values[name] for name in self._order] for values in given], self._inward)
        try:
            cursor = driver.execute(self._sql, rows[0]) if len(rows) == 1 else driver.executemany(self._sql, rows)
            found = cursor.fetchall()
        except sqlite3.Error as error:
            raise DBAPIError(self._sql, None, error) from None
        return _converted(list(map(list, found)), self._outward), cursor.rowcount


def _present(conversions: Sequence[Callable[[Any], Any] | None]) -> _Conversions:
    return [(position, convert) for position, convert in enumerate(conversions) if convert]


def _converted(rows: list[list[Any]], conversions: _Conversions) -> list[list[Any]]:
    for row in rows:
        for position, convert in conversions:
            row[position] = convert(row[position])
    return rows
