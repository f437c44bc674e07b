"""The settings that were changed in the dashboard."""

import json
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, delete, insert, select

from adapters.store.database.dashboard_tables import setting_changes
from adapters.store.database.transactions import Database


class SettingChanges:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self) -> dict[str, object]:
        rows = await self._database.read(lambda db: db.execute(select(setting_changes)).all())
        return {name: json.loads(value) for name, value in rows}

    async def save(self, changes: Mapping[str, object], *, undone: Collection[str] = ()) -> None:
        rows = [{"name": name, "value": json.dumps(value)} for name, value in changes.items()]

        def write(db: Connection) -> None:
            db.execute(delete(setting_changes).where(setting_changes.c.name.in_([*changes, *undone])))
            if rows:
                db.execute(insert(setting_changes), rows)

        await self._database.write(write)
