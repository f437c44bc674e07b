"""How far erasing has got."""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, LargeBinary, Table, Text

from adapters.store.database.tables import metadata

sweeps = Table(
    "sweeps",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("seq", BigInteger, nullable=False, default=0),  # no entry up to this number leaves old words to erase
    Column("expired_until", Double),  # nothing from up to this time is taken in again
)

# One row for each transaction that erased words whose bytes may still be in the database's files.
scrubs_owed = Table(
    "scrubs_owed",
    metadata,
    Column("id", Text, primary_key=True),
    Column("at", Double, nullable=False),
)

marks = Table(
    "marks",
    metadata,
    Column("name", Text, primary_key=True),
    Column("at", Double, nullable=False),
    Column("filler", LargeBinary),  # for the health check's trial write
)
