"""Verify a store against the keys that are trusted, and against checkpoints that were kept elsewhere."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from adapters.store.store import Store
from adapters.store.trail.reading import Trail
from adapters.store.trail.verification import Kept, Verification
from bot.features.trail.checking import check_checkpoint
from bot.features.trail.documents import read_document
from bot.features.trail.errors import BrokenTrailError
from bot.features.trail.keys import doubt_checkpoint
from core.errors import InputError
from core.trail.checkpoint import Fault


async def verify(store: Store, trusted: Collection[str], kept_files: Sequence[Path] = ()) -> Verification:
    trail = Trail(store.database)
    if not trusted and (kept_files or await trail.signers()):
        raise InputError("the data folder has no key to check the checkpoints with: give the public key with --key")
    kept, faults = [], []
    for path in kept_files:
        try:
            kept.append(Kept(*check_checkpoint(read_document(path, "checkpoint"), trusted)))
        except BrokenTrailError as error:
            faults.append(Fault(f"in {path}, {error}"))
    result = await trail.verify(partial(doubt_checkpoint, trusted), kept)
    result.faults += faults
    return result
