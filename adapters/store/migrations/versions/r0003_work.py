"""Add the runs of the operator's checks."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "work_runs",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("held_until", sa.Double, nullable=False),
        sa.Column("run", sa.Text),
    )
