"""What is kept for checks on the web: recent verdicts, and where checks are made unasked."""

import json
import time

from sqlalchemy import Connection, delete, insert, select

from adapters.store.database.tables import web_cache, web_opt_ins
from adapters.store.database.transactions import Database
from adapters.store.log.remarks import decode_ruling, encode_ruling
from core.events import Channel
from core.findings import Ruling

WHOLE_CHANNEL = ""


class WebCache:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, key: str, *, lifetime: float) -> Ruling | None:
        query = select(web_cache.c.ruling).where(web_cache.c.key == key, web_cache.c.at > time.time() - lifetime)
        stored = await self._database.read(lambda db: db.scalar(query))
        return decode_ruling(json.loads(stored)) if stored else None

    async def put(self, key: str, ruling: Ruling, *, lifetime: float) -> None:
        def write(db: Connection) -> None:
            now = time.time()
            db.execute(delete(web_cache).where((web_cache.c.key == key) | (web_cache.c.at <= now - lifetime)))
            db.execute(insert(web_cache).values(key=key, at=now, ruling=json.dumps(encode_ruling(ruling))))

        await self._database.write(write)


class WebOptIns:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, channel: Channel) -> dict[str, float]:
        """Since when each meeting there, or WHOLE_CHANNEL, has been opted in."""
        query = select(web_opt_ins.c.meeting, web_opt_ins.c.since).filter_by(channel_key=channel.key)
        return dict(await self._database.read(lambda db: db.execute(query).all()))

    async def add(self, channel: Channel, meeting: str = WHOLE_CHANNEL) -> None:
        def write(db: Connection) -> None:
            scope = {"channel_key": channel.key, "meeting": meeting}
            if not db.scalar(select(web_opt_ins.c.since).filter_by(**scope)):
                db.execute(insert(web_opt_ins).values(since=time.time(), **scope))

        await self._database.write(write)

    async def clear(self, channel: Channel) -> None:
        await self._database.write(lambda db: db.execute(delete(web_opt_ins).filter_by(channel_key=channel.key)))
