"""Who gets a digest, and when the next is due."""

from dataclasses import asdict, dataclass, fields

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from adapters.store.database.tables import digests
from adapters.store.database.transactions import Database
from adapters.store.state.preferences import Member


@dataclass(frozen=True, slots=True, kw_only=True)
class Schedule:
    weekday: int | None  # Monday is 0; None for every day
    minute: int  # of the local day
    zone: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Subscription:
    member: Member
    schedule: Schedule
    due_at: float
    covered_until: float  # where the next digest takes up


class Digests:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, member: Member) -> Subscription | None:
        return next(iter(await self._where(*_is(member))), None)

    async def due(self, now: float) -> list[Subscription]:
        return await self._where(digests.c.due_at <= now)

    async def save(self, subscription: Subscription) -> None:
        def write(db: Connection) -> None:
            db.execute(delete(digests).where(*_is(subscription.member)))
            db.execute(insert(digests).values(_columns(subscription)))

        await self._database.write(write)

    async def move_on(self, was: Subscription, now: Subscription) -> bool:
        """False if it was changed or cancelled meanwhile."""
        change = update(digests).filter_by(**_columns(was)).values(_columns(now))
        return await self._database.write(lambda db: db.execute(change).rowcount > 0)

    async def cancel(self, member: Member) -> None:
        await self._database.write(lambda db: db.execute(delete(digests).where(*_is(member))))

    async def _where(self, *conditions: ColumnElement[bool]) -> list[Subscription]:
        query = select(digests).where(*conditions).order_by(digests.c.due_at)
        return [
            Subscription(
                member=Member(row.platform, row.workspace, row.person_id),
                schedule=Schedule(**{field.name: getattr(row, field.name) for field in fields(Schedule)}),
                due_at=row.due_at,
                covered_until=row.covered_until,
            )
            for row in await self._database.read(lambda db: db.execute(query).all())
        ]


def _is(member: Member) -> list[ColumnElement[bool]]:
    return [digests.c[name] == value for name, value in member._asdict().items()]


def _columns(subscription: Subscription) -> dict[str, object]:
    times = {"due_at": subscription.due_at, "covered_until": subscription.covered_until}
    return {**subscription.member._asdict(), **asdict(subscription.schedule), **times}
