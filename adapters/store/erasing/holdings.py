"""All that the store holds on one person, as plain values."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table, select

from adapters.store.database import tables
from adapters.store.erasing.traces import Trace, traces_of
from adapters.store.log.encoding import FINDING, MESSAGE
from adapters.store.log.entries import ENTRIES, HERE, Log, chunks
from adapters.store.state.preferences import Member
from core.events import Channel

_log = tables.log.c
# Words in these slots are stored as JSON.
_STRUCTURED = ("statements", "ruling", "tool")


def holdings_on(db: Connection, member: Member) -> dict[str, Any]:
    """Of what others wrote it gives only where they named the person, since those words are not theirs."""
    channels = traces_of(db, member)
    return {
        **member._asdict(),
        "preference": _row(db, tables.preferences, member).get("preference", "on"),
        "forgotten_at": _row(db, tables.erasures, member).get("at"),
        "digest": _row(db, tables.digests, member) or None,
        "channels": [_in_channel(db, channel, member.person_id, traces) for channel, traces in channels.items()],
    }


def _row(db: Connection, table: Table, member: Member) -> dict[str, Any]:
    row = db.execute(select(table).filter_by(**member._asdict())).first()
    return {name: value for name, value in row._asdict().items() if name not in Member._fields} if row else {}


def _in_channel(db: Connection, channel: Channel, person_id: str, traces: Sequence[Trace]) -> dict[str, Any]:
    log = Log.for_reading(db, channel)
    theirs = {trace.seq for trace in traces if trace.person_id == person_id}
    said = [trace.message_id for trace in traces if trace.seq in theirs and trace.type == MESSAGE]
    # The type is compared as an expression, so that the planner keeps to the index on message ids.
    revisions = select(_log.seq).filter_by(channel_id=log.channel_id).where((_log.type + "").in_(["edit", "deletion"]))
    theirs.update(seq for ids in chunks(said) for seq in db.scalars(revisions.where(_log.message_id.in_(ids))))
    others = [trace for trace in traces if trace.seq not in theirs]

    own = _entries(log, sorted(theirs))
    quotes = [
        {"finding_id": finding["id"], **item}
        for finding in _entries(log, [trace.seq for trace in others if trace.type == FINDING])
        for item in finding["evidence"]
        if item.get("sender_id") == person_id
    ]
    shared = select(tables.shares.c.id, tables.shares.c.at, tables.shares.c.person_id, tables.shares.c.quoted)
    return {
        "channel": channel.label,
        "channel_key": channel.key,
        "events": [entry for entry in own if entry["type"] != FINDING],
        "findings": [_without_others_quotes(entry, person_id) for entry in own if entry["type"] == FINDING],
        "quoted_in": list({json.dumps(quote): quote for quote in quotes}.values()),
        "named_in": [
            {"type": trace.type, "at": trace.at, "message_id": trace.message_id}
            for trace in others
            if trace.type != FINDING
        ],
        "shares": [
            {"id": row.id, "at": row.at}
            for row in db.execute(shared.filter_by(channel_id=log.channel_id))
            if person_id in (row.person_id, *json.loads(row.quoted))
        ],
    }


def _entries(log: Log, numbers: Sequence[int]) -> list[dict[str, Any]]:
    return [
        _whole(name, body, words)
        for chunk in chunks(numbers)
        for (_, _, name, body), words in log.rows(ENTRIES.where(HERE, _log.seq.in_(chunk)), {})
    ]


def _whole(name: str, body: str, words: Mapping[str, str]) -> dict[str, Any]:
    """An entry as it is stored, with its words put back in their places."""
    entry = {"type": name, **json.loads(body)}
    for slot, text in words.items():
        part, _, position = slot.partition(".")
        if part == "quote":
            entry["evidence"][int(position)]["quote"] = text
        elif part == "option":
            entry["poll"].setdefault("labels", [None] * entry["poll"]["options"])[int(position)] = text
        else:
            entry[slot] = json.loads(text) if slot in _STRUCTURED else text
    return entry


def _without_others_quotes(finding: dict[str, Any], person_id: str) -> dict[str, Any]:
    for item in finding["evidence"]:
        if item.get("sender_id") not in (None, person_id):
            item.pop("quote", None)
    return finding
