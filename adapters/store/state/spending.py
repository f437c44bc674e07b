"""The account of model calls. Every process that shares the store shares the budgets."""

import time

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from adapters.store.database.tables import model_calls
from adapters.store.database.transactions import Database
from core.text.periods import DAY
from core.witnesses.spending import Budget, Call, Spending, Usage

_calls = model_calls.c


class SqlAccount:
    """Implements `core.witnesses.spending.Account`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def reserve(self, call: Call, estimate: float, budget: Budget) -> int:
        def write(db: Connection) -> int:
            now = time.time()
            in_meeting = _spent(db, _calls.meeting == call.meeting) if call.meeting else None
            budget.admit(estimate, day=_spent(db, _calls.at > now - DAY), meeting=in_meeting)
            row = {"at": now, "model": call.model, "purpose": call.purpose, "meeting": call.meeting, "cost": estimate}
            ticket: int = db.execute(insert(model_calls).values(row).returning(_calls.id)).scalar_one()
            return ticket

        return await self._database.write(write)

    async def settle(self, ticket: int, usage: Usage, cost: float) -> None:
        prompt = usage.input_tokens + usage.cache_write_tokens + usage.cache_read_tokens
        used = {"input_tokens": prompt, "output_tokens": usage.output_tokens, "searches": usage.searches}
        change = update(model_calls).where(_calls.id == ticket).values(cost=cost, **used)
        await self._database.write(lambda db: db.execute(change))

    async def spending(self) -> Spending:
        def read(db: Connection) -> Spending:
            now = time.time()
            calls, searches = db.execute(select(func.count(), func.sum(_calls.searches)).select_from(model_calls)).one()
            meetings = select(_calls.meeting, func.sum(_calls.cost)).where(_calls.meeting.is_not(None))
            return Spending(
                total=_spent(db),
                last_30_days=_spent(db, _calls.at > now - 30 * DAY),
                last_24_hours=_spent(db, _calls.at > now - DAY),
                calls=calls,
                searches=searches or 0,
                by_meeting=dict(db.execute(meetings.group_by(_calls.meeting).order_by(func.min(_calls.at))).all()),
            )

        return await self._database.read(read)


def _spent(db: Connection, *conditions: ColumnElement[bool]) -> float:
    return float(db.scalar(select(func.sum(_calls.cost)).where(*conditions)) or 0)
