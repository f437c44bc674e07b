"""Hold what follows from the log to the log: the findings as they stand, their citations, and who wrote an edit."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, Integer, Text, and_, bindparam, cast, select

from adapters.store.database import tables
from adapters.store.database.tables import citations, findings, words
from adapters.store.database.text import AnyText
from adapters.store.log.encoding import FINDING
from adapters.store.trail import chain
from adapters.store.trail.sealed import Sealed, UnreadableError, reading
from core.trail.seals import EDIT

_COPIED = ("message_id", "at", "sender_id", "kind", "status", "verdict")

_log, _message = tables.log.c, tables.log.alias().c
_CHANNEL, _IDS = bindparam("channel", type_=Integer), bindparam("ids", expanding=True, type_=AnyText)
_STANDING = select(findings).where(findings.c.channel_id == _CHANNEL, findings.c.id.in_(_IDS))
_CITED = select(citations.c.finding_id, citations.c.message_id).where(
    citations.c.channel_id == _CHANNEL, citations.c.finding_id.in_(_IDS)
)
_REVISION = and_(
    _log.channel_id == findings.c.channel_id,
    _log.seq == findings.c.seq,
    _log.key == f"{FINDING}:" + findings.c.id + ":" + cast(findings.c.seq, Text),
)
_UNLOGGED = select(findings.c.id).where(findings.c.channel_id == _CHANNEL, ~select(_log.seq).where(_REVISION).exists())
_ITS_MESSAGE = select(_log.seq).where(
    _log.channel_id == findings.c.channel_id,
    _log.seq == findings.c.message_seq,
    (_log.key == "message:" + findings.c.message_id) | (_log.type == chain.ERASED),
)
_MISPLACED = select(findings.c.seq).where(findings.c.channel_id == _CHANNEL, ~_ITS_MESSAGE.exists())
_STRAY = select(words.c.seq).where(words.c.channel_id == _CHANNEL, words.c.seq > bindparam("head"))
_AUTHOR = select(_message.person_id).where(
    _message.channel_id == _log.channel_id, _message.key == "message:" + _log.message_id
)
_CREDITED = select(words.c.person_id).where(
    words.c.channel_id == _log.channel_id, words.c.seq == _log.seq, words.c.slot == "text"
)
_MISCREDITED = select(_log.seq).where(
    _log.channel_id == _CHANNEL, _log.type == EDIT, _CREDITED.scalar_subquery() != _AUTHOR.scalar_subquery()
)


class Astray(NamedTuple):
    seq: int | None
    problem: str


def misstated(db: Connection, channel_id: int, page: Sequence[Sealed]) -> Astray | None:
    """The first of these revisions that the findings belie."""
    revisions = {entry.seq: json.loads(entry.content.body) for entry in page if entry.content.type == FINDING}
    if not revisions:
        return None
    values = {"channel": channel_id, "ids": list({fields["id"] for fields in revisions.values()})}
    try:
        with reading():
            rows = {row["id"]: row for row in db.execute(_STANDING, values).mappings()}
            cited = {(finding_id, message_id) for finding_id, message_id in db.execute(_CITED, values)}
    except UnreadableError:
        return Astray(None, "has a finding that was altered, and cannot be read")
    for seq, fields in revisions.items():
        row, which = rows.get(fields["id"]), f"is finding {fields['id']}"
        if row is None:
            return Astray(seq, f"{which}, which was removed from the table of findings")
        if not isinstance(row["seq"], int) or row["seq"] < seq:
            return Astray(seq, f"{which}, which was put back to an earlier revision")
        if row["seq"] > seq:
            continue
        for name in _COPIED:
            if row[name] != fields.get(name):
                return Astray(seq, f"{which}, whose {name} was altered in the table of findings")
        if any((fields["id"], item["message_id"]) not in cited for item in fields["evidence"] if "message_id" in item):
            return Astray(seq, f"{which}, which had a citation removed")
    return None


def unfounded(db: Connection, channel_id: int, head: int) -> Astray | None:
    """Something for which the log has no entry."""
    here = {"channel": channel_id}
    if (finding_id := db.scalar(_UNLOGGED, here)) is not None:
        return Astray(None, f"has a finding, {finding_id}, that is not in its log")
    if seq := db.scalar(_MISPLACED, here):
        return Astray(seq, "is a finding whose message_seq was altered in the table of findings")
    if db.scalar(_STRAY, {**here, "head": head}) is not None:
        return Astray(None, "has words that belong to no entry")
    if seq := db.scalar(_MISCREDITED, here):
        return Astray(seq, "had its words credited to someone else")
    return None
