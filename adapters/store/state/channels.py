"""The channels on record: what was chosen for each, and how far each was heard."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, or_, select, update

from adapters.store.database.tables import channels
from adapters.store.database.text import AnyText
from adapters.store.database.transactions import Database
from adapters.store.log.browsing import Keys, within
from adapters.store.log.entries import Log, chunks
from adapters.store.state import outbox, roster_changes
from adapters.store.state.modes import Mode
from core.events import Channel, Event
from core.report import is_called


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


class Freshness(NamedTuple):
    recording: bool
    heard_until: float | None  # None where it was only imported
    behind: bool  # some events are not judged yet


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

    async def with_events(self, keys: Keys = None, *, called: str | None = None) -> list[Channel]:
        columns = channels.c.platform, channels.c.workspace, channels.c.platform_id, channels.c.name
        query = select(*columns).where(channels.c.head > 0, *([] if keys is None else [channels.c.key.in_(keys)]))
        # This only spares loading thousands of channels. SQLite can lower only ASCII letters.
        if called and called.isascii():
            wanted = called.lstrip("#").lower()
            labels = func.ltrim(channels.c.name, "#"), func.ltrim(channels.c.platform_id, "#")
            query = query.where(or_(*(func.lower(label, type_=AnyText) == wanted for label in labels)))
        query = query.order_by(channels.c.id)
        found = await self._database.read(lambda db: [_channel(row) for row in db.execute(query)])
        return [each for each in found if called is None or is_called(each, called)]

    async def is_among(self, key: str, keys: Keys) -> bool:
        query = select(channels.c.id).where(channels.c.key == key, *within(channels.c.id, keys))
        return await self._database.read(lambda db: db.scalar(query)) is not None

    async def freshness(self, keys: Collection[str]) -> dict[str, Freshness]:
        columns = channels.c.key, channels.c.recording, channels.c.heard_until, channels.c.cursor < channels.c.head
        query = select(*columns).where(channels.c.key.in_(keys))
        return await self._database.read(lambda db: {key: Freshness(*rest) for key, *rest in db.execute(query)})

    async def changes_since(self, revision: int) -> roster_changes.Changes:
        return await self._database.read(lambda db: roster_changes.since(db, revision))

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
        channel=_channel(row),
        parent_key=row.parent_key,
        readable=row.readable,
        invited=row.invited,
        people_mode=row.people_mode and Mode(row.people_mode),
        bots_mode=row.bots_mode and Mode(row.bots_mode),
        recording=row.recording,
        paused_at=row.paused_at,
    )


def _channel(row: Any) -> Channel:
    return Channel(platform=row.platform, workspace=row.workspace, id=row.platform_id, name=row.name)
