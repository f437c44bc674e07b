"""Add the trail's hashes and its checkpoints, and chain what is in the log already."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from adapters.store.database.text import AnyText
from adapters.store.trail import chain

revision = "0004"
down_revision = "0003"

_BATCH = 2000
_SEAL = ("salt", "commitments", "link", "node")


def upgrade() -> None:
    for table, name in (("channels", "tip"), ("words", "salt"), *(("log", name) for name in _SEAL)):
        op.add_column(table, sa.Column(name, sa.LargeBinary))
    op.create_table(
        "checkpoints",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("signed_at", sa.Text, nullable=False),
        sa.Column("channels", sa.Integer, nullable=False),
        sa.Column("entries", sa.BigInteger, nullable=False),
        sa.Column("root", sa.LargeBinary, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("signature", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "checkpoint_heads",
        sa.Column("place", sa.Integer, primary_key=True),
        sa.Column("checkpoint", sa.Integer, primary_key=True),
        sa.Column("channel_key", sa.Text, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("root", sa.LargeBinary, nullable=False),
    )
    op.create_index("checkpoint_heads_checkpoint", "checkpoint_heads", ["checkpoint"])
    db = op.get_bind()
    channels = _table("channels", "id head tip", "key")
    for channel_id, key, head in db.execute(sa.select(channels.c.id, channels.c.key, channels.c.head)).all():
        tip = chain.start(key)
        for first in range(1, head + 1, _BATCH):
            tip = _chain(db, channel_id, range(first, min(first + _BATCH, head + 1)), tip)
        db.execute(sa.update(channels).where(channels.c.id == channel_id).values(tip=tip))


def _chain(db: sa.Connection, channel_id: int, numbers: range, tip: bytes) -> bytes:
    plain = "channel_id seq type at recorded_at standing imported salt commitments link node"
    log = _table("log", plain, "key message_id person_id body")
    words = _table("words", "channel_id seq slot salt", "person_id text")

    def read(table: sa.TableClause) -> list[dict[str, Any]]:
        these = table.c.channel_id == channel_id, table.c.seq.between(numbers[0], numbers[-1])
        return [dict(row) for row in db.execute(sa.select(table).where(*these)).mappings()]

    rows, texts = {row["seq"]: row for row in read(log)}, read(words)
    texts = [text for text in texts if text["seq"] in rows]
    # Forgetting a person used to delete entries, and a chain has no holes.
    holes = {
        seq: {"channel_id": channel_id, "seq": seq, "recorded_at": 0.0, **chain.blank(seq)._asdict()}
        for seq in numbers
        if seq not in rows
    }
    tip = chain.extend(tip, [rows.get(seq) or holes[seq] for seq in numbers], texts)
    if holes:
        db.execute(sa.insert(log), list(holes.values()))
    if rows:
        sealing = sa.update(log).where(log.c.channel_id == channel_id, log.c.seq == sa.bindparam("number"))
        db.execute(sealing, [{"number": seq, **{name: row[name] for name in _SEAL}} for seq, row in rows.items()])
    if texts:
        these = words.c.seq == sa.bindparam("number"), words.c.slot == sa.bindparam("part")
        salts = [{"number": text["seq"], "part": text["slot"], "salt": text["salt"]} for text in texts]
        db.execute(sa.update(words).where(words.c.channel_id == channel_id, *these), salts)
    return tip


def _table(name: str, plain: str, texts: str) -> sa.TableClause:
    """Only the columns that there are at this revision."""
    return sa.table(name, *map(sa.column, plain.split()), *(sa.column(text, AnyText) for text in texts.split()))
