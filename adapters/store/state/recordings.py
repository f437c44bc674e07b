"""The voice messages that wait to be transcribed. Their sound stays with the platform."""

import json
import time

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from adapters.store.database.transactions import Database
from adapters.store.database.worker_tables import recordings
from adapters.store.log.encoding import MESSAGE, decode_event, encode_event
from core.events import Channel, Message
from core.speech import VoiceMessage

_HERE = recordings.c.channel_key == bindparam("key")
_OLDEST = select(recordings).where(_HERE).order_by(recordings.c.noted_at).limit(1)


class Recordings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, channel: Channel, clip: VoiceMessage, *, most: int) -> bool:
        """False if `most` are waiting in the channel already. A repeat changes nothing."""
        place = {"channel_key": channel.key, "message_id": clip.id}

        def write(db: Connection) -> bool:
            if db.scalar(select(recordings.c.noted_at).filter_by(**place)):
                return True
            if (db.scalar(select(func.count()).where(_HERE), {"key": channel.key}) or 0) >= most:
                return False
            row = {**place, "person_id": clip.sender.id, "noted_at": time.time(), "clip": _encoded(clip)}
            db.execute(insert(recordings).values(row))
            return True

        return await self._database.write(write)

    async def attempt(self, channel: Channel) -> tuple[VoiceMessage, int] | None:
        """The one that has waited longest, and how often it has been asked for, this time included."""

        def write(db: Connection) -> tuple[VoiceMessage, int] | None:
            if (row := db.execute(_OLDEST, {"key": channel.key}).first()) is None:
                return None
            this = update(recordings).filter_by(channel_key=channel.key, message_id=row.message_id)
            db.execute(this.values(tries=row.tries + 1))
            return _decoded(row.clip), row.tries + 1

        return await self._database.write(write)

    async def drop(self, channel: Channel, clip: VoiceMessage) -> None:
        gone = delete(recordings).filter_by(channel_key=channel.key, message_id=clip.id)
        await self._database.write(lambda db: db.execute(gone))

    async def reach_back_to(self, channel: Channel, moment: float) -> bool:
        oldest = await self._database.look_up(lambda db: db.execute(_OLDEST, {"key": channel.key}).first())
        return oldest is not None and oldest.noted_at <= moment


def _encoded(clip: VoiceMessage) -> str:
    _, body, words = encode_event(clip.plain())
    texts = {each.slot: each.text for each in words}
    return json.dumps({"body": body, "words": texts, "source": clip.source, "size": clip.size})


def _decoded(text: str) -> VoiceMessage:
    fields = json.loads(text)
    message = decode_event(MESSAGE, fields["body"], fields["words"])
    assert isinstance(message, Message)
    return VoiceMessage.of(message, source=fields["source"], size=fields["size"])
