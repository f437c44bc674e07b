"""Erase without rewriting the store, and note which channels are public and when expiry last ran."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_NEW_TEXT = "INSERT INTO word_texts (text, salt) VALUES (new.text, new.salt)"
_BLANK_OLD_TEXT = """
    UPDATE word_texts SET text = zeroblob(length(CAST(text AS BLOB))), salt = nullif(zeroblob(length(salt)), x'')
    WHERE id = (SELECT text_id FROM word_slots WHERE {old})
"""
_OLD = "channel_id = old.channel_id AND seq = old.seq AND slot = old.slot"

# When SQLite deletes or resizes a row it may move its neighbours, and a moved row can leave a copy that secure_delete
# never clears. So rows of word_texts are only appended, or overwritten with as many zeros, and none of them ever moves.
_WORDS_IN_PLACE = (
    "CREATE TABLE word_texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL, salt BLOB)",
    """CREATE TABLE word_slots (
        channel_id INTEGER NOT NULL REFERENCES channels (id), seq BIGINT NOT NULL, slot TEXT NOT NULL,
        person_id TEXT, text_id INTEGER NOT NULL, PRIMARY KEY (channel_id, seq, slot)
    ) WITHOUT ROWID""",
    "INSERT INTO word_texts SELECT rowid, text, salt FROM words ORDER BY rowid",
    "INSERT INTO word_slots SELECT channel_id, seq, slot, person_id, rowid FROM words ORDER BY 1, 2, 3",
    "DROP TABLE words",
    # With a join in place of the subqueries, an outer join to this view would read all of it.
    """CREATE VIEW words AS SELECT channel_id, seq, slot, person_id,
        (SELECT text FROM word_texts WHERE id = text_id) AS text,
        (SELECT salt FROM word_texts WHERE id = text_id) AS salt
    FROM word_slots""",
    f"""CREATE TRIGGER words_insert INSTEAD OF INSERT ON words BEGIN
        {_NEW_TEXT};
        INSERT INTO word_slots VALUES (new.channel_id, new.seq, new.slot, new.person_id, last_insert_rowid());
    END""",
    f"""CREATE TRIGGER words_delete INSTEAD OF DELETE ON words BEGIN
        {_BLANK_OLD_TEXT.format(old=_OLD)};
        DELETE FROM word_slots WHERE {_OLD};
    END""",
    f"""CREATE TRIGGER words_update INSTEAD OF UPDATE ON words BEGIN
        DELETE FROM words WHERE {_OLD};
        INSERT INTO words VALUES (new.channel_id, new.seq, new.slot, new.person_id, new.text, new.salt);
    END""",
)

# In PostgreSQL only rewriting a table removes a dead row's bytes, so texts lie in tables of a few megabytes: one takes
# an id for every 200 bytes, whose upper bits name its table. Partitions would all be planned and locked at each query.
# `texts_to_scrub` lists the tables that may hold dead rows. Statistics are samples, and would keep erased words.
_WORDS_IN_SMALL_TABLES = """
CREATE SEQUENCE text_ids;
CREATE TABLE texts_to_scrub (part bigint, xact xid8 DEFAULT pg_current_xact_id(), PRIMARY KEY (part, xact));
CREATE FUNCTION part_of(id bigint) RETURNS bigint IMMUTABLE RETURN id >> 15;
CREATE FUNCTION add_text(text text, salt bytea, OUT id bigint) LANGUAGE plpgsql AS $$ BEGIN
    id := max(nextval('text_ids')) FROM generate_series(0, octet_length(text) / 200);
    IF to_regclass('texts_' || part_of(id)) IS NULL THEN
        PERFORM pg_advisory_xact_lock(hashtext('OnRecord'), part_of(id)::integer);
        EXECUTE format('CREATE TABLE IF NOT EXISTS texts_%s (id bigint PRIMARY KEY, text text NOT NULL, salt bytea);
            ALTER TABLE texts_%1$s ALTER text SET STATISTICS 0, ALTER salt SET STATISTICS 0', part_of(id));
        INSERT INTO texts_to_scrub VALUES (part_of(id) - 1) ON CONFLICT DO NOTHING;  -- for writes that were rolled back
    END IF;
    EXECUTE 'INSERT INTO texts_' || part_of(id) || ' VALUES ($1, $2, $3)' USING id, text, salt;
END $$;
CREATE FUNCTION text_at(id bigint, OUT text text, OUT salt bytea) STABLE STRICT LANGUAGE plpgsql AS $$ BEGIN
    EXECUTE 'SELECT text, salt FROM texts_' || part_of(id) || ' WHERE id = $1' INTO text, salt USING id;
END $$;
CREATE FUNCTION drop_text() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    EXECUTE 'DELETE FROM texts_' || part_of(old.text_id) || ' WHERE id = $1' USING old.text_id;
    INSERT INTO texts_to_scrub VALUES (part_of(old.text_id)) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
CREATE TABLE word_slots AS SELECT channel_id, seq, slot, person_id, add_text(text, salt) AS text_id FROM words;
ALTER TABLE word_slots ADD PRIMARY KEY (channel_id, seq, slot), ADD FOREIGN KEY (channel_id) REFERENCES channels;
DROP TABLE words;
CREATE VIEW words AS SELECT channel_id, seq, slot, person_id, (text_at(text_id)).* FROM word_slots;
CREATE FUNCTION add_words() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO word_slots VALUES (new.channel_id, new.seq, new.slot, new.person_id, add_text(new.text, new.salt));
    RETURN new;
END $$;
CREATE TRIGGER words_insert INSTEAD OF INSERT ON words FOR EACH ROW EXECUTE FUNCTION add_words();
CREATE TRIGGER words_delete AFTER DELETE ON word_slots FOR EACH ROW EXECUTE FUNCTION drop_text();
ANALYZE word_slots
"""


def upgrade() -> None:
    op.add_column("channels", sa.Column("public", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "marks",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("filler", sa.LargeBinary),
    )
    op.execute("INSERT INTO marks (name, at) SELECT 'clock', max(recorded_at) FROM log HAVING count(*) > 0")
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    for statement in _WORDS_IN_PLACE if is_sqlite else [_WORDS_IN_SMALL_TABLES]:
        op.execute(statement)
    _empty_the_index(is_sqlite)


def _empty_the_index(is_sqlite: bool) -> None:
    """It held words. It is filled with their hashes as the log is read into the record."""
    op.execute("DROP TABLE search" if is_sqlite else "TRUNCATE search")
    if is_sqlite:
        op.execute("CREATE VIRTUAL TABLE search USING fts5(terms, tokenize='ascii', detail=none, columnsize=0)")
