"""Agents' tokens, the order in which findings changed, and webhooks. None of them holds what anyone wrote."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text, UniqueConstraint

from adapters.store.database import tables
from adapters.store.database.tables import metadata
from adapters.store.database.text import AnyText

agent_tokens = Table(
    "agent_tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("agent", AnyText, nullable=False),
    Column("channels", AnyText, nullable=False),  # their keys, as JSON
    Column("created_at", Double, nullable=False),
    UniqueConstraint("digest", name="agent_tokens_digest"),
)

# A finding's row is written anew at each change, and so is without a position until the feed gives it the next.
findings = Table(
    tables.findings.name,
    metadata,
    Column("position", BigInteger),
    Index("findings_position", "position"),
    extend_existing=True,
)

# The last position that the feed gave out, and the last that each webhook took in.
feed_positions = Table(
    "feed_positions",
    metadata,
    Column("holder", Text, primary_key=True),
    Column("position", BigInteger, nullable=False),
)

# The last thing that each webhook was told of a finding, or is still to be told.
webhook_notices = Table(
    "webhook_notices",
    metadata,
    Column("webhook", Text, primary_key=True),  # a digest of its address
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("finding_id", AnyText, primary_key=True),
    Column("contradicted", Boolean, nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("noted_at", Double, nullable=False),
    Column("due_at", Double),
    Column("taken_until", Double, nullable=False),  # a process is sending it; 0 if none ever did
    Column("failures", Integer, nullable=False),
    Index("webhook_notices_due", "webhook", "due_at"),
)
