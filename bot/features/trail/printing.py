"""What the trail's commands print."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from adapters.reports import check_report
from adapters.reports.json_report import SCHEMA, finding_json, timestamp
from adapters.reports.wording import aligned, clean
from adapters.store.log.encoding import FINDING
from adapters.store.trail.chain import RECEIPT
from adapters.store.trail.reading import Listed
from adapters.store.trail.verification import Verification
from bot.features.trail.verifying import Proved
from core.chat.lines import counted
from core.trail.checkpoint import Checkpoint

_MOST_FAULTS = 10


def entries(count: int) -> str:
    return counted(count, "entry", "entries")


def extent(result: Verification) -> str:
    return f"{entries(result.entries)} in {counted(result.channels, 'channel')}"


def entry_json(entry: Listed) -> dict[str, Any]:
    return {
        "channel": entry.channel_name or entry.channel_key,
        "channel_key": entry.channel_key,
        "entry": entry.seq,
        "recorded_at": timestamp(entry.recorded_at) if isinstance(entry.recorded_at, float) else None,
        "type": entry.type,
        "about": _about(entry),
        "hash": entry.link.hex() if isinstance(entry.link, bytes) else None,
    }


def log_lines(listed: Sequence[Listed]) -> Iterator[str]:
    rows: list[tuple[str, ...]] = [("RECORDED (UTC)", "CHANNEL", "ENTRY", "HASH", "TYPE", "ABOUT")]
    for entry in map(entry_json, listed):
        when, short_hash = (entry["recorded_at"] or "-")[:19].replace("T", " "), (entry["hash"] or "-")[:12]
        cells = map(clean, (entry["channel"], entry["entry"], short_hash, entry["type"], entry["about"]))
        rows.append((when, *cells))
    return aligned(rows)


def checkpoint_summary(checkpoint: Checkpoint) -> str:
    covered = f"{entries(checkpoint.entries)} in {counted(checkpoint.channels, 'channel')}"
    return f"Checkpoint {checkpoint.number}, signed at {checkpoint.signed_at}, covers {covered}."


def verification_json(result: Verification) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "intact": not result.faults,
        "channels": result.channels,
        "entries": result.entries,
        "erased": result.erased,
        "checkpoint": result.last.number if result.last else None,
        "unsigned": _unsigned(result),
        "faults": [
            {"channel_key": each.channel_key, "entry": each.entry, "problem": str(each)} for each in result.faults
        ],
    }


def verification_lines(result: Verification, kept: int) -> Iterator[str]:
    if result.faults:
        yield f"BROKEN: {clean(result.faults[0])}."
        yield from (f"Also: {clean(fault)}." for fault in result.faults[1:_MOST_FAULTS])
        if len(result.faults) > _MOST_FAULTS:
            yield f"… and {len(result.faults) - _MOST_FAULTS:,} more; add --format json"
        return
    yield f"INTACT: {extent(result)}."
    if result.erased:
        yield f"Logged erasures account for what is gone from {entries(result.erased)}."
    if result.last:
        yield checkpoint_summary(result.last)
    if kept:
        yield f"The trail goes on from {counted(kept, 'checkpoint')} that you kept."
    if unsigned := _unsigned(result):
        yield f"Not signed yet: {entries(unsigned)}. See `onrecord trail checkpoint`."


def proved_json(proved: Proved) -> dict[str, Any]:
    finding, proof = proved
    return {
        "finding": finding_json(finding) | {"withdrawal": finding.withdrawal},
        "channel_key": proof.head.channel_key,
        "entry": proof.entry.seq,
        "erased": sorted(proof.entry.erased),
        "checkpoint": proof.checkpoint.number,
        "proved_at": proof.proved_at,
    }


def proved_lines(proved: Proved) -> Iterator[str]:
    finding, proof = proved
    yield clean(
        f"VALID: finding {finding.id} is entry {proof.entry.seq} of {finding.channel} ({proof.head.channel_key})."
    )
    yield f"It is in checkpoint {proof.checkpoint.number}, and stood like this at {proof.proved_at}."
    if finding.withdrawal:
        yield f"It was WITHDRAWN ({finding.withdrawal.replace('_', ' ')})."
    if proof.entry.erased:
        yield "Some of its words were erased."
    yield f"\nOn message {clean(finding.message_id)} by {clean(finding.sender)}:"
    yield check_report.as_text([finding], None, None)
    yield "\nThis shows that the record is unchanged, not that the finding is true."


def _unsigned(result: Verification) -> int:
    return max(0, result.entries - (result.last.entries if result.last else 0))


def _about(entry: Listed) -> str:
    """Ids only: the log is shown without anyone's words."""
    with suppress(ValueError, TypeError, LookupError):
        body = json.loads(entry.body)
        if entry.type == FINDING:
            return f"{body['id']} {body.get('verdict', '')} ({body['status']})".replace("  ", " ")
        if entry.type == RECEIPT:
            runs = sorted({(first, last) for runs in body["parts"].values() for first, last in runs})
            shown = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs[:8])
            return f"{body['reason']}: {shown}{', …' * (len(runs) > 8)}"
        return str(body.get("id") or body.get("message_id") or body.get("meeting") or "")
    return ""
