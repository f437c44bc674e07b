"""Signed checkpoints, and the channels' heads that they stand for."""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, Table, Text

from adapters.store.database.tables import metadata
from adapters.store.database.text import AnyText

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("signed_at", Text, nullable=False),
    Column("channels", Integer, nullable=False),
    Column("entries", BigInteger, nullable=False),
    Column("root", LargeBinary, nullable=False),
    Column("key", Text, nullable=False),
    Column("signature", LargeBinary, nullable=False),
)

# A channel has a row only for the checkpoints before which it moved. It is named by key, so that its removal shows.
checkpoint_heads = Table(
    "checkpoint_heads",
    metadata,
    Column("place", Integer, primary_key=True),  # among the leaves of the checkpoints' tree, the same in each
    Column("checkpoint", Integer, primary_key=True),
    Column("channel_key", AnyText, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("root", LargeBinary, nullable=False),
    Index("checkpoint_heads_checkpoint", "checkpoint"),
)
