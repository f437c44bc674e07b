"""Index only the entries that stand, and add PostgreSQL's search index."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.drop_index("log_standing", "log")
    op.create_index(
        "log_standing",
        "log",
        ["channel_id", "type"],
        sqlite_where=sa.text("standing = 1"),
        postgresql_where=sa.text("standing"),
    )
    if op.get_bind().dialect.name == "postgresql":
        _create_search()


def _create_search() -> None:
    op.execute("CREATE TABLE search (rowid bigint PRIMARY KEY, terms text NOT NULL)")
    # Every search reads the whole list of pending terms, so it is kept short.
    op.execute(
        "CREATE INDEX search_terms ON search USING gin (string_to_array(terms, ' ')) WITH (gin_pending_list_limit=256)"
    )
    # The planner's statistics are samples of a column, and would keep words that were erased.
    op.execute("ALTER INDEX search_terms ALTER COLUMN 1 SET STATISTICS 0")
    for table, column in [("search", "terms"), ("words", "text"), ("shares", "card"), ("web_cache", "ruling")]:
        op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} SET STATISTICS 0")
