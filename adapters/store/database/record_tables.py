"""The record: what was read in each message, and where it is filed. All of it can be made again from the log.

Keys may hold words, such as a decision's subject, so only their hashes are kept. `seq` is an entry's number in the log.
"""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Index, Table, Text

from adapters.store.database.tables import metadata
from adapters.store.database.text import AnyText

# Only messages with acts have a row. This is a view, like `words`: see migration 0011.
readings = Table(
    "readings",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    Column("acts", AnyText, nullable=False),
)

filings = Table(
    "filings",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("at", Double, primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)

# What reading and judging a message looked up.
needs = Table(
    "needs",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("since", Double, nullable=False),
    Column("until_at", Double, nullable=False),
    Column("until_seq", BigInteger, nullable=False),
    Index("needs_key", "channel_id", "key", "until_at", "until_seq", "since"),
    sqlite_with_rowid=False,
)

people = Table(
    "people",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("person_id", AnyText, primary_key=True),
    Column("names", AnyText, nullable=False),  # each with where it first appeared, as JSON
)

# Messages that an erasure or a new reader has left to be read and judged again.
rereads = Table(
    "rereads",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)

# Messages whose contradictions wait for a model, until a time.
withheld = Table(
    "withheld",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("message_id", AnyText, primary_key=True),
    Column("until", Double, nullable=False),
    Column("unread", Text, nullable=False),  # the ids of the messages that it must read, as JSON
)
