"""The channels on record: what was chosen for each, and how far each was heard."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select, update

from adapters.store.database.tables import channels
from adapters.store.database.transactions import Database
from adapters.store.log.entries import Log, chunks
from adapters.store.state import outbox, roster_changes
from adapters.store.state.modes import Mode
from core.events import Channel, Event


@dataclass(frozen=True, slots=True, kw_only=True)
class ChannelState:
    channel: Channel
    parent_key: str | None = None
    readable: bool = False  # never true of a channel that was only imported
    invited: bool = False  # so it follows the default modes, where none was chosen
    people_mode: Mode | None = None
    bots_mode: Mode | None = None
    recording: bool = False
    paused_at: float | None = None  # when recording last stopped


class Channels:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self) -> list[ChannelState]:
        """In the order in which they became known."""
        query = select(channels).order_by(channels.c.id)
        return await self._database.read(lambda db: [_state(row) for row in db.execute(query)])

    async def with_keys(self, keys: Collection[str]) -> list[ChannelState]:
        queries = [select(channels).where(channels.c.key.in_(chunk)) for chunk in chunks(keys)]
        return await self._database.read(lambda db: [_state(row) for query in queries for row in db.execute(query)])

    async def with_events(self) -> list[Channel]:
        query = select(channels).where(channels.c.head > 0).order_by(channels.c.id)
        return await self._database.read(lambda db: [_state(row).channel for row in db.execute(query)])

    async def behind(self) -> list[str]:
        """The keys of those with events that are not judged yet."""
        query = select(channels.c.key).where(channels.c.cursor < channels.c.head)
        return await self._database.read(lambda db: list(db.scalars(query)))

    async def save(
        self, state: ChannelState, events: Sequence[Event] = (), *, heard_until: float | None = None
    ) -> None:
        """Commit a change with the events that it causes. A channel that records for the first time is announced."""
        values: dict[str, object] = {
            "name": state.channel.name,
            "parent_key": state.parent_key,
            "readable": state.readable,
            "invited": state.invited,
            "people_mode": state.people_mode,
            "bots_mode": state.bots_mode,
            "recording": state.recording,
            "paused_at": state.paused_at,
        }
        if heard_until is not None:
            values["heard_until"] = heard_until

        def write(db: Connection) -> None:
            log = Log.for_writing(db, state.channel)
            db.execute(update(channels).where(channels.c.id == log.channel_id).values(values))
            log.append(events)
            if state.recording:
                outbox.announce(log)
            roster_changes.note(db, state.channel.key)

        await self._database.write(write)

    async def public_keys(self) -> set[str]:
        return await self._database.read(lambda db: set(db.scalars(select(channels.c.key).where(channels.c.public))))

    async def set_public(self, keys: Collection[str], *, public: bool) -> None:
        changes = [update(channels).where(channels.c.key.in_(chunk)).values(public=public) for chunk in chunks(keys)]
        await self._database.write(lambda db: list(map(db.execute, changes)))

    async def heard_until(self, channel: Channel) -> float | None:
        """None until its history has been read."""
        query = select(channels.c.heard_until).where(channels.c.key == channel.key)
        until: float | None = await self._database.look_up(lambda db: db.scalar(query))
        return until

    async def note_heard(self, keys: Collection[str], until: float) -> None:
        def write(db: Connection) -> None:
            # In the order in which every group of writes locks them.
            wanted = set(keys)
            ids = sorted(number for number, key in db.execute(select(channels.c.id, channels.c.key)) if key in wanted)
            for chunk in chunks(ids):
                these = select(channels.c.id).where(channels.c.id.in_(chunk)).order_by(channels.c.id)
                locked = channels.c.id.in_(these.with_for_update(key_share=True))
                db.execute(update(channels).where(locked).values(heard_until=until))

        if keys:
            await self._database.write(write)


def _state(row: Row[Any]) -> ChannelState:
    return ChannelState(
        channel=Channel(platform=row.platform, workspace=row.workspace, id=row.platform_id, name=row.name),
        parent_key=row.parent_key,
        readable=row.readable,
        invited=row.invited,
        people_mode=row.people_mode and Mode(row.people_mode),
        bots_mode=row.bots_mode and Mode(row.bots_mode),
        recording=row.recording,
        paused_at=row.paused_at,
    )
