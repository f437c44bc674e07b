"""Add the tables through which processes that share a store keep in step."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "roster_changes",
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
    )
    op.create_index("roster_changes_revision", "roster_changes", ["revision"])
    op.create_table(
        "recordings",
        sa.Column("channel_key", sa.Text, primary_key=True),
        sa.Column("message_id", sa.Text, primary_key=True),
        sa.Column("person_id", sa.Text, nullable=False),
        sa.Column("noted_at", sa.Double, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("clip", sa.Text, nullable=False),
    )
