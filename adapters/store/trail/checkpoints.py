"""The checkpoints in the store, and what the next one would hold."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, literal, select
from sqlalchemy.exc import IntegrityError

from adapters.store.database.tables import channels
from adapters.store.database.trail_tables import checkpoint_heads, checkpoints
from adapters.store.database.transactions import Database
from adapters.store.trail import branches, sealed
from core.trail.checkpoint import Checkpoint, Fault, Head

_heads = checkpoint_heads.c
_HEAD = _heads.channel_key, _heads.size, _heads.root
_AT_PLACE = select(_heads.checkpoint, *_HEAD).where(_heads.place == bindparam("place")).order_by(_heads.checkpoint)
_CHANGES = select(_heads.place, *_HEAD).where(_heads.checkpoint == bindparam("number")).order_by(_heads.place)


class Survey(NamedTuple):
    last: Checkpoint | None
    heads: list[Head]  # the last checkpoint's, by place
    moved: dict[int, Head]  # by place
    faults: list[Fault]  # channels that no longer start with what was signed


class Checkpoints:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def survey(self) -> Survey:
        return await self._database.read_apart(_survey)

    async def add(self, checkpoint: Checkpoint, moved: dict[int, Head]) -> bool:
        """False if another process took the number first."""

        def write(db: Connection) -> None:
            db.execute(insert(checkpoints), asdict(checkpoint))
            rows = [{"place": at, "checkpoint": checkpoint.number, **head._asdict()} for at, head in moved.items()]
            if rows:
                db.execute(insert(checkpoint_heads), rows)

        try:
            await self._database.write(write, apart=True)
        except IntegrityError:
            return False
        return True


def last(db: Connection) -> Checkpoint | None:
    row = db.execute(select(checkpoints).order_by(checkpoints.c.number.desc()).limit(1)).mappings().first()
    return None if row is None else Checkpoint(**row)


def history(db: Connection) -> Iterator[tuple[Checkpoint, dict[int, Head]]]:
    """Each checkpoint in order, with the heads that moved."""
    for row in db.execute(select(checkpoints).order_by(checkpoints.c.number)).mappings():
        changes = db.execute(_CHANGES, {"number": row["number"]})
        yield Checkpoint(**row), {place: Head(*head) for place, *head in changes}


def heads_at_place(db: Connection, place: int) -> list[tuple[int, Head]]:
    """One channel's, each with its checkpoint's number."""
    return [(number, Head(*head)) for number, *head in db.execute(_AT_PLACE, {"place": place})]


def heads_of(db: Connection, checkpoint: Checkpoint) -> list[Head]:
    """One look in the index for each place, however long the history is."""
    most = select(func.max(_heads.place)).scalar_subquery()
    places = select(literal(1).label("place")).cte("places", recursive=True)
    places = places.union_all(select(places.c.place + 1).where(places.c.place < most))
    earlier = checkpoint_heads.alias().c
    newest = select(func.max(earlier.checkpoint)).where(
        earlier.place == places.c.place, earlier.checkpoint <= checkpoint.number
    )
    latest = select(places.c.place, newest.scalar_subquery().label("number")).limit(checkpoint.channels).subquery()
    query = select(*_HEAD).join_from(
        latest, checkpoint_heads, (_heads.place == latest.c.place) & (_heads.checkpoint == latest.c.number)
    )
    return [Head(*row) for row in db.execute(query.order_by(latest.c.place))]


@sealed.reading()
def _survey(db: Connection) -> Survey:
    newest = last(db)
    heads = heads_of(db, newest) if newest else []
    unseen = {head.channel_key: (place, head) for place, head in enumerate(heads, 1)}
    survey, places = Survey(newest, heads, {}, []), len(heads)
    query = select(channels.c.id, channels.c.key, channels.c.head).order_by(channels.c.id)
    for channel_id, key, size in db.execute(query).all():
        place, signed = unseen.pop(key, (places + 1, None))
        if size == (signed.size if signed else 0):
            continue
        if root := branches.root_after(db, channel_id, signed, size):
            survey.moved[place] = Head(key, size, root)
            places = max(places, place)
        else:
            survey.faults.append(Fault("is no longer as it was written", key))
    survey.faults.extend(Fault("was removed", key) for key in unseen)
    return survey
