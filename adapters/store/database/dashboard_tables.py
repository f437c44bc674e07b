"""What the dashboard adds to the schema."""

from sqlalchemy import Column, Index, Table, Text

from adapters.store.database.tables import findings, metadata

# They take precedence over the configured values. Each value is JSON.
setting_changes = Table(
    "setting_changes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

Index("findings_newest", findings.c.at, findings.c.message_seq)
