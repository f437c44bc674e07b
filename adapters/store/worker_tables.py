"""The tables through which processes that share a store keep in step."""

from sqlalchemy import BigInteger, Column, Index, Table

from adapters.store.tables import metadata
from adapters.store.text import AnyText

# When each channel's state, and the preferences, last changed. It tells a process what to read again.
roster_changes = Table(
    "roster_changes",
    metadata,
    Column("subject", AnyText, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Index("roster_changes_revision", "revision"),
)
