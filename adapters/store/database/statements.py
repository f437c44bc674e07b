"""Statements that each database spells in its own way."""

from sqlalchemy import Connection, Insert, Table


def insert_new(db: Connection, table: Table) -> Insert:
    """An insert that leaves out a row whose key is taken, even by a transaction that has yet to commit."""
    if db.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table).on_conflict_do_nothing()
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table).on_conflict_do_nothing()
