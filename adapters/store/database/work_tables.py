"""The table of checks that have been run."""

from sqlalchemy import Column, Double, Table, Text

from adapters.store.database.tables import metadata
from adapters.store.database.text import AnyText

# One row for each check on each commit. It holds a command's output, and nobody's words.
work_runs = Table(
    "work_runs",
    metadata,
    Column("key", Text, primary_key=True),
    Column("held_until", Double, nullable=False),  # while there is no `run`, a process is at it until then
    Column("run", AnyText),
)
