"""Named points in time that outlast a restart."""

from sqlalchemy import Connection, delete, select, update

from adapters.store.database.privacy_tables import marks
from adapters.store.database.statements import insert_new

SESSION = "session "  # begins the name of each signed-in browser's mark, whose time is when it ends


def get(db: Connection, name: str) -> float | None:
    at: float | None = db.scalar(select(marks.c.at).filter_by(name=name))
    return at


def put(db: Connection, name: str, at: float, *, replace: bool = True) -> None:
    db.execute(insert_new(db, marks).values(name=name, at=at))
    if replace:
        db.execute(update(marks).filter_by(name=name).values(at=at))


def drop(db: Connection, prefix: str, *, until: float) -> None:
    """Those whose names begin with `prefix`, and whose time is not after `until`."""
    db.execute(delete(marks).where(marks.c.name.startswith(prefix, autoescape=True), marks.c.at <= until))
