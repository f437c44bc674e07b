"""The tables through which processes that share a store keep in step."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table

from adapters.store.database.tables import metadata
from adapters.store.database.text import AnyText

# When each channel's state, and the preferences, last changed. It tells a process what to read again.
roster_changes = Table(
    "roster_changes",
    metadata,
    Column("subject", AnyText, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Index("roster_changes_revision", "revision"),
)

# Voice messages, from their acknowledgement until their words are in the log. It holds no sound.
recordings = Table(
    "recordings",
    metadata,
    Column("channel_key", AnyText, primary_key=True),
    Column("message_id", AnyText, primary_key=True),
    Column("person_id", AnyText, nullable=False),
    Column("noted_at", Double, nullable=False),
    Column("tries", Integer, nullable=False, default=0),
    Column("clip", AnyText, nullable=False),  # the message, its caption and where the platform keeps it, as JSON
)
