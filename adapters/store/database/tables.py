"""The schema, as the last migration leaves it."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
    true,
)

from adapters.store.database.text import AnyText

metadata = MetaData()

channels = Table(
    "channels",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", AnyText, nullable=False),
    Column("platform", AnyText, nullable=False),
    Column("workspace", AnyText, nullable=False),
    Column("platform_id", AnyText, nullable=False),
    Column("name", AnyText, nullable=False),
    Column("head", BigInteger, nullable=False, default=0),  # the number of the log's last entry
    Column("cursor", BigInteger, nullable=False, default=0),  # every event up to this number is judged
    Column("heard_until", Double),
    Column("parent_key", AnyText),
    Column("readable", Boolean, nullable=False, default=False),
    Column("invited", Boolean, nullable=False, default=False),
    Column("people_mode", Text),
    Column("bots_mode", Text),
    Column("recording", Boolean, nullable=False, default=False),
    Column("paused_at", Double),
    Column("tip", LargeBinary),  # where the trail goes on from
    Column("public", Boolean, nullable=False, server_default=false()),  # as its platform last said
    Column("reader_version", Integer, nullable=False, server_default="0"),  # of the readers that made its record
    Column("reread_upto", BigInteger),  # how far the log has been read again, until that reaches the cursor
    Column("record_revision", BigInteger, nullable=False, server_default="0"),  # rises with each change to the record
    Column("horizon_at", Double),  # with the next, the record's horizon
    Column("horizon_seq", BigInteger),
    UniqueConstraint("key", name="channels_key"),
)

# Append-only: events, and each revision of each finding. What people wrote is in `words`.
log = Table(
    "log",
    metadata,
    # SQLite numbers rows by itself only for a key that is spelt INTEGER.
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("channel_id", ForeignKey("channels.id"), nullable=False),
    Column("seq", BigInteger, nullable=False),
    Column("key", AnyText, nullable=False),
    Column("type", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("recorded_at", Double, nullable=False),
    Column("message_id", AnyText),
    Column("person_id", AnyText),
    Column("standing", Boolean, nullable=False),
    Column("imported", Boolean, nullable=False),
    Column("body", AnyText, nullable=False),
    Column("salt", LargeBinary),
    Column("commitments", LargeBinary),
    Column("link", LargeBinary),
    Column("node", LargeBinary),
    UniqueConstraint("channel_id", "seq", name="log_seq"),
    UniqueConstraint("channel_id", "key", name="log_key"),
    Index("log_time", "channel_id", "type", "at", "seq"),
    Index("log_message", "channel_id", "message_id"),
)
# Few entries stand, and each index that takes an entry costs its commit a page.
Index(
    "log_standing", log.c.channel_id, log.c.type, sqlite_where=log.c.standing == true(), postgresql_where=log.c.standing
)

# This is a view, laid out so that erasing a text rewrites little else: see migration 0010.
words = Table(
    "words",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    Column("slot", Text, primary_key=True),  # which part of the log's entry this is
    Column("person_id", AnyText),  # whose words they are
    Column("text", AnyText, nullable=False),
    Column("salt", LargeBinary),
)

# Each finding's last revision.
findings = Table(
    "findings",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("id", AnyText, primary_key=True),
    Column("seq", BigInteger, nullable=False),
    Column("message_id", AnyText, nullable=False),
    Column("message_seq", BigInteger, nullable=False),
    Column("at", Double, nullable=False),
    Column("sender_id", AnyText, nullable=False),
    Column("kind", AnyText, nullable=False),
    Column("status", Text, nullable=False),
    Column("verdict", Text),
    Index("findings_message", "channel_id", "message_id"),
    Index("findings_time", "channel_id", "at"),
)

# Every message that any revision of a finding has cited.
citations = Table(
    "citations",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("finding_id", AnyText, primary_key=True),
    Column("message_id", AnyText, primary_key=True),
    Index("citations_message", "channel_id", "message_id", "finding_id"),
)

# It holds no text: what a reply should say is worked out from the findings whenever it is due.
outbox = Table(
    "outbox",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("subject", AnyText, primary_key=True),
    Column("message_id", AnyText),
    Column("thread", AnyText),
    Column("revision", Integer, nullable=False, default=0),
    Column("due_at", Double),
    Column("failures", Integer, nullable=False, default=0),
    Column("state", Text, nullable=False, default="unsent"),
    Column("tag", Text),
    Column("handle", AnyText),
    Column("shown", Text),
    Column("corrections", Text, nullable=False, default=""),
    Column("only_for", AnyText),
    Column("sends", Integer, nullable=False, default=0),
    Column("sent_at", Double),
    Column("doubted_at", Double),
    Index("outbox_due", "due_at"),
    Index("outbox_sent", "channel_id", "sent_at"),
)

preferences = Table(
    "preferences",
    metadata,
    Column("platform", AnyText, primary_key=True),
    Column("workspace", AnyText, primary_key=True),
    Column("person_id", AnyText, primary_key=True),
    Column("preference", Text, nullable=False),
)

# One row for each call to a model. Until it is settled, `cost` is the estimate that was set aside.
model_calls = Table(
    "model_calls",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("model", AnyText, nullable=False),
    Column("purpose", Text, nullable=False),
    Column("meeting", AnyText),
    Column("cost", Double, nullable=False),
    Column("input_tokens", BigInteger),
    Column("output_tokens", BigInteger),
    Column("searches", Integer),
    Index("model_calls_time", "at", "cost"),
    Index("model_calls_meeting", "meeting"),
)

# Rulings from the web, by a hash of the claim.
web_cache = Table(
    "web_cache",
    metadata,
    Column("key", Text, primary_key=True),
    Column("at", Double, nullable=False),
    Column("ruling", AnyText, nullable=False),
)

# Where claims about the world are checked unasked: a channel or, where `meeting` is not empty, one meeting in it.
web_opt_ins = Table(
    "web_opt_ins",
    metadata,
    Column("channel_key", AnyText, primary_key=True),
    Column("meeting", AnyText, primary_key=True),
    Column("since", Double, nullable=False),
)

# Those who asked to be forgotten: nothing that they did up to `at` is taken in again.
erasures = Table(
    "erasures",
    metadata,
    Column("platform", AnyText, primary_key=True),
    Column("workspace", AnyText, primary_key=True),
    Column("person_id", AnyText, primary_key=True),
    Column("at", Double, nullable=False),
    Column("finished_at", Double),
)

digests = Table(
    "digests",
    metadata,
    Column("platform", AnyText, primary_key=True),
    Column("workspace", AnyText, primary_key=True),
    Column("person_id", AnyText, primary_key=True),
    Column("weekday", Integer),
    Column("minute", Integer, nullable=False),
    Column("zone", Text, nullable=False),
    Column("due_at", Double, nullable=False),
    Column("covered_until", Double, nullable=False),
)

shares = Table(
    "shares",
    metadata,
    Column("id", Text, primary_key=True),
    Column("channel_id", ForeignKey("channels.id"), nullable=False),
    Column("thread", AnyText),
    Column("person_id", AnyText, nullable=False),
    Column("at", Double, nullable=False),
    Column("card", AnyText),  # the one place beside `words` that holds what people wrote
    Column("quoted", AnyText, nullable=False),  # those people's ids and their messages' keys, as JSON
    Column("tried", Boolean, nullable=False, default=False),
    Column("handle", AnyText),
    Column("recalled", Boolean, nullable=False, default=False),
)
