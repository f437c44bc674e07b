"""Prove that one finding is in the trail, to someone who is shown nothing else."""

from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any

from adapters.store.store import Store
from adapters.store.trail.reading import Anchor, Traced
from adapters.store.trail.sealed import UnreadableError
from bot.features.trail.documents import ProofFile, parsed
from bot.features.trail.errors import BrokenTrailError
from bot.features.trail.keys import SigningKey, existing_key
from bot.features.trail.signing import now, sign
from bot.features.trail.verifying import check_proof, statement
from core.errors import InputError

# A finding may be revised between the signing and the reading.
_TRIES = 4


async def prove(
    store: Store, home: Path, finding_id: str, *, channels: Collection[str] | None = None
) -> dict[str, Any]:
    """The proof of a finding's last revision, as JSON. `channels` are the keys of those that the asker may read."""
    broken = BrokenTrailError(f"finding {finding_id} is not as it was written: run `onrecord trail verify`")
    for _ in range(_TRIES):
        try:
            traced = await store.trail.trace(finding_id, channels)
        except UnreadableError:
            raise broken from None
        if traced is None:
            raise InputError(
                f"there is no finding {finding_id[:80]!r}: `onrecord report --format json` gives their ids"
            )
        key = existing_key(home)
        if key and traced.anchor and traced.anchor.checkpoint.key == key.public:
            try:
                proof = _proof(traced, traced.anchor, key)
                if check_proof(proof, {key.public}).finding.id == finding_id:
                    return proof
            except (TypeError, ValueError):
                break
        await sign(store, home)
    raise broken


def _proof(traced: Traced, anchor: Anchor, key: SigningKey) -> dict[str, Any]:
    entry, content = traced.entry, traced.entry.content
    words = {slot: {"person_id": person_id, "text": text, "salt": salt} for slot, person_id, text, salt in entry.words}
    fields = {
        "schema": 1,
        "type": "proof",
        "entry": {
            "seq": entry.seq,
            "recorded_at": entry.recorded_at,
            **{name: getattr(content, name) for name in ("key", "at", "message_id", "person_id", "body")},
            "salt": entry.salt,
            "words": words,
            "erased": traced.erased,
            "previous": traced.previous,
            "path": anchor.entry_path,
        },
        "head": {
            "channel_key": anchor.head.channel_key,
            "entries": anchor.head.size,
            "root": anchor.head.root,
            "place": anchor.place,
            "path": anchor.head_path,
        },
        "checkpoint": asdict(anchor.checkpoint),
        "proved_at": now(),
        "signature": b"",
    }
    proof = parsed(ProofFile, fields)
    proof.signature = key.sign(statement(proof))
    return proof.as_json()
