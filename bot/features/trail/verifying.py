"""Verify a store, a proof or a checkpoint against trusted keys. A proof or a checkpoint needs no store."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from adapters.store.log.encoding import FINDING, decode_finding
from adapters.store.store import Store
from adapters.store.trail.verification import Kept, Verification
from bot.features.trail.documents import CheckpointFile, ProofFile, parsed, read_document
from bot.features.trail.errors import BrokenTrailError
from bot.features.trail.keys import doubt, doubt_checkpoint
from core.errors import InputError
from core.findings import Finding
from core.trail import seals
from core.trail.checkpoint import Checkpoint, Fault, Head, tree_of
from core.trail.seals import ENTRY, Content
from core.trail.tree import root_from


class Proved(NamedTuple):
    finding: Finding
    proof: ProofFile


def check_checkpoint(fields: dict[str, Any], trusted: Collection[str]) -> tuple[Checkpoint, list[Head]]:
    file = parsed(CheckpointFile, fields)
    checkpoint, heads = file.checkpoint.value, [head.value for head in file.heads]
    if problem := doubt_checkpoint(trusted, checkpoint):
        raise BrokenTrailError(f"the checkpoint {problem}")
    if heads and tree_of(heads).root != checkpoint.root:
        raise BrokenTrailError("the checkpoint was altered: its heads are not those that were signed")
    return checkpoint, heads


def check_proof(fields: dict[str, Any], trusted: Collection[str]) -> Proved:
    proof = parsed(ProofFile, fields)
    entry, head, checkpoint = proof.entry, proof.head, proof.checkpoint.value
    if problem := doubt_checkpoint(trusted, checkpoint):
        raise BrokenTrailError(f"the proof's checkpoint {problem}")
    if root_from(head.value.leaf, head.place, checkpoint.channels, head.path) != checkpoint.root:
        raise BrokenTrailError("the proof was altered: its channel is not in the checkpoint")
    if root_from(_link(proof), entry.seq, head.entries, entry.path) != head.root:
        raise BrokenTrailError("the proof was altered: this finding is not the one in the channel's log")
    if problem := doubt(trusted, checkpoint.key, statement(proof), proof.signature):
        raise BrokenTrailError(f"the proof {problem}")
    return Proved(decode_finding(entry.body, {slot: words.text for slot, words in entry.words.items()}), proof)


def statement(proof: ProofFile) -> bytes:
    """What a proof's own signature covers. Without it, anyone could pass off a quote that they dropped as erased."""
    return seals.digest(
        b"onrecord proof", proof.checkpoint.value.statement, _link(proof), proof.proved_at, *sorted(proof.entry.words)
    )


def _link(proof: ProofFile) -> bytes:
    entry = proof.entry
    if not entry.erased.keys().isdisjoint({ENTRY, *entry.words}) or ENTRY in entry.words:
        raise BrokenTrailError("the proof was altered: a part of the finding is given twice")
    content = Content(entry.key, FINDING, entry.at, entry.message_id, entry.person_id, False, False, entry.body)
    commitments = {
        slot: seals.commit_words(words.salt, FINDING, words.person_id, words.text)
        for slot, words in entry.words.items()
    }
    commitments |= {**entry.erased, ENTRY: seals.commit_content(entry.salt, content)}
    return seals.link(entry.previous, entry.seq, entry.recorded_at, seals.packed(commitments))


async def verify(store: Store, trusted: Collection[str], kept_files: Sequence[Path] = ()) -> Verification:
    trail = store.trail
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
