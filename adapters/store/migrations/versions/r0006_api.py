"""Add agents' tokens, the feed of findings and the webhooks' notices."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "agent_tokens",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("agent", sa.Text, nullable=False),
        sa.Column("channels", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.UniqueConstraint("digest", name="agent_tokens_digest"),
    )
    op.add_column("findings", sa.Column("position", sa.BigInteger))
    op.create_index("findings_position", "findings", ["position"])
    op.create_table(
        "feed_positions",
        sa.Column("holder", sa.Text, primary_key=True),
        sa.Column("position", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "webhook_notices",
        sa.Column("webhook", sa.Text, primary_key=True),
        sa.Column("channel_id", sa.Integer, sa.ForeignKey("channels.id"), primary_key=True),
        sa.Column("finding_id", sa.Text, primary_key=True),
        sa.Column("contradicted", sa.Boolean, nullable=False),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("noted_at", sa.Double, nullable=False),
        sa.Column("due_at", sa.Double),
        sa.Column("taken_until", sa.Double, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
    )
    op.create_index("webhook_notices_due", "webhook_notices", ["webhook", "due_at"])
