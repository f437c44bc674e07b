"""Add the meter of model calls, the cache of web verdicts and the opt-ins to unasked web checks."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "model_calls",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("purpose", sa.Text, nullable=False),
        sa.Column("meeting", sa.Text),
        sa.Column("cost", sa.Double, nullable=False),
        sa.Column("input_tokens", sa.BigInteger),
        sa.Column("output_tokens", sa.BigInteger),
        sa.Column("searches", sa.Integer),
    )
    op.create_index("model_calls_time", "model_calls", ["at", "cost"])
    op.create_index("model_calls_meeting", "model_calls", ["meeting"])
    op.create_table(
        "web_cache",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("ruling", sa.Text, nullable=False),
    )
    op.create_table(
        "web_opt_ins",
        sa.Column("channel_key", sa.Text, primary_key=True),
        sa.Column("meeting", sa.Text, primary_key=True),
        sa.Column("since", sa.Double, nullable=False),
    )
