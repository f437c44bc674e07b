"""Number each change of a channel's state or a person's preference, so that other processes can follow cheaply."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, text

from adapters.store.database.worker_tables import roster_changes

PREFERENCES = "preferences"
_LATEST = "latest"

# This row's lock makes the revisions commit in order.
_COUNT = text(
    f"INSERT INTO roster_changes (subject, revision) VALUES ('{_LATEST}', 1)"
    " ON CONFLICT (subject) DO UPDATE SET revision = roster_changes.revision + 1 RETURNING revision"
)
_SINCE = select(roster_changes).where(roster_changes.c.revision > bindparam("seen"))


class Changes(NamedTuple):
    revision: int
    channel_keys: list[str]
    preferences: bool


def note(db: Connection, subject: str) -> None:
    """`subject` is a channel's key, or PREFERENCES."""
    revision = db.scalar(_COUNT)
    db.execute(delete(roster_changes).filter_by(subject=subject))
    db.execute(insert(roster_changes).values(subject=subject, revision=revision))


def since(db: Connection, seen: int) -> Changes:
    changed: dict[str, int] = dict(db.execute(_SINCE, {"seen": seen}).all())
    revision, preferences = changed.pop(_LATEST, seen), changed.pop(PREFERENCES, None)
    return Changes(revision, list(changed), preferences is not None)
