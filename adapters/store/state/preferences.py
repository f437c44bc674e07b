"""What each person has chosen for themselves."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from adapters.store.database.tables import preferences
from adapters.store.database.transactions import Database
from adapters.store.state import roster_changes
from adapters.store.state.modes import Preference
from core.events import Channel


class Member(NamedTuple):
    platform: str
    workspace: str
    person_id: str

    @property
    def key(self) -> str:
        return ":".join(self)

    def belongs_to(self, channel: Channel) -> bool:
        """Whether the channel is in their workspace."""
        return (channel.platform, channel.workspace) == (self.platform, self.workspace)


def save(db: Connection, member: Member, preference: Preference) -> None:
    db.execute(delete(preferences).filter_by(**member._asdict()))
    db.execute(insert(preferences).values(preference=preference, **member._asdict()))
    roster_changes.note(db, roster_changes.PREFERENCES)


class Preferences:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self) -> dict[Member, Preference]:
        """Anyone who is not listed has chosen nothing, which means ON."""
        rows = await self._database.read(lambda db: db.execute(select(preferences)).all())
        return {Member(row.platform, row.workspace, row.person_id): Preference(row.preference) for row in rows}

    async def opted_out(self, channel: Channel) -> set[str]:
        chosen = (await self.all()).items()
        return {
            member.person_id for member, choice in chosen if member.belongs_to(channel) and choice is Preference.OFF
        }

    async def save(self, member: Member, preference: Preference) -> None:
        await self._database.write(lambda db: save(db, member, preference))
