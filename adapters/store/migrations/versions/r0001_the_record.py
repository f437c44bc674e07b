"""Create the log, and what follows from it."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create_channels()
    _create_log()
    _create_findings()
    _create_outbox()
    _create_requests()
    if op.get_bind().dialect.name == "sqlite":
        op.execute("CREATE VIRTUAL TABLE search USING fts5(terms, tokenize='ascii', detail=none, columnsize=0)")


def _required(kind: type[sa.types.TypeEngine], *names: str) -> list[sa.Column]:  # type: ignore[type-arg]
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: type[sa.types.TypeEngine], *names: str) -> list[sa.Column]:  # type: ignore[type-arg]
    return [sa.Column(name, kind) for name in names]


def _channel_id() -> sa.Column[int]:
    return sa.Column("channel_id", sa.Integer, sa.ForeignKey("channels.id"), nullable=False)


def _create_channels() -> None:
    op.create_table(
        "channels",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required(sa.Text, "key", "platform", "workspace", "platform_id", "name"),
        *_required(sa.BigInteger, "head", "cursor"),
        *_required(sa.Boolean, "readable", "invited", "recording"),
        *_optional(sa.Text, "parent_key", "people_mode", "bots_mode"),
        *_optional(sa.Double, "heard_until", "paused_at"),
        sa.UniqueConstraint("key", name="channels_key"),
    )
    op.create_table(
        "preferences",
        *_required(sa.Text, "platform", "workspace", "person_id", "preference"),
        sa.PrimaryKeyConstraint("platform", "workspace", "person_id"),
    )


def _create_log() -> None:
    op.create_table(
        "log",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        _channel_id(),
        *_required(sa.BigInteger, "seq"),
        *_required(sa.Text, "key", "type"),
        *_required(sa.Double, "at", "recorded_at"),
        *_optional(sa.Text, "message_id", "person_id"),
        *_required(sa.Boolean, "standing", "imported"),
        *_required(sa.Text, "body"),
        sa.UniqueConstraint("channel_id", "seq", name="log_seq"),
        sa.UniqueConstraint("channel_id", "key", name="log_key"),
    )
    op.create_index("log_time", "log", ["channel_id", "type", "at", "seq"])
    op.create_index("log_message", "log", ["channel_id", "message_id"])
    op.create_index("log_standing", "log", ["channel_id", "standing", "type"])
    op.create_table(
        "words",
        _channel_id(),
        *_required(sa.BigInteger, "seq"),
        *_optional(sa.Text, "person_id"),
        *_required(sa.Text, "slot", "text"),
        sa.PrimaryKeyConstraint("channel_id", "seq", "slot"),
    )


def _create_findings() -> None:
    op.create_table(
        "findings",
        _channel_id(),
        *_required(sa.Text, "id", "message_id", "sender_id", "kind", "status"),
        *_optional(sa.Text, "verdict"),
        *_required(sa.BigInteger, "seq", "message_seq"),
        *_required(sa.Double, "at"),
        sa.PrimaryKeyConstraint("channel_id", "id"),
    )
    op.create_index("findings_message", "findings", ["channel_id", "message_id"])
    op.create_index("findings_time", "findings", ["channel_id", "at"])
    op.create_table(
        "citations",
        _channel_id(),
        *_required(sa.Text, "finding_id", "message_id"),
        sa.PrimaryKeyConstraint("channel_id", "finding_id", "message_id"),
    )
    op.create_index("citations_message", "citations", ["channel_id", "message_id", "finding_id"])


def _create_outbox() -> None:
    op.create_table(
        "outbox",
        _channel_id(),
        *_required(sa.Text, "subject", "state", "corrections"),
        *_required(sa.Integer, "revision", "failures", "sends"),
        *_optional(sa.Text, "message_id", "thread", "tag", "handle", "shown", "only_for"),
        *_optional(sa.Double, "due_at", "sent_at", "doubted_at"),
        sa.PrimaryKeyConstraint("channel_id", "subject"),
    )
    op.create_index("outbox_due", "outbox", ["due_at"])
    op.create_index("outbox_sent", "outbox", ["channel_id", "sent_at"])


def _create_requests() -> None:
    op.create_table(
        "erasures",
        *_required(sa.Text, "platform", "workspace", "person_id"),
        *_required(sa.Double, "at"),
        *_optional(sa.Double, "finished_at"),
        sa.PrimaryKeyConstraint("platform", "workspace", "person_id"),
    )
    op.create_table(
        "digests",
        *_required(sa.Text, "platform", "workspace", "person_id", "zone"),
        *_optional(sa.Integer, "weekday"),
        *_required(sa.Integer, "minute"),
        *_required(sa.Double, "due_at", "covered_until"),
        sa.PrimaryKeyConstraint("platform", "workspace", "person_id"),
    )
    op.create_table(
        "shares",
        _channel_id(),
        *_required(sa.Text, "id", "person_id", "quoted"),
        *_optional(sa.Text, "thread", "card", "handle"),
        *_required(sa.Double, "at"),
        *_required(sa.Boolean, "tried", "recalled"),
        sa.PrimaryKeyConstraint("id"),
    )
