"""Keep the record of acts. The tables start empty: each channel's log is read into them when it is next judged."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_OLD = "channel_id = old.channel_id AND seq = old.seq"
# Acts hold words, so they lie among the texts of migration 0010.
_READINGS_IN_PLACE = (
    """CREATE VIEW readings AS SELECT channel_id, seq, (SELECT text FROM word_texts WHERE id = text_id) AS acts
    FROM reading_slots""",
    """CREATE TRIGGER readings_insert INSTEAD OF INSERT ON readings BEGIN
        INSERT INTO word_texts (text) VALUES (new.acts);
        INSERT INTO reading_slots VALUES (new.channel_id, new.seq, last_insert_rowid());
    END""",
    f"""CREATE TRIGGER readings_delete INSTEAD OF DELETE ON readings BEGIN
        UPDATE word_texts SET text = zeroblob(length(CAST(text AS BLOB)))
        WHERE id = (SELECT text_id FROM reading_slots WHERE {_OLD});
        DELETE FROM reading_slots WHERE {_OLD};
    END""",
)
_READINGS_IN_SMALL_TABLES = """
CREATE VIEW readings AS SELECT channel_id, seq, (text_at(text_id)).text AS acts FROM reading_slots;
CREATE FUNCTION add_reading() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO reading_slots VALUES (new.channel_id, new.seq, add_text(new.acts, NULL));
    RETURN new;
END $$;
CREATE TRIGGER readings_insert INSTEAD OF INSERT ON readings FOR EACH ROW EXECUTE FUNCTION add_reading();
CREATE TRIGGER readings_delete AFTER DELETE ON reading_slots FOR EACH ROW EXECUTE FUNCTION drop_text()
"""


def upgrade() -> None:
    for column in (
        sa.Column("reader_version", sa.Integer, nullable=False, server_default="0"),
        sa.Column("reread_upto", sa.BigInteger),
        sa.Column("record_revision", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("horizon_at", sa.Double),
        sa.Column("horizon_seq", sa.BigInteger),
    ):
        op.add_column("channels", column)
    text_id = sa.Column("text_id", sa.BigInteger, nullable=False)
    op.create_table("reading_slots", _channel(), _part("seq"), text_id, sqlite_with_rowid=False)
    for statement in _READINGS_IN_PLACE if op.get_bind().dialect.name == "sqlite" else [_READINGS_IN_SMALL_TABLES]:
        op.execute(statement)
    at = sa.Column("at", sa.Double, primary_key=True)
    op.create_table("filings", _channel(), _part("key"), at, _part("seq"), sqlite_with_rowid=False)
    op.create_table(
        "needs",
        _channel(),
        _part("seq"),
        _part("key"),
        sa.Column("since", sa.Double, nullable=False),
        sa.Column("until_at", sa.Double, nullable=False),
        sa.Column("until_seq", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("needs_key", "needs", ["channel_id", "key", "until_at", "until_seq", "since"])
    op.create_table(
        "people",
        _channel(),
        sa.Column("person_id", sa.Text, primary_key=True),
        sa.Column("names", sa.Text, nullable=False),
    )
    op.create_table("rereads", _channel(), _part("seq"), sqlite_with_rowid=False)
    op.create_table(
        "withheld",
        _channel(),
        sa.Column("message_id", sa.Text, primary_key=True),
        sa.Column("until", sa.Double, nullable=False),
        sa.Column("unread", sa.Text, nullable=False),
    )


def _channel() -> sa.Column[int]:
    return sa.Column("channel_id", sa.Integer, sa.ForeignKey("channels.id"), primary_key=True)


def _part(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, primary_key=True)
