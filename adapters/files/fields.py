"""The names that programs give to the fields of a message."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

# Each field's names, best first, in lower case and without spaces or punctuation.
_NAMES = {
    "sender": "sender sendername author authorname speaker speakername from fromname displayname username user name "
    "nick nickname agent agentname participant person who role source senderid authorid userid agentid",
    "content": "content text message body msg messagetext messagebody messagecontent contents utterance comment said "
    "transcript value parts",
    "id": "id messageid msgid uuid",
    "channel": "channel channelname room roomname channelid conversation conversationid chatid sessionid",
    "thread": "thread threadid threadts",
    "reply_to": "replyto inreplyto replytoid replytomessageid parent parentid",
    "timestamp": "timestamp datetime createdat created createtime sentat sent ts postedat timestampms timestamputc "
    "datetimeutc createddatetime time when starttime start at date",
    "date": "date day",
    "reactions": "reactions",
    "bot": "bot isbot",
    "url": "url permalink link",
}
_RANKS = {field: {name: rank for rank, name in enumerate(names.split())} for field, names in _NAMES.items()}


class Fields(NamedTuple):
    """The key under which a record holds each field."""

    senders: tuple[str, ...]  # an agent log leaves `name` empty where `role` is all that it knows
    accounts: tuple[str | None, ...]  # for each of those, the key of its id: `author_id` beside `author`
    content: str | None
    id: str | None
    channel: str | None
    thread: str | None
    reply_to: str | None
    timestamp: str | None
    date: str | None  # set only where the date stands apart from the time
    reactions: str | None
    bot: str | None
    url: str | None


def plain_name(key: object) -> str:
    return re.sub(r"\([^()]*\)|[\W_]", "", str(key).casefold())


def _keys_for(field: str, keys: Iterable[str]) -> list[str]:
    ranks = _RANKS[field]
    return sorted((key for key in keys if plain_name(key) in ranks), key=lambda key: ranks[plain_name(key)])


@lru_cache(maxsize=1024)
def fields_of(keys: tuple[str, ...]) -> Fields:
    found = {field: next(iter(_keys_for(field, keys)), None) for field in _NAMES if field != "sender"}
    if plain_name(found["timestamp"]) not in ("time", "starttime", "start"):
        found["date"] = None
    senders, plain = tuple(_keys_for("sender", keys)), {plain_name(key): key for key in keys}
    accounts = tuple(
        plain.get(stem + "id") if (stem := plain_name(key).removesuffix("name")) else None for key in senders
    )
    return Fields(senders=senders, accounts=accounts, **found)
